package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Errors;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** Keeps exchanges in flight on some flows for a time. All their clients are on one loop. */
final class BareRun {
    private static final int SLOT_BITS = 16;

    private final List<Exchange> cycle;
    private final EventLoop loop;
    private final Slot[] slots;
    private final Histogram latency = new Histogram(3);
    private final CompletableFuture<ClientReport> report = new CompletableFuture<>();
    private final long startNs;
    private final long endNs;
    private long bytes;
    private int inFlight;

    /** A client's way to one server. */
    record Flow(BareNode client, BareLink link, Nid server) {}

    /** A place for one exchange after another. */
    private static final class Slot {
        private final Flow flow;
        private long id;
        private int step;
        private long sentNs;

        Slot(Flow flow, int index) {
            this.flow = flow;
            id = index;
            step = index;
        }
    }

    private BareRun(List<Flow> flows, List<Exchange> cycle, int inFlightEach, Duration time) {
        this.cycle = cycle;
        loop = flows.getFirst().client.loop.events;
        slots = IntStream.range(0, flows.size() * inFlightEach)
                .mapToObj(index -> new Slot(flows.get(index / inFlightEach), index))
                .toArray(Slot[]::new);
        startNs = loop.nowNs();
        endNs = startNs + time.toNanos();
    }

    /** Fails unless every request gets its one answer, of the right length. */
    static ClientReport run(List<Flow> flows, List<Exchange> cycle, int inFlightEach, Duration time) {
        BareLoop loop = flows.getFirst().client.loop;
        return loop.await(loop.call("a run", () -> new BareRun(flows, cycle, inFlightEach, time).start()), "a run");
    }

    private CompletableFuture<ClientReport> start() {
        inFlight = slots.length;
        for (Slot slot : slots) {
            slot.flow.client.onAnswer(this::answered);
            ask(slot);
        }
        return report;
    }

    private void ask(Slot slot) {
        slot.id += 1 << SLOT_BITS;
        slot.step = (slot.step + 1) % cycle.size();
        slot.sentNs = loop.nowNs();
        slot.flow.client.ask(slot.flow.link, slot.flow.server, cycle.get(slot.step), slot.id);
    }

    private void answered(long id, int payloadBytes) {
        Slot slot = slots[(int) id & ((1 << SLOT_BITS) - 1)];
        Exchange exchange = cycle.get(slot.step);
        if (id != slot.id || payloadBytes != exchange.responseBytes()) {
            throw new Failure("an answer of " + payloadBytes + " bytes came twice, or is not that of " + exchange);
        }
        long nowNs = loop.nowNs();
        bytes += exchange.requestBytes() + payloadBytes;
        latency.recordValue(nowNs - slot.sentNs);
        if (nowNs < endNs) {
            ask(slot);
        } else if (--inFlight == 0) {
            report.complete(new ClientReport(
                    latency.getTotalCount(),
                    0,
                    bytes,
                    Duration.ofNanos(nowNs - startNs),
                    percentiles(),
                    new Errors(Map.of(), List.of())));
        }
    }

    private ClientReport.Latency percentiles() {
        return new ClientReport.Latency(
                latency.getValueAtPercentile(50),
                latency.getValueAtPercentile(90),
                latency.getValueAtPercentile(99),
                latency.getValueAtPercentile(99.9),
                latency.getMaxValue());
    }
}
