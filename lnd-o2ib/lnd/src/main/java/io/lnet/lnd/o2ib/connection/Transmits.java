package io.lnet.lnd.o2ib.connection;

import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.support.TransmitList;
import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.lnd.o2ib.state.Counter;
import io.lnet.lnd.o2ib.state.LaneContext;
import io.lnet.lnd.o2ib.state.WorkIds;
import io.lnet.lnd.o2ib.wire.FrameType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A lane's transmits: it lends them, growing on demand, and is the one place where they and their messages end. */
public final class Transmits implements HandedOver {
    private static final int PER_SLAB = 64;

    private final List<Transmit> all = new ArrayList<>();
    private final Deque<Transmit> idle = new ArrayDeque<>();
    private final LaneContext context;
    private final Memory memory;

    public Transmits(LaneContext context, Memory memory) {
        this.context = context;
        this.memory = memory;
    }

    public Transmit take(FrameType type, @Nullable Message message) {
        if (idle.isEmpty()) {
            grow(memory.allocate((long) PER_SLAB * Transmit.FRAME_BYTES));
            idle.addAll(all.subList(all.size() - PER_SLAB, all.size()));
        }
        Transmit transmit = idle.removeFirst();
        transmit.type = type;
        transmit.message = message;
        context.count(Counter.TRANSMITS, 1);
        return transmit;
    }

    private void grow(Slab slab) {
        for (int i = 0; i < PER_SLAB; i++) {
            all.add(new Transmit(all.size(), slab, (long) i * Transmit.FRAME_BYTES));
        }
    }

    private List<Slab> slabs() {
        List<Slab> slabs = new ArrayList<>();
        for (int i = 0; i < all.size(); i += PER_SLAB) {
            slabs.add(all.get(i).frameSlab);
        }
        return slabs;
    }

    /** The transmit that a work id or cookie points at, whether or not the id is still its own. */
    public @Nullable Transmit at(long id) {
        int index = WorkIds.index(id);
        return index < all.size() ? all.get(index) : null;
    }

    public void fail(Transmit transmit, int errno, HealthStatus blame) {
        transmit.fail(errno, blame);
        end(transmit);
    }

    public void failAll(TransmitList<Transmit> list, int errno, HealthStatus blame) {
        for (Transmit transmit = list.first(); transmit != null; transmit = list.first()) {
            fail(transmit, errno, blame);
        }
    }

    /** Ends the message now. What the device may still touch is kept until its connection is {@link #flushed}. */
    public void end(Transmit transmit) {
        Message message = transmit.message;
        transmit.message = null;
        try {
            if (message != null) {
                if (transmit.isInUse() && message.length() > 0) {
                    transmit.hold = context.host().hold(message);
                    context.count(Counter.BUFFERS_AWAITING_FLUSH, 1);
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
    public void written(Transmit transmit, StreamSocket socket, int bytesBehind) {
        Message message = transmit.message();
        transmit.message = null;
        context.host().written(message, socket, bytesBehind);
    }

    private void report(Transmit transmit, Message message) {
        if (transmit.type == FrameType.PUT_ACK || transmit.type == FrameType.GET_DONE) {
            context.host().received(message, transmit.errno, transmit.health);
        } else if (transmit.type == FrameType.GET_REQ && transmit.errno == 0) {
            context.host().sentAndFilled(message, transmit.status);
        } else {
            context.host().sent(message, transmit.errno, transmit.health);
        }
    }

    void flushed(Connection connection) {
        for (Transmit transmit : connection.awaitingFlush) {
            Runnable hold = transmit.hold;
            release(transmit);
            if (hold != null) {
                context.count(Counter.BUFFERS_AWAITING_FLUSH, -1);
                connection.id.whenQuiet(hold);
            }
        }
    }

    private void release(Transmit transmit) {
        transmit.unlink();
        transmit.reset();
        idle.addFirst(transmit);
        context.count(Counter.TRANSMITS, -1);
    }

    public void close() {
        slabs().forEach(memory::free);
    }

    /** Idle ones included. The list grows. */
    public List<Transmit> all() {
        return Collections.unmodifiableList(all);
    }

    /** Declares their memory, which must come before any list of them. */
    @Override
    public void declare(HandoverFields fields) {
        List<Slab> slabs = slabs();
        fields.each("frameSlabs", Slab.class, slabs);
        if (fields.isReading()) {
            slabs.forEach(this::grow);
        }
    }

    /** Each keeps its index, since the work ids and cookies that are under way hold it. */
    void declare(HandoverFields fields, String key, TransmitList<Transmit> list, @Nullable Connection connection) {
        fields.parts(key, list, saved -> {
            Transmit transmit = all.get(saved.get(Transmit.INDEX));
            transmit.connection = connection;
            list.add(transmit);
            return transmit;
        });
    }

    /** After a handover's lists have all been read, the rest are idle. */
    public void collectIdle() {
        all.stream().filter(transmit -> !transmit.isListed()).forEach(idle::addLast);
    }
}
