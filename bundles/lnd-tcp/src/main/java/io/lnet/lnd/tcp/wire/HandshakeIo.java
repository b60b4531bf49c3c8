package io.lnet.lnd.tcp.wire;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverKey;
import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.ProtocolViolation;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Moves handshake bytes between the heap and sockets, so that a handshake needs no off-heap memory. One loop's. */
public final class HandshakeIo implements HandedOver {
    private static final HandoverKey<Slab> SCRATCH = new HandoverKey<>("handshakeScratch", Slab.class);
    private static final int SCRATCH_BYTES = 256;

    private final Memory memory;
    private final Slab scratch;
    private final IoVector vector = new IoVector(1);

    public HandshakeIo(Memory memory) {
        this(memory, memory.allocate(SCRATCH_BYTES));
    }

    public HandshakeIo(Memory memory, HandoverFields saved) {
        this(memory, saved.get(SCRATCH));
    }

    private HandshakeIo(Memory memory, Slab scratch) {
        this.memory = memory;
        this.scratch = scratch;
    }

    @Override
    public void declare(HandoverFields fields) {
        fields.fixed(SCRATCH, scratch);
    }

    /** Declares the bytes before a buffer's position. */
    public static void declare(HandoverFields fields, String key, ByteBuffer received) {
        byte[] before = new byte[received.position()];
        received.get(0, before);
        byte[] bytes = fields.value(key, byte[].class, before);
        received.clear().put(bytes);
    }

    /** Reads no further than {@code length}, since frames follow. Returns whether any bytes came. */
    public boolean read(StreamSocket socket, ByteBuffer into, int length) throws ErrnoException {
        int count = socket.read(vector.clear().add(scratch.memory(), 0, length - into.position()));
        if (count < 0) {
            throw new ErrnoException("read", count == StreamSocket.END_OF_STREAM ? Errno.ECONNRESET : -count);
        }
        into.put(scratch.memory().asSlice(0, count).toArray(ValueLayout.JAVA_BYTE));
        return count > 0;
    }

    /** Adds to the part of a HELLO received so far, and returns null until it is whole. */
    public @Nullable Hello readHello(StreamSocket socket, ByteBuffer received)
            throws ProtocolViolation, UnknownVersion, ErrnoException {
        while (received.position() < Hello.length(received)) {
            if (!read(socket, received, Hello.length(received))) {
                return null;
            }
        }
        return Hello.decode(received);
    }

    /** Writes until nothing remains or the socket is full. Returns 0 or an error number. */
    public int write(StreamSocket socket, ByteBuffer from) {
        while (from.hasRemaining()) {
            scratch.memory().copyFrom(MemorySegment.ofBuffer(from));
            int count = socket.write(vector.clear().add(scratch.memory(), 0, from.remaining()));
            if (count <= 0) {
                return -count;
            }
            from.position(from.position() + count);
        }
        return 0;
    }

    /** Answers on a socket that is about to be closed, and that has had nothing written to it. */
    public void writeLastWords(StreamSocket socket, byte[] answer) {
        // Closing over unread bytes sends a reset, which could overtake the answer.
        socket.read(vector.clear().add(scratch.memory(), 0, SCRATCH_BYTES));
        write(socket, ByteBuffer.wrap(answer));
    }

    public void free() {
        memory.free(scratch);
    }
}
