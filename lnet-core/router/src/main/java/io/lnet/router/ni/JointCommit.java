package io.lnet.router.ni;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.LndDriver;
import io.lnet.router.forward.LaneSlot;
import io.lnet.router.handover.LndPart;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Commits all of a successor's parts, or none. A loop that has committed its lanes stands still until the verdict, so no
 * successor has run by then, and the predecessor's handover is still good if one of them throws.
 */
final class JointCommit {
    /** So that an LND which hangs on one loop does not stop the others for good. */
    private static final Duration LIMIT = Duration.ofSeconds(5);

    private final Platform platform;
    private final List<StartedNi> nis;
    private final List<LndPart<?>> controlParts = new ArrayList<>();

    /** Whether the successor stays. The first to complete it decides. */
    private final CompletableFuture<Boolean> verdict = new CompletableFuture<>();

    JointCommit(Platform platform, LndPart<LndDriver> driver, List<StartedNi> nis) {
        this.platform = platform;
        this.nis = nis;
        controlParts.add(driver);
        nis.forEach(ni -> controlParts.add(ni.part()));
    }

    /** It completes on the control loop. The other loops follow the verdict before they run anything else. */
    CompletableFuture<Void> run() {
        return CompletableFuture.allOf(
                        platform.loops().stream().map(this::commitLanes).toArray(CompletableFuture<?>[]::new))
                .whenCompleteAsync((done, failure) -> decide(failure == null), platform.control());
    }

    private CompletableFuture<Void> commitLanes(EventLoop loop) {
        List<LaneSlot> lanes =
                nis.stream().map(ni -> ni.lanes().get(loop.index())).toList();
        CompletableFuture<Void> committed = new CompletableFuture<>();
        loop.execute(() -> {
            try {
                lanes.forEach(LaneSlot::commit);
                committed.complete(null);
            } catch (RuntimeException | Error failure) {
                committed.completeExceptionally(failure);
            }
            loop.pauseUntil(verdict, LIMIT, () -> followVerdict(lanes));
        });
        return committed;
    }

    private void decide(boolean lanesCommitted) {
        try {
            if (lanesCommitted) {
                controlParts.forEach(LndPart::commit);
                if (!verdict.complete(true)) {
                    throw new HandoverException("it took more than " + LIMIT.toSeconds() + " s to commit");
                }
            }
        } finally {
            controlParts.forEach(successorStays() ? LndPart::confirmSuccessor : LndPart::dropSuccessor);
        }
    }

    private void followVerdict(List<LaneSlot> lanes) {
        if (successorStays()) {
            lanes.forEach(LaneSlot::confirmSuccessor);
            lanes.forEach(LaneSlot::unpark);
        } else {
            lanes.forEach(LaneSlot::dropSuccessor);
        }
    }

    /** To ask before there is a verdict is to decide against it. */
    private boolean successorStays() {
        verdict.complete(false);
        return verdict.join();
    }
}
