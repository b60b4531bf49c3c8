package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.lnd.o2ib.wire.Hello;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.testkit.verbs.IwarpFrames;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteOrder;

/** An o2ib node that connects to its gateway over iWARP, and from then on reads nothing and returns no credit. */
final class FrozenIwarpPeer implements AutoCloseable {
    private static final int MPA_REVISION = 1;
    private static final int MPA_FLAGS_OFFSET = 16;
    private static final long STAMP = 1;
    private static final int HANDSHAKE_LIMIT_MS = 10_000;

    private final Socket socket = new Socket();

    FrozenIwarpPeer(Nid nid, Nid gateway, Tuning tuning) throws IOException {
        try {
            socket.setSoLinger(true, 0);
            socket.setSoTimeout(HANDSHAKE_LIMIT_MS);
            socket.bind(new InetSocketAddress(nid.ipAddress(), 0));
            socket.connect(new InetSocketAddress(gateway.ipAddress(), tuning.iwarpPort()), HANDSHAKE_LIMIT_MS);
            Limits limits = Limits.of(tuning.peerCredits(), Frame.MAX_FRAGMENTS);
            sendNoop(
                    greet(new Hello(FrameType.CONNREQ, Frame.VERSION, nid.value(), STAMP, gateway.value(), 0, limits)));
        } catch (IOException | ProtocolViolation e) {
            socket.close();
            throw new IOException(nid + " cannot connect: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private Hello greet(Hello request) throws IOException, ProtocolViolation {
        byte[] data = request.encode(ByteOrder.LITTLE_ENDIAN, false);
        socket.getOutputStream().write(IwarpFrames.mpa(IwarpFrames.REQUEST_KEY, 0, MPA_REVISION, data));
        DataInputStream reply = new DataInputStream(socket.getInputStream());
        reply.skipNBytes(MPA_FLAGS_OFFSET);
        if ((reply.readUnsignedByte() & IwarpFrames.REJECT_FLAG) != 0) {
            throw new IOException("the router rejected it");
        }
        reply.skipNBytes(1);
        return Hello.decode(reply.readNBytes(reply.readUnsignedShort()));
    }

    /** On iWARP the router sends nothing until the end that dialled has. */
    private void sendNoop(Hello accepted) throws IOException {
        byte[] noop = new byte[FrameType.NOOP.fixedBytes()];
        new Frame()
                .start(MemorySegment.ofArray(noop), 0, FrameType.NOOP, ByteOrder.LITTLE_ENDIAN)
                .source(accepted.destinationNid(), STAMP)
                .destination(accepted.sourceNid(), accepted.sourceStamp());
        socket.getOutputStream().write(IwarpFrames.untagged(IwarpFrames.LAST_SEND, 0, 0, 1, 0, noop));
    }
}
