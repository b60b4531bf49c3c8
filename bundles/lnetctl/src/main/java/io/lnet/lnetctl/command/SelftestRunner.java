package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.internal.selftest.BulkCheck;
import io.lnet.internal.selftest.Selftest;
import io.lnet.internal.selftest.SelftestPlan;
import io.lnet.internal.selftest.SelftestRun;
import io.lnet.internal.selftest.SelftestStatus;
import io.lnet.lnetctl.report.Rates;
import io.lnet.lnetctl.report.SelftestReport;
import io.lnet.lnetctl.yaml.Layout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the tests of {@code selftest} share: their options, and following a run to its end. */
final class SelftestRunner {
    private static final Duration STEP = Duration.ofMillis(200);
    private static final int DEFAULT_SECONDS = 10;
    private static final int MAX_SECONDS = 30 * 86_400;
    private static final int MAX_WAIT_SECONDS = 3600;

    @Option(
            names = {"-c", "--concurrency"},
            paramLabel = "N",
            description = "RPCs in flight to each node (default: ${DEFAULT-VALUE}).")
    int concurrency = 8;

    @Option(
            names = {"-d", "--duration"},
            paramLabel = "SECONDS",
            description = "How long to send (default: " + DEFAULT_SECONDS + ", unless there is a --count).")
    @Nullable
    Integer duration;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "End after this many RPCs to each node.")
    @Nullable
    Long count;

    @Option(
            names = {"-i", "--interval"},
            paramLabel = "SECONDS",
            description = "Between lines of progress on standard error; 0 prints none (default: ${DEFAULT-VALUE}).")
    int interval = 1;

    @Option(
            names = {"-t", "--timeout"},
            paramLabel = "SECONDS",
            description = "How long each RPC may take (default: ${DEFAULT-VALUE}).")
    int timeout = 20;

    @Option(
            names = {"-s", "--source"},
            paramLabel = "NID",
            description = "Send from this local NI to exactly the NIDs given, and not over every rail.")
    @Nullable
    Nid source;

    @Option(
            names = {"-f", "--force"},
            description = "End any lst session that a node is in.")
    boolean force;

    @Parameters(arity = "1..*", paramLabel = "NID", description = "A NID, or a range such as 10.0.0.[1-8]@tcp.")
    List<String> targets = new ArrayList<>();

    /** Prints progress and the result, and gives the exit status. */
    int run(Invocation invocation, SelftestPlan.Kind kind, int size, BulkCheck check) {
        int seconds = Objects.requireNonNullElse(duration, count == null ? DEFAULT_SECONDS : MAX_SECONDS);
        Arguments.within("--interval", interval, 0, MAX_WAIT_SECONDS);
        SelftestPlan plan = new SelftestPlan(
                Arguments.nids(targets),
                Objects.requireNonNullElse(source, Nid.ANY),
                kind,
                size,
                check,
                concurrency,
                Objects.requireNonNullElse(count, Long.MAX_VALUE),
                Duration.ofSeconds(Arguments.within("--duration", seconds, 1, MAX_SECONDS)),
                Duration.ofSeconds(Arguments.within("--timeout", timeout, 1, MAX_WAIT_SECONDS)),
                force);
        invocation.requireLocal(source);
        SelftestRun run = invocation.service(Selftest.class).start(plan);
        try {
            return follow(invocation, plan, run);
        } finally {
            // The router removes the sessions itself, so that also happens when the client has been killed.
            run.stop();
        }
    }

    private int follow(Invocation invocation, SelftestPlan plan, SelftestRun run) {
        long startNs = invocation.console().nowNs();
        long shownNs = startNs;
        long lines = 0;
        List<SelftestStatus> shown = statusOf(run);
        List<SelftestStatus> now = shown;
        while (now.stream().anyMatch(status -> status.state() != SelftestStatus.State.ENDED)) {
            long nowNs = invocation.console().nowNs();
            Duration running = Duration.ofNanos(nowNs - startNs);
            if (interval > 0 && running.toSeconds() / interval > lines) {
                invocation.err().print(SelftestReport.progress(plan, running, new Rates(nowNs - shownNs), shown, now));
                lines = running.toSeconds() / interval;
                shown = now;
                shownNs = nowNs;
            }
            if (!invocation.flushAndPause(STEP)) {
                invocation.print(Layout.CLASSIC, SelftestReport.summary(plan, statusOf(run), true));
                throw new CommandFailure(Errno.EINTR, "the test was interrupted");
            }
            now = statusOf(run);
        }
        invocation.print(Layout.CLASSIC, SelftestReport.summary(plan, now, false));
        return now.stream().anyMatch(SelftestStatus::hasFailed) ? Failures.NODE_STATUS : 0;
    }

    private static List<SelftestStatus> statusOf(SelftestRun run) {
        return Invocation.await(run.status(), Invocation.PATIENCE);
    }
}
