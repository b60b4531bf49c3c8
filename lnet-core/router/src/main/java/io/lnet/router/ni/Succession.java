package io.lnet.router.ni;

import io.lnet.api.io.EventLoop;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.NiDriver;
import io.lnet.router.forward.LaneSeat;
import io.lnet.router.handover.Custody;
import io.lnet.router.handover.Moved;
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
final class Succession {
    private final LndHost host;
    private final Custody<LndDriver> driver;
    private final List<StartedNi> nis;
    private final long startNs;
    private Moved moved = Moved.NOTHING;

    Succession(LndHost host, Custody<LndDriver> driver, List<StartedNi> nis) {
        this.host = host;
        this.driver = driver;
        this.nis = nis;
        this.startNs = control().nowNs();
    }

    long startNs() {
        return startNs;
    }

    Moved moved() {
        return moved;
    }

    /** Suspends whatever is live, which after a failed takeover may be only some of the parts. */
    CompletableFuture<Void> suspend() {
        return CompletableFuture.allOf().thenCompose(now -> {
            moved = Moved.in(driver.suspend());
            for (StartedNi ni : nis) {
                ni.remember();
                count(Moved.in(ni.custody().suspend()));
            }
            return onEachLane((ni, lane) -> count(lane.suspend()));
        });
    }

    CompletableFuture<Void> takeOver(Lnd successor) {
        Map<StartedNi, NiDriver> heirs = new HashMap<>();
        return CompletableFuture.allOf()
                .thenCompose(now -> {
                    LndDriver heir = driver.inherit(handover -> successor.inherit(host, handover));
                    nis.forEach(ni -> heirs.put(ni, ni.custody().inherit(handover -> heir.inherit(ni, handover))));
                    return onEachLane((ni, lane) -> lane.inherit(Objects.requireNonNull(heirs.get(ni))));
                })
                .thenCompose(prepared -> new JointCommit(host.platform(), driver, nis).run());
    }

    private synchronized void count(Moved part) {
        moved = moved.plus(part);
    }

    private CompletableFuture<Void> onEachLane(BiConsumer<StartedNi, LaneSeat> step) {
        List<CompletableFuture<Void>> steps = new ArrayList<>();
        for (StartedNi ni : nis) {
            for (LaneSeat lane : ni.lanes()) {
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
