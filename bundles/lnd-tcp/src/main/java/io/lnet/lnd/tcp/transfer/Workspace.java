package io.lnet.lnd.tcp.transfer;

import io.lnet.api.io.IoVector;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverKey;
import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Header;
import io.lnet.lnd.tcp.wire.Frame;
import io.lnet.lnd.tcp.wire.HandshakeIo;

/** The scratch memory that a lane's connections share. But for the read buffers, it holds nothing between two calls. */
public final class Workspace implements HandedOver {
    /** The most frames that one write gathers. */
    static final int FRAMES_PER_WRITE = 256;

    /** Up to this size, copying a payload behind its headers costs less than the kernel takes for another range. */
    static final int INLINE_BYTES = 512;

    private static final HandoverKey<Slab> HEADER_SCRATCH = new HandoverKey<>("headerScratch", Slab.class);

    final IoVector vector = new IoVector(2 * FRAMES_PER_WRITE);

    /** The header that is being reported to the router. */
    final Header arriving = new Header();

    /** Where a write lays out its frames' headers. */
    final Slab headerScratch;

    final ReadBuffers readBuffers;
    private final HandshakeIo handshakeIo;
    private final Memory memory;

    public Workspace(Memory memory) {
        this(
                memory,
                new HandshakeIo(memory),
                memory.allocate(FRAMES_PER_WRITE * (Frame.MAX_LNET_BYTES + INLINE_BYTES)));
    }

    public Workspace(Memory memory, HandoverFields saved) {
        this(memory, new HandshakeIo(memory, saved), saved.get(HEADER_SCRATCH));
    }

    private Workspace(Memory memory, HandshakeIo handshakeIo, Slab headerScratch) {
        this.memory = memory;
        this.handshakeIo = handshakeIo;
        this.headerScratch = headerScratch;
        this.readBuffers = new ReadBuffers(memory);
    }

    public HandshakeIo handshakeIo() {
        return handshakeIo;
    }

    @Override
    public void declare(HandoverFields fields) {
        handshakeIo.declare(fields);
        readBuffers.declare(fields);
        fields.fixed(HEADER_SCRATCH, headerScratch);
    }

    public void free() {
        handshakeIo.free();
        readBuffers.free();
        memory.free(headerScratch);
    }
}
