package io.lnet.capture;

import io.lnet.api.MutableNid;
import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.message.Header;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.internal.observe.ForwardedMessage;
import io.lnet.internal.observe.RpcHead;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Copies one loop's messages into one half of a slab, while the capture's reader has the other half. Only that loop may call.
 */
final class Recorder {
    private static final int ARRIVED_AT = 0;
    private static final int LEFT_AT = 8;
    private static final int KEPT_AT = 16;
    private static final int SENDER_AT = 24;
    private static final int NEXT_HOP_AT = SENDER_AT + Nid.LARGE_BYTES;
    private static final int HEADER_AT = NEXT_HOP_AT + Nid.LARGE_BYTES;
    private static final int PAYLOAD_AT = HEADER_AT + Header.LARGE_BYTES;
    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED;

    final boolean withData;
    private final EventLoop loop;
    private final MessageFilter filter;
    private final MemorySegment memory;
    private final long halfBytes;
    private final RpcHead head = new RpcHead();
    private long start;
    private long used;
    private long lostMessages;

    /** One message, with as much of its payload as was kept. */
    record Recorded(long arrivedNs, long leftNs, Nid sender, Nid nextHop, Header header, ByteBuffer payload) {}

    /** A half that the loop has let go of until the next swap, and all the losses so far. */
    record Filled(MemorySegment records, long lostMessages) {
        List<Recorded> read() {
            List<Recorded> all = new ArrayList<>();
            for (long at = 0;
                    at < records.byteSize();
                    at += PAYLOAD_AT + all.getLast().payload().capacity()) {
                all.add(new Recorded(
                        records.get(LONG, at + ARRIVED_AT),
                        records.get(LONG, at + LEFT_AT),
                        nid(at + SENDER_AT),
                        nid(at + NEXT_HOP_AT),
                        header(at + HEADER_AT),
                        records.asSlice(at + PAYLOAD_AT, records.get(LONG, at + KEPT_AT))
                                .asByteBuffer()));
            }
            return all;
        }

        private Nid nid(long at) {
            MutableNid nid = new MutableNid();
            nid.readLargeFrom(records, at);
            return nid.toNid();
        }

        private Header header(long at) {
            try {
                return new Header().readLargeFrom(records, at);
            } catch (ProtocolViolation e) {
                throw new IllegalStateException("a recorded header does not read back", e);
            }
        }
    }

    Recorder(EventLoop loop, MessageFilter filter, boolean withData, MemorySegment memory) {
        this.loop = loop;
        this.filter = filter;
        this.withData = withData;
        this.memory = memory;
        halfBytes = memory.byteSize() / 2;
    }

    void record(ForwardedMessage message) {
        boolean isRpc = RpcHead.isExpectedIn(message.header())
                && head.read(message.memory(), message.offset(), message.readableBytes());
        if (!filter.passes(message, isRpc ? head : null)) {
            return;
        }
        int headBytes = isRpc ? head.headBytes() : 0;
        int kept = withData ? message.readableBytes() : headBytes;
        if (used + PAYLOAD_AT + kept > halfBytes) {
            lostMessages++;
            return;
        }
        long at = start + used;
        memory.set(LONG, at + ARRIVED_AT, message.arrivedNs());
        memory.set(LONG, at + LEFT_AT, loop.nowNs());
        memory.set(LONG, at + KEPT_AT, kept);
        message.sender().writeLargeTo(memory, at + SENDER_AT);
        message.nextHop().writeLargeTo(memory, at + NEXT_HOP_AT);
        message.header().writeLargeTo(memory, at + HEADER_AT);
        MemorySegment.copy(message.memory(), message.offset(), memory, at + PAYLOAD_AT, kept);
        used += PAYLOAD_AT + kept;
    }

    Filled swap() {
        Filled filled = new Filled(memory.asSlice(start, used), lostMessages);
        start = halfBytes - start;
        used = 0;
        return filled;
    }
}
