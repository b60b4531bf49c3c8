package io.lnet.lnd.o2ib.connection;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import io.lnet.lnd.o2ib.state.Counter;
import io.lnet.lnd.o2ib.state.LaneContext;
import io.lnet.lnd.o2ib.state.WorkIds;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.Device;
import io.lnet.verbs.QpInitAttr;
import java.io.IOException;

/** Makes a lane's queue pairs, and gives them their receive buffers. */
public final class QueuePairs implements HandedOver {
    private static final int MIN_QUEUE_DEPTH = 2;

    private static final int SPARE_SLOTS = 8;

    /** A key may take 10 ms to die, in which 100 Gb/s bring this many MiB. */
    private static final int KEYS_ON_AN_ADAPTER = 128;

    private final LaneContext context;
    private final Memory memory;
    private final CompletionQueue completions;

    /** The receive buffers of the last connection to go, so that a run of failed attempts registers no new memory. */
    private Slab spare = Slab.EMPTY;

    public QueuePairs(LaneContext context, Memory memory, CompletionQueue completions) {
        this.context = context;
        this.memory = memory;
        this.completions = completions;
    }

    /** Creates the queue pair, as deep as the device allows, and posts its receives. */
    public void create(Connection connection, int wantedDepth, int maxFragments) throws IOException {
        int depth = Math.min(wantedDepth, context.adapter().depthLimit());
        while (connection.id.getQp() == null) {
            try {
                createAtDepth(connection, depth);
            } catch (ErrnoException e) {
                depth = depthAfterRefusal(connection, depth, e.errno());
            }
        }
        connection.limits = Limits.of(depth, maxFragments);
        int count = ReceiveBuffers.countFor(depth);
        connection.receives = new ReceiveBuffers(takeSlab(ReceiveBuffers.offset(count)), count);
        for (int buffer = 0; buffer < count; buffer++) {
            int result = postReceive(connection, buffer);
            if (result < 0) {
                throw new ErrnoException("post a receive", -result);
            }
        }
    }

    private Slab takeSlab(long bytes) throws ErrnoException {
        Slab slab = spare;
        if (slab.memory().byteSize() == bytes) {
            spare = Slab.EMPTY;
            return slab;
        }
        try {
            return memory.allocate(bytes);
        } catch (OutOfMemoryError e) {
            throw new ErrnoException("allocate receive buffers", Errno.ENOMEM);
        }
    }

    public void freeSpare() {
        memory.free(spare);
        spare = Slab.EMPTY;
    }

    /** Replaces a queue pair that the device has refused after it was asked for. */
    public void recreate(Connection connection, int errno) throws IOException {
        int depth = depthAfterRefusal(connection, connection.limits.queueDepth(), errno);
        connection.id.destroyQP();
        memory.free(connection.receives.slab);
        connection.receives = new ReceiveBuffers(Slab.EMPTY, 0);
        create(connection, depth, connection.limits.maxFragments());
    }

    /** A limit of the device holds for every later connection, but a shortage of memory may pass. */
    private int depthAfterRefusal(Connection connection, int depth, int errno) throws ErrnoException {
        if (depth <= MIN_QUEUE_DEPTH || (errno != Errno.EINVAL && errno != Errno.ENOMEM)) {
            throw new ErrnoException("create a queue pair", errno);
        }
        int lower = Math.max(MIN_QUEUE_DEPTH, depth * 3 / 4);
        connection.suspectedDepthLimit = errno == Errno.EINVAL ? lower : Integer.MAX_VALUE;
        context.count(Counter.DEPTH_REDUCTIONS, 1);
        context.handshakeLog()
                .warn(
                        "the device refuses a queue depth of {} for {} ({}); trying {}",
                        depth,
                        connection.peer.nid,
                        Errno.describe(errno),
                        lower);
        return lower;
    }

    /** Returns 0 or a negated error number. */
    public int postReceive(Connection connection, int buffer) {
        ReceiveBuffers buffers = connection.receives;
        long id = context.ids().next(WorkIds.RECEIVE, ReceiveBuffers.workIndex(connection.slot, buffer));
        int result = connection.queuePair().postRecv(id, buffers.slab, ReceiveBuffers.offset(buffer), Frame.MAX_BYTES);
        if (result < 0) {
            context.count(Counter.FAILED_POSTS, 1);
        } else {
            buffers.postIds[buffer] = id;
        }
        return result;
    }

    /** There is a slot for a write with each SEND, and besides them for one transfer of the most fragments. */
    private void createAtDepth(Connection connection, int depth) throws IOException {
        Device device = context.adapter().device();
        int usualSlots = 2 * context.tunables().concurrentSendsAt(depth);
        int slots =
                Math.min(usualSlots + Frame.MAX_FRAGMENTS, device.attributes().maxQueueDepth());
        int keys = Math.max(2 * depth, device.countsPlacedBytes() ? 0 : KEYS_ON_AN_ADAPTER);
        connection.room.size(slots, keys);
        QpInitAttr attributes = new QpInitAttr(completions, slots, ReceiveBuffers.countFor(depth), keys)
                .usually(usualSlots + SPARE_SLOTS, 2 * depth);
        attributes.cap().setMax_inline_data(Transmit.FRAME_BYTES);
        connection.id.createQP(context.adapter().domain(), attributes);
    }

    /** Takes the receive buffers of a connection that has gone. */
    void reclaim(Connection connection) {
        freeSpare();
        spare = connection.receives.slab;
        if (!connection.id.isQuiet()) {
            // Freeing it ends the device's access, and using it again would not.
            freeSpare();
        }
    }

    @Override
    public void declare(HandoverFields fields) {
        spare = fields.value("spareReceives", Slab.class, spare);
    }
}
