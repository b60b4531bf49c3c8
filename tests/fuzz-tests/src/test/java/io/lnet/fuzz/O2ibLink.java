package io.lnet.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.message.ProtocolViolation;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.lnd.o2ib.wire.Hello;
import io.lnet.lnd.o2ib.wire.Reject;
import io.lnet.testkit.sim.RawPeer;
import io.lnet.testkit.support.Bytes;
import io.lnet.testkit.verbs.IwarpFrames;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A peer's end of an o2ib connection. It supplies what a fuzzer cannot guess: stamps, cookies, keys and framing. */
final class O2ibLink {
    private static final int STAMP_AT = 40;
    private static final int COOKIE_AT = 48;
    private static final int UNTAGGED_HEADER_BYTES = 20;

    private final RawPeer socket;
    private final List<Frame> requests = new ArrayList<>();
    private byte[] unread = {};
    private boolean greeted;
    private long routerStamp;
    private int msn;

    private O2ibLink(RawPeer socket) {
        this.socket = socket;
    }

    static O2ibLink dialled(RawPeer socket, byte[] privateData) {
        return new O2ibLink(socket.send(IwarpFrames.mpa(IwarpFrames.REQUEST_KEY, 0, 1, privateData)));
    }

    static O2ibLink answered(RawPeer socket, boolean accept, byte[] privateData) {
        O2ibLink link = new O2ibLink(socket);
        link.receive();
        // The router dials with enhanced MPA, whose private data begins with two depths.
        byte[] body = Bytes.join(new byte[4], accept ? link.stamped(privateData) : privateData);
        socket.send(IwarpFrames.mpa(
                IwarpFrames.REPLY_KEY, IwarpFrames.ENHANCED_FLAG | (accept ? 0 : IwarpFrames.REJECT_FLAG), 2, body));
        return link;
    }

    boolean isOpen() {
        return greeted && !socket.isClosed();
    }

    void close() {
        socket.close();
    }

    byte[] stamped(byte[] message) {
        boolean bigEndian = Script.byteAt(message, 0) == Frame.MAGIC >>> 24;
        return with(message, STAMP_AT, bigEndian ? Long.reverseBytes(routerStamp) : routerStamp);
    }

    void send(byte[] message) {
        socket.send(IwarpFrames.untagged(IwarpFrames.LAST_SEND, 0, 0, ++msn, 0, message));
    }

    /** Answers a request of the router's, counted from the latest. */
    void respond(int age, byte[] message) {
        if (age < requests.size()) {
            Frame request = requests.reversed().get(age);
            long cookie = request.type() == FrameType.PUT_ACK ? request.sinkCookie() : request.cookie();
            send(with(stamped(message), COOKIE_AT, cookie));
        }
    }

    /** Writes into the latest sink that the router offered. */
    void write(int offset, int length) {
        requests.reversed().stream()
                .filter(request -> request.type().hasDescriptor())
                .findFirst()
                .ifPresent(sink -> socket.send(IwarpFrames.tagged(
                        IwarpFrames.LAST_WRITE, sink.key(), sink.fragmentAddress(0) + offset, new byte[length])));
    }

    /** Takes what the router has sent, and fails unless it is well-formed. */
    void receive() {
        unread = Bytes.join(unread, socket.readAvailable());
        try {
            if (!greeted && unread.length >= IwarpFrames.MPA_HEADER_BYTES) {
                receiveGreeting();
            }
            while (unread.length >= UNTAGGED_HEADER_BYTES) {
                int segmentBytes = ByteBuffer.wrap(unread).getChar(0);
                if (ByteBuffer.wrap(unread).getChar(2) == IwarpFrames.LAST_SEND) {
                    receiveMessage(Arrays.copyOfRange(unread, UNTAGGED_HEADER_BYTES, 2 + segmentBytes));
                }
                unread = Script.from(unread, IwarpFrames.fpduBytes(segmentBytes));
            }
        } catch (ProtocolViolation e) {
            throw new AssertionError("the router sent a malformed message", e);
        }
    }

    private void receiveGreeting() throws ProtocolViolation {
        int flags = unread[IwarpFrames.REQUEST_KEY.length()];
        int start = IwarpFrames.MPA_HEADER_BYTES + ((flags & IwarpFrames.ENHANCED_FLAG) == 0 ? 0 : 4);
        int end = IwarpFrames.MPA_HEADER_BYTES + ByteBuffer.wrap(unread).getChar(IwarpFrames.MPA_HEADER_BYTES - 2);
        byte[] privateData = Arrays.copyOfRange(unread, start, end);
        unread = Script.from(unread, end);
        greeted = true;
        if ((flags & IwarpFrames.REJECT_FLAG) == 0) {
            routerStamp = Hello.decode(privateData).sourceStamp();
        } else {
            assertThat(Reject.decode(privateData)).isNotNull();
        }
    }

    private void receiveMessage(byte[] message) throws ProtocolViolation {
        Frame frame = new Frame().read(MemorySegment.ofArray(message), 0, message.length);
        assertThat(frame.sourceStamp()).isEqualTo(routerStamp);
        if (frame.type() == FrameType.PUT_REQ || frame.type().hasDescriptor()) {
            requests.add(frame);
        }
    }

    private static byte[] with(byte[] message, int at, long value) {
        return message.length < at + Long.BYTES
                ? message
                : ByteBuffer.wrap(message.clone())
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putLong(at, value)
                        .array();
    }
}
