package io.lnet.lnd.o2ib;

import io.lnet.api.io.StreamSocket;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.lnd.o2ib.wire.FrameType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A lane's transmits: it lends them, growing on demand, and is the one place where they and their messages end. */
final class Transmits {
    private static final int PER_SLAB = 64;

    private final O2ibLane lane;
    final List<Transmit> all = new ArrayList<>();
    final Deque<Transmit> idle = new ArrayDeque<>();

    Transmits(O2ibLane lane) {
        this.lane = lane;
    }

    Transmit take(FrameType type, @Nullable Message message) {
        if (idle.isEmpty()) {
            grow(lane.memory.allocate((long) PER_SLAB * Transmit.FRAME_BYTES));
            idle.addAll(all.subList(all.size() - PER_SLAB, all.size()));
        }
        Transmit transmit = idle.removeFirst();
        transmit.type = type;
        transmit.message = message;
        lane.counters.add(Counter.TRANSMITS, 1);
        return transmit;
    }

    void grow(Slab slab) {
        for (int i = 0; i < PER_SLAB; i++) {
            all.add(new Transmit(all.size(), slab, (long) i * Transmit.FRAME_BYTES));
        }
    }

    List<Slab> slabs() {
        List<Slab> slabs = new ArrayList<>();
        for (int i = 0; i < all.size(); i += PER_SLAB) {
            slabs.add(all.get(i).frameSlab);
        }
        return slabs;
    }

    /** The transmit that a work id or cookie points at, whether or not the id is still its own. */
    @Nullable
    Transmit at(long id) {
        int index = WorkIds.index(id);
        return index < all.size() ? all.get(index) : null;
    }

    void fail(Transmit transmit, int errno, HealthStatus blame) {
        transmit.fail(errno, blame);
        end(transmit);
    }

    void failAll(TransmitList list, int errno, HealthStatus blame) {
        for (Transmit transmit = list.first(); transmit != null; transmit = list.first()) {
            fail(transmit, errno, blame);
        }
    }

    /** Ends the message now. What the device may still touch is kept until its connection is {@link #flushed}. */
    void end(Transmit transmit) {
        Message message = transmit.message;
        transmit.message = null;
        try {
            if (message != null) {
                if (transmit.isInUse() && message.length() > 0) {
                    transmit.hold = lane.host.hold(message);
                    lane.counters.add(Counter.BUFFERS_AWAITING_FLUSH, 1);
                }
                report(transmit, message);
            }
        } finally {
            // No queue may keep a transmit that has lost its message.
            if (transmit.isInUse()) {
                transmit.connection().awaitingFlush.add(transmit);
            } else {
                release(transmit);
            }
        }
    }

    /** Ends the message of a transmit whose last SEND a socket has taken. The transmit itself is still to be ended. */
    void written(Transmit transmit, StreamSocket socket, int bytesBehind) {
        Message message = transmit.message();
        transmit.message = null;
        lane.host.written(message, socket, bytesBehind);
    }

    private void report(Transmit transmit, Message message) {
        if (transmit.type == FrameType.PUT_ACK || transmit.type == FrameType.GET_DONE) {
            lane.host.received(message, transmit.errno, transmit.health);
        } else if (transmit.type == FrameType.GET_REQ && transmit.errno == 0) {
            lane.host.sentAndFilled(message, transmit.status);
        } else {
            lane.host.sent(message, transmit.errno, transmit.health);
        }
    }

    void flushed(Connection connection) {
        for (Transmit transmit : connection.awaitingFlush.toList()) {
            Runnable hold = transmit.hold;
            release(transmit);
            if (hold != null) {
                lane.counters.add(Counter.BUFFERS_AWAITING_FLUSH, -1);
                connection.id.whenQuiet(hold);
            }
        }
    }

    private void release(Transmit transmit) {
        transmit.unlink();
        transmit.reset();
        idle.addFirst(transmit);
        lane.counters.add(Counter.TRANSMITS, -1);
    }

    void close() {
        slabs().forEach(lane.memory::free);
    }
}
