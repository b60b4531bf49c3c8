package io.lnet.api.memory;

import java.lang.foreign.MemorySegment;

/** A page-aligned piece of off-heap memory, and the unit in which an RDMA device registers it. */
public final class Slab {
    /** Stands in where there is no payload. */
    public static final Slab EMPTY = new Slab(-1, MemorySegment.NULL);

    private final int id;

    private final MemorySegment memory;

    /** For an implementation of {@link Memory}. */
    public Slab(int id, MemorySegment memory) {
        this.id = id;

        this.memory = memory;
    }

    /** A small index for tables of registrations. It is used again once every observer has heard that it was freed. */
    public int id() {
        return id;
    }

    public MemorySegment memory() {
        return memory;
    }

    public void zero(long offset, int length) {
        memory.asSlice(offset, length).fill((byte) 0);
    }

    /** Whether the range lies within it. */
    public boolean contains(long offset, int length) {
        return offset >= 0 && length >= 0 && offset <= memory.byteSize() - length;
    }
}
