package io.lnet.router.forward;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.io.Timer;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.memory.Memory;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.router.errors.BrokenInvariant;
import io.lnet.router.errors.LndFailures.Remedy;
import io.lnet.router.handover.HandoverCounts;
import io.lnet.router.handover.LndPart;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a port's lane across LNDs. Between two of them it stands in as the lane and parks what the router asks; parked
 * messages keep their credits and buffers, so the senders are held back in the end. Only the port's loop may call.
 */
public final class LaneSlot {
    /** Well above the time that a device has to flush. */
    private static final int CLOSE_SECONDS = 15;

    private final LanePort port;
    private final ArrayDeque<Transit> parked = new ArrayDeque<>();
    private @Nullable LndPart<Lane> part;

    private final Lane parking = new Lane() {
        @Override
        public void send(Message message) {
            parked.addLast((Transit) message);
        }

        @Override
        public void resume(Message message) {
            // To the successor it must look as it did to the lane that wrote it down.
            ((Transit) message).waiting = true;
            parked.addLast((Transit) message);
        }

        // A neighbour is not blamed for the time in which it has no LND.
        @Override
        public long sendProgress(Nid neighbour) {
            return port.loop().nowNs();
        }

        @Override
        public long receiveProgress(Nid neighbour) {
            return port.loop().nowNs();
        }

        @Override
        public void close(Runnable whenClosed) {
            whenClosed.run();
        }
    };

    public LaneSlot(LanePort port) {
        this.port = port;
    }

    public LanePort port() {
        return port;
    }

    public void open(Lane lane) {
        part = new LndPart<>(lane, port.failures);
        port.use(new GuardedLane(lane, port));
    }

    public HandoverCounts suspend() {
        Handover handover = part().suspend();
        port.use(parking);
        endLostMessages(handover);
        return HandoverCounts.in(handover);
    }

    /** After an exception a lane may have lost track of messages. A handover lists all that it still has. */
    private void endLostMessages(Handover handover) {
        Set<Message> listed = Collections.newSetFromMap(new IdentityHashMap<>());
        handover.visit(value -> {
            if (value instanceof Transit message && port.lent.has(message)) {
                listed.add(message);
            } else if (value instanceof Message message && !message.isWaiting()) {
                throw new HandoverException("it holds on to a message that has ended");
            }
        });
        port.lent.all().stream().filter(lent -> !listed.contains(lent)).forEach(lost -> abort(lost, Errno.EIO));
    }

    public void inherit(NiDriver successor) {
        part().inherit(handover -> successor.inherit(port.loop().index(), handover));
    }

    public void commit() {
        part().commit();
    }

    /** The parked messages stay until {@link #unpark}. */
    public void confirmSuccessor() {
        port.use(new GuardedLane(part().confirmSuccessor(), port));
    }

    public void dropSuccessor() {
        part().dropSuccessor();
    }

    /** Closes the lane, or winds up its handover if it has no LND or fails to close. */
    public CompletableFuture<Void> close(Memory memory) {
        port.use(null);
        CompletableFuture<Void> closed = part().close(this::closeLive, memory).handle((done, failure) -> {
            port.isOrphaned = true;
            if (failure == null) {
                port.lent.all().forEach(message -> abort(message, Errno.ESHUTDOWN));
            } else if (!port.lent.all().isEmpty()) {
                port.failures.threw(
                        new BrokenInvariant("an LND that has messages can neither close nor hand over"), Remedy.NONE);
            }
            return null;
        });
        unpark();
        return closed;
    }

    private CompletableFuture<Void> closeLive(Lane lane) {
        CompletableFuture<Void> closed = new CompletableFuture<>();
        Timer limit = port.loop()
                .newTimer(() -> closed.completeExceptionally(
                        new TimeoutException("a lane has not closed within " + CLOSE_SECONDS + " s")));
        lane.close(() -> {
            limit.cancel();
            closed.complete(null);
        });
        if (!closed.isDone()) {
            limit.scheduleAt(port.loop().nowNs() + TimeUnit.SECONDS.toNanos(CLOSE_SECONDS));
        }
        return closed;
    }

    /** Each parked message takes its step again, and meets the new lane or its absence. */
    public void unpark() {
        for (Transit message = parked.pollFirst(); message != null; message = parked.pollFirst()) {
            message.granted();
        }
    }

    private void abort(Transit message, int errno) {
        if (message.sending) {
            // It may have arrived, so it is not resent.
            port.sent(message, errno, HealthStatus.LOCAL_ERROR);
        } else {
            port.received(message, errno, errno == Errno.EIO ? HealthStatus.LOCAL_ERROR : HealthStatus.NONE);
        }
    }

    private LndPart<Lane> part() {
        return Objects.requireNonNull(part);
    }
}
