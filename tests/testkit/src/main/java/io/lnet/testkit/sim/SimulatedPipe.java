package io.lnet.testkit.sim;

import io.lnet.api.io.IoVector;
import io.lnet.api.io.Pipe;
import io.lnet.api.io.StreamSocket;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** Like the kernel's, it has so many slots, and a read takes one however little it brings. */
final class SimulatedPipe implements Pipe {
    private static final int SLOTS = 256;

    private final IoVector vector = new IoVector(IoVector.MAX_CAPACITY);
    private MemorySegment bytes = MemorySegment.NULL;
    private int size;
    private int slotsUsed;

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean add(MemorySegment memory, long offset, int length) {
        boolean fits = makeRoom(length);
        if (fits) {
            MemorySegment.copy(memory, offset, bytes, size, length);
            size += length;
            slotsUsed++;
        }
        return fits;
    }

    @Override
    public void moveTo(MemorySegment memory, long offset) {
        MemorySegment.copy(bytes, 0, memory, offset, size);
        clear();
    }

    @Override
    public void clear() {
        size = 0;
        slotsUsed = 0;
    }

    int takeFrom(StreamSocket socket, int wanted) {
        if (!makeRoom(wanted)) {
            return FULL;
        }
        int count = socket.read(vector.clear().add(bytes, size, wanted));
        if (count > 0) {
            size += count;
            slotsUsed++;
        }
        return count;
    }

    int giveTo(StreamSocket socket, IoVector head, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, size);
        vector.clear();
        for (int i = 0; i < head.count(); i++) {
            vector.add(head.segment(i), head.offset(i), head.length(i));
        }
        return socket.write(vector.add(bytes, offset, length));
    }

    private boolean makeRoom(int more) {
        if (bytes.byteSize() < size + more) {
            bytes = Arena.ofAuto()
                    .allocate(Math.max(size + more, 2 * bytes.byteSize()))
                    .copyFrom(bytes);
        }
        return slotsUsed < SLOTS;
    }
}
