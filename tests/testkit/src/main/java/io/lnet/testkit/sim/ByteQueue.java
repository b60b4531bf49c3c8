package io.lnet.testkit.sim;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;

/** A socket's receive buffer. */
final class ByteQueue {
    private final Queue<byte[]> pieces = new ArrayDeque<>();
    private int taken;
    private int size;

    int size() {
        return size;
    }

    void add(byte[] piece) {
        pieces.add(piece);
        size += piece.length;
    }

    void clear() {
        pieces.clear();
        taken = 0;
        size = 0;
    }

    void moveTo(MemorySegment target, long offset, int length) {
        for (int moved = 0; moved < length; ) {
            byte[] piece = pieces.element();
            int bytes = Math.min(length - moved, piece.length - taken);
            MemorySegment.copy(piece, taken, target, JAVA_BYTE, offset + moved, bytes);
            moved += bytes;
            taken += bytes;
            if (taken == piece.length) {
                pieces.remove();
                taken = 0;
            }
        }
        size -= length;
    }
}
