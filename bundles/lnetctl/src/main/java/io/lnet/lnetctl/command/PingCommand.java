package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.NidRange;
import io.lnet.api.admin.PingInfo;
import io.lnet.lnetctl.report.PeerReport;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "ping", description = "Ask nodes for their NIDs, all at once. It fails if any of them does not answer.")
final class PingCommand implements Callable<Integer> {
    private static final int MAX_TIMEOUT_SECONDS = 180;
    private static final int FAILED = 255;

    @Option(
            names = {"-t", "--timeout"},
            paramLabel = "SECONDS",
            description = "How long to wait, up to " + MAX_TIMEOUT_SECONDS + " (default: ${DEFAULT-VALUE}).")
    int timeoutSeconds = 10;

    @Parameters(arity = "1..*", paramLabel = "NID", description = "A NID, or a range such as 10.0.0.[1-8]@tcp.")
    List<String> targets = new ArrayList<>();

    private final Invocation invocation;

    PingCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        if (timeoutSeconds < 1 || timeoutSeconds > MAX_TIMEOUT_SECONDS) {
            throw new CommandFailure(
                    Errno.EINVAL, "--timeout takes 1 to " + MAX_TIMEOUT_SECONDS + " seconds, not " + timeoutSeconds);
        }
        Duration timeout = Duration.ofSeconds(timeoutSeconds);
        Map<Nid, CompletableFuture<PingInfo>> pings = new LinkedHashMap<>();
        nids().forEach(nid -> pings.put(nid, invocation.router().ping(nid, timeout)));

        long deadlineNs = System.nanoTime() + timeout.plus(Invocation.PATIENCE).toNanos();
        List<Block> answers = new ArrayList<>();
        List<Block> failures = new ArrayList<>();
        pings.forEach((nid, ping) -> {
            try {
                answers.add(PeerReport.ping(nid, Invocation.await(ping, deadlineNs)));
            } catch (CommandFailure e) {
                failures.add(Block.error(
                        "ping", e.errno(), "failed to ping " + nid + ": " + e.getMessage(), Layout.COMPACT));
            }
        });
        // As in Lustre, a node that does not answer is a result, and goes to standard output.
        Block document = new Block();
        if (!answers.isEmpty()) {
            document.put("ping", answers);
        }
        if (!failures.isEmpty()) {
            document.put("manage", failures);
        }
        invocation.print(Layout.COMPACT, document);
        return failures.isEmpty() ? 0 : FAILED;
    }

    private List<Nid> nids() {
        try {
            return NidRange.expand(String.join(" ", targets));
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(Errno.EINVAL, String.valueOf(e.getMessage()));
        }
    }
}
