package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The handshake and frames of socklnd version 3, for the generators that do without the LND. */
final class SocklndBytes {
    static final int CONTROL = 1;
    static final int BULK_IN = 2;
    static final int BULK_OUT = 3;
    static final int REQUEST_BYTES = 16;
    static final int HELLO_BYTES = 56;
    static final int NOOP_BYTES = 24;
    static final int FRAME_BYTES = NOOP_BYTES + Header.BYTES;

    private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final int REQUEST_MAGIC = 0xACCE7100;
    private static final int HELLO_MAGIC = 0x45726963;
    private static final int HELLO_SOURCE_OFFSET = 8;
    private static final int HELLO_TYPE_OFFSET = 48;
    private static final int VERSION = 3;
    private static final int REFUSAL = -1;
    private static final int NOOP = 0xC0;
    private static final int LNET = 0xC1;

    private SocklndBytes() {}

    /** The connection request and the HELLO of the end that dials. */
    static byte[] greeting(Nid from, Nid to, int type) {
        return ByteBuffer.allocate(REQUEST_BYTES + HELLO_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(REQUEST_MAGIC)
                .putInt(1)
                .putLong(to.value())
                .put(hello(from, to, type))
                .array();
    }

    static byte[] hello(Nid from, Nid to, int type) {
        return ByteBuffer.allocate(HELLO_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(HELLO_MAGIC)
                .putInt(VERSION)
                .putLong(from.value())
                .putLong(to.value())
                .putInt(Header.LUSTRE_PID)
                .putInt(0)
                .putLong(1)
                .putLong(0)
                .putInt(type)
                .array();
    }

    static Nid sourceOfHello(MemorySegment memory, long at) {
        return new Nid(memory.get(LONG, at + HELLO_SOURCE_OFFSET));
    }

    /** Fails if it is no HELLO, or a refusal. */
    static int typeOfHello(MemorySegment memory, long at) {
        int type = memory.get(INT, at + HELLO_TYPE_OFFSET);
        if (memory.get(INT, at) != HELLO_MAGIC || type == REFUSAL) {
            throw new Failure("a HELLO was refused");
        }
        return type;
    }

    /** A connection's type as its other end sees it. */
    static int inverse(int type) {
        return type == CONTROL ? CONTROL : BULK_IN + BULK_OUT - type;
    }

    static void writeFrame(MemorySegment memory, long at, Header header) {
        memory.set(LONG, at, LNET);
        memory.set(LONG, at + Long.BYTES, 0);
        memory.set(LONG, at + 2 * Long.BYTES, 0);
        header.writeTo(memory, at + NOOP_BYTES);
    }

    /** Fails if the frame is neither that nor an LNet message. */
    static boolean isNoop(MemorySegment memory, long at) {
        int type = memory.get(INT, at);
        if (type != NOOP && type != LNET) {
            throw new Failure("a frame of type " + type + " came");
        }
        return type == NOOP;
    }
}
