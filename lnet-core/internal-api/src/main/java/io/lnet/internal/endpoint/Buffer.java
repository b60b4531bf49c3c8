package io.lnet.internal.endpoint;

import io.lnet.api.memory.Slab;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** A range of a slab. */
public record Buffer(Slab slab, long offset, int length) {
    public static final Buffer EMPTY = new Buffer(Slab.EMPTY, 0, 0);

    public Buffer {
        Objects.checkFromIndexSize(offset, length, slab.memory().byteSize());
    }

    /** A new view of the range. */
    public MemorySegment memory() {
        return slab.memory().asSlice(offset, length);
    }
}
