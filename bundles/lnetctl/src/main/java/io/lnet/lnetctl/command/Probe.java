package io.lnet.lnetctl.command;

import io.lnet.api.Nid;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code ping} and {@code discover} share: they ask several nodes at once. */
final class Probe {
    static final int MAX_TIMEOUT_SECONDS = 180;

    @Option(
            names = {"-t", "--timeout"},
            paramLabel = "SECONDS",
            description = "How long to wait, up to " + MAX_TIMEOUT_SECONDS + " (default: ${DEFAULT-VALUE}).")
    int timeoutSeconds = 10;

    @Parameters(
            arity = "1..*",
            paramLabel = "NID",
            description = "A NID, a name such as oss1@tcp, or a range such as 10.0.0.[1-8]@tcp.")
    List<String> targets = new ArrayList<>();

    /** Prints the answers and the failures, and gives the exit status. */
    int run(Invocation invocation, String verb, BiFunction<Nid, Duration, CompletableFuture<Block>> ask) {
        Arguments.require(
                timeoutSeconds >= 1 && timeoutSeconds <= MAX_TIMEOUT_SECONDS,
                "--timeout takes 1 to " + MAX_TIMEOUT_SECONDS + " seconds, not " + timeoutSeconds);
        Duration timeout = Duration.ofSeconds(timeoutSeconds);
        Map<Nid, CompletableFuture<Block>> questions = new LinkedHashMap<>();
        Arguments.nids(targets.stream().map(invocation.hostNames()::resolve).toList())
                .forEach(nid -> questions.put(nid, ask.apply(nid, timeout)));

        long deadlineNs = System.nanoTime() + timeout.plus(Invocation.PATIENCE).toNanos();
        List<Block> answers = new ArrayList<>();
        List<Block> failures = new ArrayList<>();
        questions.forEach((nid, question) -> {
            try {
                answers.add(Invocation.await(question, Duration.ofNanos(deadlineNs - System.nanoTime())));
            } catch (CommandFailure e) {
                failures.add(Block.error(
                        verb, e.errno(), "failed to " + verb + " " + nid + ": " + e.getMessage(), Layout.COMPACT));
            }
        });
        // As in Lustre, a node that does not answer is a result, and goes to standard output.
        Block document = new Block();
        if (!answers.isEmpty()) {
            document.put(verb, answers);
        }
        if (!failures.isEmpty()) {
            document.put("manage", failures);
        }
        invocation.print(Layout.COMPACT, document);
        return failures.isEmpty() ? 0 : Failures.NODE_STATUS;
    }
}
