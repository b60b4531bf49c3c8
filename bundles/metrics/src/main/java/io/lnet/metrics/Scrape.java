package io.lnet.metrics;

import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.LndAdministration;
import io.lnet.internal.admin.Management;
import io.lnet.internal.admin.Timekeeper;
import io.lnet.internal.admin.Timings;
import io.lnet.internal.observe.TrafficReport;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** One round of questions to the router, all asked at once. */
final class Scrape {
    private static final double MS_PER_SECOND = 1e3;

    /** The parts of a running router that metrics come from. */
    record Sources(
            Administration router,
            Management management,
            LndAdministration lnds,
            Timekeeper timekeeper,
            Supplier<List<CompletableFuture<TrafficReport>>> traffic,
            String version) {}

    private record Question<T>(CompletableFuture<T> answer, BiConsumer<Families, T> report) {
        boolean reportTo(Families out) {
            boolean answered = answer.isDone() && !answer.isCompletedExceptionally();
            if (answered) {
                report.accept(out, answer.join());
            }
            return answered;
        }
    }

    private final Timekeeper timekeeper;
    private final String version;
    private final List<Question<?>> questions = new ArrayList<>();

    Scrape(Sources sources) {
        Administration router = sources.router();
        timekeeper = sources.timekeeper();
        version = sources.version();
        Collections.addAll(
                questions,
                new Question<>(router.statistics(), NodeMetrics::statistics),
                new Question<>(router.internalErrors(), NodeMetrics::internalErrors),
                new Question<>(router.routing(), NodeMetrics::pools),
                new Question<>(router.selection().policies(), NodeMetrics::policies),
                new Question<>(sources.management().forwarding(), NodeMetrics::forwarding),
                new Question<>(sources.management().config(), NodeMetrics::settings),
                new Question<>(sources.lnds().lnds(), NodeMetrics::lnds),
                new Question<>(router.nis(), RailMetrics::nis),
                new Question<>(router.peers(), RailMetrics::peers),
                new Question<>(router.paths(), PathMetrics::paths),
                new Question<>(router.mistakes(), PathMetrics::mistakes),
                new Question<>(router.routes(), RailMetrics::routes));
        sources.traffic().get().forEach(report -> questions.add(new Question<>(report, TrafficMetrics::report)));
    }

    CompletableFuture<Void> answered() {
        return CompletableFuture.allOf(questions.stream().map(Question::answer).toArray(CompletableFuture<?>[]::new));
    }

    /** What has been answered so far, so that a loop that hangs is reported instead of hanging the scrape. */
    MetricSnapshots metrics() {
        Families out = new Families();
        boolean complete = true;
        for (Question<?> question : questions) {
            complete &= question.reportTo(out);
        }
        out.with("version", version).flag("lnet_version_info", "The version of the running router", true);
        out.flag("lnet_loops_responding", "Whether every event loop answered this scrape in time", complete);
        Timings timings = timekeeper.timings();
        out.histogram(
                "lnet_forwarding_seconds", "From a forwarded message's header until it is sent", timings.forwarding());
        out.histogram(
                "lnet_buffer_wait_seconds", "How long forwarded messages waited for a buffer", timings.bufferWait());
        out.histogram(
                "lnet_credit_wait_seconds", "How long sends waited for peer and NI credits", timings.creditWait());
        out.histogram("lnet_loop_lag_seconds", "How late the event loops ran a timer", timings.loopLag());
        jvm(out);
        return out.snapshots();
    }

    private static void jvm(Families out) {
        for (GarbageCollectorMXBean gc : ManagementFactory.getGarbageCollectorMXBeans()) {
            // ZGC and Shenandoah also report their cycles, which pause nothing.
            if (!gc.getName().endsWith("Cycles")) {
                Families ofCollector = out.with("gc", gc.getName());
                ofCollector.counter(
                        "lnet_gc_pauses", "Pauses of the garbage collector", Math.max(0, gc.getCollectionCount()));
                ofCollector.counter(
                        "lnet_gc_pause_seconds",
                        "Time in pauses of the garbage collector",
                        Math.max(0, gc.getCollectionTime()) / MS_PER_SECOND);
            }
        }
        out.gauge(
                "lnet_heap_used_bytes",
                "The Java heap in use, which holds no payloads",
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        out.gauge(
                "process_start_time_seconds",
                "When the process started, since the epoch",
                ManagementFactory.getRuntimeMXBean().getStartTime() / MS_PER_SECOND);
    }
}
