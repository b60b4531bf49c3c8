package io.lnet.api.io;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** A reusable list of off-heap ranges for one scattering read or gathering write. One thread uses an instance. */
public final class IoVector {
    /** The most ranges that the kernel takes in one call. */
    public static final int MAX_CAPACITY = 1024;

    private final MemorySegment[] segments;
    private final long[] offsets;
    private final int[] lengths;
    private int count;
    private int totalBytes;

    public IoVector(int capacity) {
        Objects.checkIndex(capacity, MAX_CAPACITY + 1);
        segments = new MemorySegment[capacity];
        offsets = new long[capacity];
        lengths = new int[capacity];
    }

    public IoVector clear() {
        count = 0;
        totalBytes = 0;
        return this;
    }

    /** Throws unless the range lies in live off-heap memory, since the kernel will not check it. */
    public static void checkRange(MemorySegment segment, long offset, int length) {
        Objects.checkFromIndexSize(offset, length, segment.byteSize());
        if (!segment.isNative() || !segment.scope().isAlive()) {
            throw new IllegalArgumentException("the kernel needs live off-heap memory");
        }
    }

    /** Checks a range and appends it. An empty one is skipped, and one that continues the last joins it. */
    public IoVector add(MemorySegment segment, long offset, int length) {
        if (length == 0) {
            return this;
        }
        checkRange(segment, offset, length);
        totalBytes = Math.addExact(totalBytes, length);
        if (continuesLast(segment, offset)) {
            lengths[count - 1] += length;
        } else {
            segments[count] = segment;
            offsets[count] = offset;
            lengths[count] = length;
            count++;
        }
        return this;
    }

    /** Segments that start at one address are equal whatever their sizes. */
    @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"})
    private boolean continuesLast(MemorySegment segment, long offset) {
        return count > 0 && segments[count - 1] == segment && offsets[count - 1] + lengths[count - 1] == offset;
    }

    public int count() {
        return count;
    }

    /** How many more ranges fit. */
    public int room() {
        return segments.length - count;
    }

    public int totalBytes() {
        return totalBytes;
    }

    public MemorySegment segment(int index) {
        return segments[index];
    }

    public long offset(int index) {
        return offsets[index];
    }

    public int length(int index) {
        return lengths[index];
    }
}
