package io.lnet.router.forward;

import io.lnet.api.Nid;
import io.lnet.api.lnd.support.TransmitList;
import io.lnet.api.memory.Slab;
import org.jspecify.annotations.Nullable;

/** A buffer of a pool, and whose bytes it still holds. One loop has it at a time. */
final class PoolBuffer extends TransmitList.Member<PoolBuffer> {
    /** Stands for every buffer of the pool for messages without a payload. Nothing writes to it. */
    static final PoolBuffer EMPTY = new PoolBuffer(Slab.EMPTY, 0, -1);

    final Slab slab;
    final long offset;
    final int numaNode;

    /** Its neighbours in {@link IdleBuffers} among those of its writer. */
    @Nullable
    PoolBuffer olderOfWriter;

    @Nullable
    PoolBuffer newerOfWriter;

    /** The neighbour that has written whatever is not zero in the first {@link #writersBytes}. */
    private @Nullable Nid writer;

    private int writersBytes;

    /** All beyond it is zero. */
    private int usedBytes;

    private boolean scrubbedInThisUse;

    PoolBuffer(Slab slab, long offset, int numaNode) {
        this.slab = slab;
        this.offset = offset;
        this.numaNode = numaNode;
    }

    @Nullable
    Nid writer() {
        return writer;
    }

    /** Zeroes what others have written in its first bytes, and returns how much that was. */
    int scrubFor(Nid sender, int length) {
        int own = sender.equals(writer) ? writersBytes : 0;
        int foreign = Math.max(0, Math.min(length, usedBytes) - own);
        if (foreign > 0) {
            slab.zero(offset + own, foreign);
        }
        writer = sender;
        writersBytes = Math.max(own, length);
        usedBytes = Math.max(usedBytes, length);
        scrubbedInThisUse = true;
        return foreign;
    }

    /** A payload that came without a scrub may have filled any part of it, or none, so it is then nobody's. */
    void endUse(int payloadBytes) {
        if (payloadBytes > 0) {
            writer = scrubbedInThisUse ? writer : null;
            usedBytes = Math.max(usedBytes, payloadBytes);
            scrubbedInThisUse = false;
        }
    }
}
