package io.lnet.router.ni;

import io.lnet.api.io.EventLoop;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.NiDriver;
import io.lnet.router.forward.LaneSlot;
import io.lnet.router.handover.HandoverCounts;
import io.lnet.router.handover.LndPart;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/**
 * Walks an LND's parts through a handover, across the loops. Each phase ends, in success or failure, only when every loop
 * has finished it. It is called on the control loop, and its futures complete there.
 */
final class HandoverSteps {
    private final LndHost host;
    private final LndPart<LndDriver> driver;
    private final List<StartedNi> nis;
    private final long startNs;
    private HandoverCounts moved = HandoverCounts.NOTHING;

    HandoverSteps(LndHost host, LndPart<LndDriver> driver, List<StartedNi> nis) {
        this.host = host;
        this.driver = driver;
        this.nis = nis;
        this.startNs = control().nowNs();
    }

    long startNs() {
        return startNs;
    }

    HandoverCounts moved() {
        return moved;
    }

    /** Suspends whatever is live, which after a failed takeover may be only some of the parts. */
    CompletableFuture<Void> suspend() {
        return CompletableFuture.allOf().thenCompose(now -> {
            moved = HandoverCounts.in(driver.suspend());
            for (StartedNi ni : nis) {
                ni.remember();
                count(HandoverCounts.in(ni.part().suspend()));
            }
            return onEachLane((ni, lane) -> count(lane.suspend()));
        });
    }

    CompletableFuture<Void> takeOver(Lnd next) {
        Map<StartedNi, NiDriver> successors = new HashMap<>();
        return CompletableFuture.allOf()
                .thenCompose(now -> {
                    LndDriver successor = driver.inherit(handover -> next.inherit(host, handover));
                    nis.forEach(ni ->
                            successors.put(ni, ni.part().inherit(handover -> successor.inherit(ni, handover))));
                    return onEachLane((ni, lane) -> lane.inherit(Objects.requireNonNull(successors.get(ni))));
                })
                .thenCompose(prepared -> new JointCommit(host.platform(), driver, nis).run());
    }

    private synchronized void count(HandoverCounts part) {
        moved = moved.plus(part);
    }

    private CompletableFuture<Void> onEachLane(BiConsumer<StartedNi, LaneSlot> step) {
        List<CompletableFuture<Void>> steps = new ArrayList<>();
        for (StartedNi ni : nis) {
            for (LaneSlot lane : ni.lanes()) {
                steps.add(CompletableFuture.runAsync(
                        () -> step.accept(ni, lane), lane.port().loop()));
            }
        }
        return CompletableFuture.allOf(steps.toArray(CompletableFuture<?>[]::new))
                .whenCompleteAsync((done, failure) -> {}, control());
    }

    private EventLoop control() {
        return host.platform().control();
    }
}
