package io.lnet.router.platform;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The body of an rtnetlink message: a fixed header, and then attributes. */
final class NetlinkMessage {
    private static final int ATTRIBUTE_HEADER_BYTES = 4;
    private static final int TYPE_MASK = 0x3fff;

    private final int headerBytes;
    private ByteBuffer body;

    /** One to fill in. With no header, it is the value of a nested attribute. */
    NetlinkMessage(int headerBytes) {
        this(headerBytes, new byte[headerBytes]);
    }

    NetlinkMessage(int headerBytes, byte[] bytes) {
        this.headerBytes = headerBytes;
        body = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }

    static int aligned(int length) {
        return (length + 3) & ~3;
    }

    int headerBytes() {
        return headerBytes;
    }

    byte[] bytes() {
        return body.array();
    }

    int byteAt(int offset) {
        return Byte.toUnsignedInt(body.get(offset));
    }

    int shortAt(int offset) {
        return Short.toUnsignedInt(body.getShort(offset));
    }

    int intAt(int offset) {
        return body.getInt(offset);
    }

    NetlinkMessage setByte(int offset, int value) {
        body.put(offset, (byte) value);
        return this;
    }

    NetlinkMessage setInt(int offset, int value) {
        body.putInt(offset, value);
        return this;
    }

    NetlinkMessage add(int type, byte[] value) {
        int start = body.capacity();
        int length = ATTRIBUTE_HEADER_BYTES + value.length;
        body = ByteBuffer.wrap(Arrays.copyOf(body.array(), start + aligned(length)))
                .order(ByteOrder.nativeOrder())
                .putShort(start, (short) length)
                .putShort(start + Short.BYTES, (short) type)
                .put(start + ATTRIBUTE_HEADER_BYTES, value);
        return this;
    }

    NetlinkMessage add(int type, int value) {
        return add(type, new NetlinkMessage(Integer.BYTES).setInt(0, value).bytes());
    }

    byte @Nullable [] attribute(int type) {
        int at = headerBytes;
        while (at + ATTRIBUTE_HEADER_BYTES <= body.capacity() && shortAt(at) >= ATTRIBUTE_HEADER_BYTES) {
            if ((shortAt(at + Short.BYTES) & TYPE_MASK) == type) {
                return Arrays.copyOfRange(body.array(), at + ATTRIBUTE_HEADER_BYTES, at + shortAt(at));
            }
            at += aligned(shortAt(at));
        }
        return null;
    }

    /** Reads an attribute of one byte or four. */
    int number(int type, int absent) {
        byte[] value = attribute(type);
        if (value == null) {
            return absent;
        }
        NetlinkMessage field = new NetlinkMessage(value.length, value);
        return value.length == 1 ? field.byteAt(0) : field.intAt(0);
    }

    /** Empty if the attribute is absent. */
    String text(int type) {
        byte[] value = attribute(type);
        return value == null ? "" : new String(value, 0, value.length - 1, StandardCharsets.UTF_8);
    }
}
