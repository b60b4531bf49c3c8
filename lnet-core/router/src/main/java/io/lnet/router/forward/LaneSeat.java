package io.lnet.router.forward;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.memory.Memory;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.router.handover.Custody;
import io.lnet.router.handover.Moved;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a port's lane across LNDs. Between two of them it stands in as the lane and parks what the router asks; parked
 * messages keep their credits and buffers, so the senders are held back in the end. Only the port's loop may call.
 */
public final class LaneSeat {
    private final LanePort port;
    private final ArrayDeque<Transit> parked = new ArrayDeque<>();
    private @Nullable Custody<Lane> custody;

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

    public LaneSeat(LanePort port) {
        this.port = port;
    }

    public LanePort port() {
        return port;
    }

    public void open(Lane lane) {
        custody = new Custody<>(lane);
        port.use(lane);
    }

    public Moved suspend() {
        Handover handover = custody().suspend();
        port.use(parking);
        return Moved.in(handover);
    }

    public void inherit(NiDriver successor) {
        custody().inherit(handover -> successor.inherit(port.loop().index(), handover));
    }

    public void commit() {
        custody().commit();
    }

    /** The parked messages stay until {@link #unpark}. */
    public void confirmHeir() {
        port.use(custody().confirmHeir());
    }

    public void dropHeir() {
        custody().dropHeir();
    }

    /** Closes the lane, or winds up its handover if it has no LND. */
    public CompletableFuture<Void> close(Memory memory) {
        port.use(null);
        CompletableFuture<Void> closed = custody().close(LaneSeat::closeLive, memory, this::abort);
        unpark();
        return closed;
    }

    private static CompletableFuture<Void> closeLive(Lane lane) {
        CompletableFuture<Void> closed = new CompletableFuture<>();
        lane.close(() -> closed.complete(null));
        return closed;
    }

    /** Each parked message takes its step again, and meets the new lane or its absence. */
    public void unpark() {
        for (Transit message = parked.pollFirst(); message != null; message = parked.pollFirst()) {
            message.granted();
        }
    }

    private void abort(Message inFlight) {
        Transit message = (Transit) inFlight;
        if (message.sending) {
            // It may have arrived, so it is not resent.
            port.sent(message, Errno.ESHUTDOWN, HealthStatus.LOCAL_ERROR);
        } else {
            port.received(message, Errno.ESHUTDOWN, HealthStatus.NONE);
        }
    }

    private Custody<Lane> custody() {
        return Objects.requireNonNull(custody);
    }
}
