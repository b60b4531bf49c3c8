package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.message.Header;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.iwarp.IwarpSettings;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.lnd.o2ib.wire.Hello;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.testkit.verbs.IwarpFrames;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetSocketAddress;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;

/** A bare node's o2iblnd connection to its gateway, over iWARP with no CRC. What is written to its sinks is skipped. */
final class BareIwarpLink extends BareSocket implements BareLink {
    private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final int MPA_FLAGS_OFFSET = 16;
    private static final int LENGTH_BYTES = 2;
    private static final int TAGGED_BYTES = 16;
    private static final int UNTAGGED_BYTES = 20;
    private static final int TAGGED_BIT = 0x8000;
    private static final int LAST_BIT = 0x4000;
    private static final long STAMP = 1;
    private static final int SINK_KEY = 0x100;

    private final BareNode node;
    private final Nid gateway;
    private final int depth;
    private final Frame incoming = new Frame();
    private final Frame outgoing = new Frame();
    private final Header header = new Header();
    private final Queue<Runnable> awaitingCredit = new ArrayDeque<>();

    /** The PUT_REQs that it has answered, by their cookies. */
    private final Map<Long, Header> awaitingData = new HashMap<>();

    private long gatewayStamp;
    private int credits;
    private int owedCredits;
    private int lastMsn;

    private BareIwarpLink(BareNode node, StreamSocket socket, Nid gateway, int depth) {
        super(node.loop, socket);
        this.node = node;
        this.gateway = gateway;
        this.depth = depth;
    }

    static BareIwarpLink dial(BareNode node, Nid gateway, Tuning tuning) {
        String what = node.nid + " dialling " + gateway;
        BareIwarpLink link = node.loop.call(what, () -> {
            StreamSocket socket = node.connect(new InetSocketAddress(gateway.ipAddress(), tuning.iwarpPort()));
            BareIwarpLink dialling = new BareIwarpLink(node, socket, gateway, tuning.peerCredits());
            Limits limits = Limits.of(tuning.peerCredits(), Frame.MAX_FRAGMENTS);
            Hello hello =
                    new Hello(FrameType.CONNREQ, Frame.VERSION, node.nid.value(), STAMP, gateway.value(), 0, limits);
            dialling.attach();
            dialling.add(IwarpFrames.mpa(IwarpFrames.REQUEST_KEY, 0, 1, hello.encode(ByteOrder.LITTLE_ENDIAN, false)));
            return dialling;
        });
        node.loop.await(link.ready, what);
        return link;
    }

    @Override
    public void send(Header message, byte[] head) {
        if (credits == 0) {
            Header copy = new Header().copyFrom(message);
            awaitingCredit.add(() -> send(copy, head));
            return;
        }
        credits--;
        int bytes = message.payloadLength();
        if (bytes > Frame.MAX_IMMEDIATE_PAYLOAD) {
            // Its length is all that it needs to know of a payload, so that serves as the cookie.
            message.writeTo(output, begin(FrameType.PUT_REQ, 0) + Frame.LNET_HEADER_AT);
            outgoing.cookie(bytes);
            return;
        }
        int at = begin(FrameType.IMMEDIATE, bytes);
        message.writeTo(output, at + Frame.LNET_HEADER_AT);
        if (head.length > 0) {
            MemorySegment.copy(
                    head, 0, output, ValueLayout.JAVA_BYTE, at + Frame.PAYLOAD_AT, Math.min(head.length, bytes));
        }
    }

    /** Adds a SEND that holds a frame with that much behind its fixed part, and returns the frame's place. */
    private int begin(FrameType type, int moreBytes) {
        int bytes = type.fixedBytes() + moreBytes;
        int at = reserve(IwarpFrames.fpduBytes(UNTAGGED_BYTES - LENGTH_BYTES + bytes));
        output.set(INT, at, (UNTAGGED_BYTES - LENGTH_BYTES + bytes) << 16 | IwarpFrames.LAST_SEND);
        output.set(LONG, at + 4, 0);
        output.set(LONG, at + 12, (long) ++lastMsn << 32);
        outgoing.start(output, at + UNTAGGED_BYTES, type, ByteOrder.LITTLE_ENDIAN)
                .credits(owedCredits)
                .source(node.nid.value(), STAMP)
                .destination(gateway.value(), gatewayStamp)
                .length(bytes);
        owedCredits = 0;
        return at + UNTAGGED_BYTES;
    }

    @Override
    void beforeFlush() {
        if (owedCredits >= depth / 2) {
            begin(FrameType.NOOP, 0);
        }
    }

    @Override
    int parse(int at, int available) throws ProtocolViolation {
        if (!ready.isDone()) {
            return readAcceptance(at, available);
        }
        if (available < Integer.BYTES) {
            return 0;
        }
        int prefix = input.get(INT, at);
        int bytes = IwarpFrames.fpduBytes(prefix >>> 16);
        if ((prefix & TAGGED_BIT) == 0) {
            if (available < bytes) {
                return 0;
            }
            incoming.read(input, at + UNTAGGED_BYTES, (prefix >>> 16) + LENGTH_BYTES - UNTAGGED_BYTES);
            receive(at + UNTAGGED_BYTES);
        }
        return bytes;
    }

    private int readAcceptance(int at, int available) throws ProtocolViolation {
        int word = available < IwarpFrames.MPA_HEADER_BYTES ? 0 : input.get(INT, at + MPA_FLAGS_OFFSET);
        int dataBytes = word & 0xFFFF;
        if (available < IwarpFrames.MPA_HEADER_BYTES + dataBytes) {
            return 0;
        }
        if ((word >>> 24 & IwarpFrames.REJECT_FLAG) != 0) {
            throw new Failure("the router rejected it");
        }
        gatewayStamp = Hello.decode(input.asSlice(at + IwarpFrames.MPA_HEADER_BYTES, dataBytes)
                        .toArray(ValueLayout.JAVA_BYTE))
                .sourceStamp();
        credits = depth;
        // On iWARP the router sends nothing until the end that dialled has.
        begin(FrameType.NOOP, 0);
        ready.complete(null);
        return IwarpFrames.MPA_HEADER_BYTES + dataBytes;
    }

    private void receive(int at) {
        credits += incoming.credits();
        while (credits > 0 && !awaitingCredit.isEmpty()) {
            awaitingCredit.remove().run();
        }
        switch (incoming.type()) {
            case NOOP -> {}
            case IMMEDIATE -> deliver(header.readFrom(input, at + Frame.LNET_HEADER_AT));
            case PUT_REQ -> offerSink(new Header().readFrom(input, at + Frame.LNET_HEADER_AT));
            case PUT_DONE -> deliver(Objects.requireNonNull(awaitingData.remove(incoming.cookie())));
            case PUT_ACK -> writeToSink();
            default -> throw new Failure("a " + incoming.type() + " came");
        }
    }

    private void deliver(Header arrived) {
        owedCredits++;
        flushSoon();
        node.arrived(arrived, this);
    }

    private void offerSink(Header request) {
        awaitingData.put(incoming.cookie(), request);
        begin(FrameType.PUT_ACK, Frame.FRAGMENT_BYTES);
        outgoing.cookie(incoming.cookie())
                .sinkCookie(incoming.cookie())
                .descriptor(SINK_KEY, 1)
                .fragment(0, 0, request.payloadLength());
    }

    private void writeToSink() {
        int bytes = (int) incoming.cookie();
        for (int done = 0; done < bytes; done += IwarpSettings.MAX_SEGMENT_BYTES) {
            int segment = Math.min(IwarpSettings.MAX_SEGMENT_BYTES, bytes - done);
            int control = done + segment == bytes ? IwarpFrames.LAST_WRITE : IwarpFrames.LAST_WRITE & ~LAST_BIT;
            int at = reserve(TAGGED_BYTES);
            output.set(INT, at, (TAGGED_BYTES - LENGTH_BYTES + segment) << 16 | control);
            output.set(INT, at + 4, incoming.key());
            output.set(LONG, at + 8, incoming.fragmentAddress(0) + done);
            addPayload(NO_HEAD, segment);
            reserve(IwarpFrames.fpduBytes(TAGGED_BYTES - LENGTH_BYTES + segment) - TAGGED_BYTES - segment);
        }
        begin(FrameType.PUT_DONE, 0);
        outgoing.cookie(incoming.sinkCookie()).status(bytes);
    }
}
