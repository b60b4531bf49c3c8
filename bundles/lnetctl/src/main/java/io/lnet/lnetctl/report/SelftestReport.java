package io.lnet.lnetctl.report;

import io.lnet.internal.selftest.SelftestPlan;
import io.lnet.internal.selftest.SelftestStatus;
import io.lnet.lnetctl.yaml.Block;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** The lines of progress and the final document of {@code selftest}. */
public final class SelftestReport {
    private static final double MIB = 1 << 20;

    private SelftestReport() {}

    /** One line with the rates of all targets since the last. */
    public static String progress(
            SelftestPlan plan, Duration running, Rates rates, List<SelftestStatus> before, List<SelftestStatus> now) {
        StringBuilder line = new StringBuilder(String.format(
                Locale.ROOT,
                "%4d s %9.0f RPC/s",
                running.toSeconds(),
                rates.of(sum(before, SelftestStatus::rpcs), sum(now, SelftestStatus::rpcs))));
        if (plan.kind() != SelftestPlan.Kind.PING) {
            double bytes = rates.of(sum(before, SelftestStatus::bytes), sum(now, SelftestStatus::bytes));
            line.append(String.format(Locale.ROOT, " %9.1f MiB/s", bytes / MIB));
        }
        line.append("  errors ").append(sum(now, SelftestStatus::errors));
        note(line, "opening", now, status -> status.state() == SelftestStatus.State.OPENING);
        note(line, "closing", now, status -> status.state() == SelftestStatus.State.CLOSING);
        note(line, "failed", now, SelftestStatus::hasFailed);
        return line.append('\n').toString();
    }

    public static Block summary(SelftestPlan plan, List<SelftestStatus> statuses, boolean interrupted) {
        Block test = new Block().put("test", plan.kind());
        if (plan.kind() != SelftestPlan.Kind.PING) {
            test.put("size", plan.size()).put("check", plan.check());
        }
        test.put("concurrency", plan.concurrency()).put("nodes", statuses, status -> node(plan, status, interrupted));
        return new Block().put("selftest", test);
    }

    private static Block node(SelftestPlan plan, SelftestStatus status, boolean interrupted) {
        Rates rates = new Rates(status.elapsed().toNanos());
        String unfailed = interrupted && status.state() != SelftestStatus.State.ENDED ? "interrupted" : "passed";
        Block node = new Block()
                .put("nid", status.target().toString())
                .put("result", status.hasFailed() ? "failed" : unfailed)
                .put("elapsed_ms", status.elapsed().toMillis())
                .put("rpcs", status.rpcs())
                .put("rpcs_per_second", Math.round(rates.of(0, status.rpcs())));
        if (plan.kind() != SelftestPlan.Kind.PING) {
            node.put("bytes", status.bytes()).put("bytes_per_second", Math.round(rates.of(0, status.bytes())));
        }
        node.put("errors", status.errors());
        return status.hasFailed() ? node.put("reason", status.failure()) : node;
    }

    private static void note(
            StringBuilder line, String what, List<SelftestStatus> statuses, Predicate<SelftestStatus> which) {
        List<SelftestStatus> found = statuses.stream().filter(which).toList();
        if (!found.isEmpty()) {
            line.append("  ").append(what).append(": ").append(found.getFirst().target());
            line.append(found.size() > 1 ? " and " + (found.size() - 1) + " more" : "");
        }
    }

    private static long sum(List<SelftestStatus> statuses, ToLongFunction<SelftestStatus> counter) {
        return statuses.stream().mapToLong(counter).sum();
    }
}
