package io.lnet.selftest.lst;

import io.lnet.internal.endpoint.Buffer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A request or a reply, in the byte order of its sender. {@link Wire} says where its fields are. */
final class Frame {
    static final int BYTES = 160;

    /** Of all that this node sends. */
    static final ByteOrder OWN_ORDER = ByteOrder.LITTLE_ENDIAN;

    private static final int MAGIC = 0xEEB0_F00D;
    private static final int VERSION = 1;
    private static final int AT_VERSION = 4;
    private static final int AT_TYPE = 8;
    private static final int AT_FEATURES = 20;
    private static final int NAME_BYTES = 32;

    private final ByteBuffer bytes;

    private Frame(ByteBuffer bytes) {
        this.bytes = bytes;
    }

    static Frame of(int type, int features) {
        return new Frame(ByteBuffer.allocate(BYTES).order(OWN_ORDER))
                .putInt(0, MAGIC)
                .putInt(AT_VERSION, VERSION)
                .putInt(AT_TYPE, type)
                .features(features);
    }

    /** A copy of the buffer's frame, or null if its magic or type is wrong. */
    static @Nullable Frame read(Buffer buffer, int type) {
        ByteBuffer bytes = ByteBuffer.wrap(buffer.memory().asSlice(0, BYTES).toArray(ValueLayout.JAVA_BYTE));
        bytes.order(bytes.getInt(0) == MAGIC ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        return bytes.getInt(0) == MAGIC && bytes.getInt(AT_TYPE) == type ? new Frame(bytes) : null;
    }

    void writeTo(Buffer buffer) {
        buffer.memory().copyFrom(MemorySegment.ofBuffer(bytes));
    }

    ByteOrder order() {
        return bytes.order();
    }

    boolean hasKnownVersion() {
        return getInt(AT_VERSION) == VERSION;
    }

    int features() {
        return getInt(AT_FEATURES);
    }

    Frame features(int features) {
        return putInt(AT_FEATURES, features);
    }

    boolean getFlag(int at) {
        return bytes.get(at) != 0;
    }

    int getShort(int at) {
        return Short.toUnsignedInt(bytes.getShort(at));
    }

    int getInt(int at) {
        return bytes.getInt(at);
    }

    long getLong(int at) {
        return bytes.getLong(at);
    }

    SessionId getSession(int at) {
        return new SessionId(getLong(at), getLong(at + Long.BYTES));
    }

    /** Another node's text goes into logs and onto terminals, so only printable ASCII is kept. */
    String getName(int at) {
        StringBuilder name = new StringBuilder();
        for (int i = at; i < at + NAME_BYTES - 1 && bytes.get(i) != 0; i++) {
            byte letter = bytes.get(i);
            name.append(letter >= ' ' && letter <= '~' ? (char) letter : '?');
        }
        return name.toString();
    }

    Frame putShort(int at, int value) {
        bytes.putShort(at, (short) value);
        return this;
    }

    Frame putInt(int at, int value) {
        bytes.putInt(at, value);
        return this;
    }

    Frame putLong(int at, long value) {
        bytes.putLong(at, value);
        return this;
    }

    Frame putSession(int at, SessionId id) {
        return putLong(at, id.console()).putLong(at + Long.BYTES, id.stamp());
    }

    Frame putName(int at, String name) {
        bytes.put(at, name.getBytes(StandardCharsets.US_ASCII));
        return this;
    }

    /** A view for writing fields one after another. */
    ByteBuffer from(int at) {
        return bytes.slice(at, BYTES - at).order(order());
    }
}
