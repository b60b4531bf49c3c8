package io.lnet.bench;

import io.lnet.api.message.Header;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;

/** One connection of a {@link CrowdPeer}: the handshake and frames of socklnd version 3. Payloads are skipped. */
final class CrowdSocket {
    private static final int BUFFERS_PER_WRITE = 64;

    private final Crowd crowd;
    private final CrowdPeer peer;
    private final SocketChannel channel;
    private final SelectionKey key;
    private final ArrayDeque<ByteBuffer> output = new ArrayDeque<>();
    private final byte[] unparsed = new byte[SocklndBytes.FRAME_BYTES];
    private int unparsedBytes;
    private int toSkip;
    private boolean greeted;
    private boolean reading = true;

    CrowdSocket(Crowd crowd, CrowdPeer peer, int port, int type) throws IOException {
        this.crowd = crowd;
        this.peer = peer;
        output.add(ByteBuffer.wrap(SocklndBytes.greeting(peer.nid(), peer.gateway(), type)));
        channel = SocketChannel.open(StandardProtocolFamily.INET);
        channel.configureBlocking(false);
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        // With no linger a close leaves nothing in TIME_WAIT.
        channel.setOption(StandardSocketOptions.SO_LINGER, 0);
        channel.bind(new InetSocketAddress(peer.nid().ipAddress(), 0));
        boolean connected = channel.connect(new InetSocketAddress(peer.gateway().ipAddress(), port));
        key = channel.register(crowd.selector, connected ? SelectionKey.OP_WRITE : SelectionKey.OP_CONNECT, this);
    }

    void send(Header header, ByteBuffer payload) {
        if (output.isEmpty()) {
            crowd.flushLater(this);
        }
        ByteBuffer frame = ByteBuffer.allocate(SocklndBytes.FRAME_BYTES);
        SocklndBytes.writeFrame(MemorySegment.ofBuffer(frame), 0, header);
        output.add(frame);
        if (payload.hasRemaining()) {
            output.add(payload);
        }
    }

    void reading(boolean reads) {
        reading = reads;
        flush();
    }

    void fixReceiveBuffer(int bytes) throws IOException {
        channel.setOption(StandardSocketOptions.SO_RCVBUF, bytes);
    }

    void onReady() {
        try {
            if (key.isConnectable() && !channel.finishConnect()) {
                return;
            }
            if (key.isReadable()) {
                read();
            }
        } catch (IOException e) {
            throw lost(e);
        }
        flush();
    }

    void flush() {
        try {
            if (!output.isEmpty()) {
                channel.write(output.stream().limit(BUFFERS_PER_WRITE).toArray(ByteBuffer[]::new));
            }
        } catch (IOException e) {
            throw lost(e);
        }
        while (!output.isEmpty() && !output.getFirst().hasRemaining()) {
            output.removeFirst();
        }
        key.interestOps((reading ? SelectionKey.OP_READ : 0) | (output.isEmpty() ? 0 : SelectionKey.OP_WRITE));
    }

    void close() throws IOException {
        channel.close();
    }

    private void read() throws IOException {
        ByteBuffer input = crowd.input.clear().put(unparsed, 0, unparsedBytes);
        int count = channel.read(input);
        if (count < 0) {
            throw new IOException("the router hung up");
        }
        crowd.bytesRead += count;
        input.flip();
        boolean advanced = true;
        while (advanced) {
            int skipped = Math.min(toSkip, input.remaining());
            toSkip -= skipped;
            input.position(input.position() + skipped);
            advanced = greeted ? parseFrame(input) : parseHello(input);
        }
        unparsedBytes = input.remaining();
        input.get(unparsed, 0, unparsedBytes);
    }

    private boolean parseHello(ByteBuffer input) {
        if (input.remaining() < SocklndBytes.HELLO_BYTES) {
            return false;
        }
        SocklndBytes.typeOfHello(MemorySegment.ofBuffer(input), 0);
        toSkip = SocklndBytes.HELLO_BYTES;
        greeted = true;
        peer.greeted();
        return true;
    }

    private boolean parseFrame(ByteBuffer input) {
        if (input.remaining() < SocklndBytes.NOOP_BYTES) {
            return false;
        }
        if (SocklndBytes.isNoop(MemorySegment.ofBuffer(input), 0)) {
            toSkip = SocklndBytes.NOOP_BYTES;
        } else if (input.remaining() >= SocklndBytes.FRAME_BYTES) {
            Header header = crowd.header.readFrom(MemorySegment.ofBuffer(input), SocklndBytes.NOOP_BYTES);
            toSkip = SocklndBytes.FRAME_BYTES + header.payloadLength();
            peer.arrived(header);
        }
        return toSkip > 0;
    }

    private Failure lost(IOException cause) {
        return new Failure(peer.nid() + " lost its connection", cause);
    }
}
