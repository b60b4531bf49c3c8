package io.lnet.lnd.o2ib.connection;

import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.memory.Slab;
import io.lnet.lnd.o2ib.state.WorkIds;
import io.lnet.lnd.o2ib.wire.Frame;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A connection's receive buffers. It is plain data. */
public final class ReceiveBuffers implements HandedOver {

    /** Stands for the length of a receive that failed. */
    public static final int FAILED = -1;

    private static final int BUFFER_BITS = 10;

    public Slab slab;

    /** The id of each buffer's outstanding post. */
    public long[] postIds;

    /** The token of each buffer whose request waits for the router. */
    public long[] tokens;

    public int[] lengths;

    /** Buffers that completed before the connection was established, in order. */
    public final List<Integer> early = new ArrayList<>();

    public ReceiveBuffers(Slab slab, int count) {
        this.slab = slab;
        postIds = new long[count];
        tokens = new long[count];
        lengths = new int[count];
        Arrays.fill(postIds, WorkIds.NONE);
        Arrays.fill(tokens, WorkIds.NONE);
    }

    /** One for each request and each answer that may be on its way, and two for NOOPs. */
    static int countFor(int queueDepth) {
        return 2 * queueDepth + 2;
    }

    public static long offset(int buffer) {
        return (long) buffer * Frame.MAX_BYTES;
    }

    public static int workIndex(int connectionSlot, int buffer) {
        return connectionSlot << BUFFER_BITS | buffer;
    }

    public static int connectionSlot(long workId) {
        return WorkIds.index(workId) >>> BUFFER_BITS;
    }

    public static int buffer(long workId) {
        return WorkIds.index(workId) & ((1 << BUFFER_BITS) - 1);
    }

    /** Clears the id from its buffer's entry in the table, and tells whether it was there. */
    public static boolean claim(long[] table, long workId) {
        int buffer = buffer(workId);
        boolean matches = buffer < table.length && table[buffer] == workId;
        if (matches) {
            table[buffer] = WorkIds.NONE;
        }
        return matches;
    }

    @Override
    public void declare(HandoverFields fields) {
        slab = fields.value("slab", Slab.class, slab);
        postIds = fields.value("postIds", long[].class, postIds);
        tokens = fields.value("tokens", long[].class, tokens);
        lengths = fields.value("lengths", int[].class, lengths);
        fields.each("early", Integer.class, early);
    }
}
