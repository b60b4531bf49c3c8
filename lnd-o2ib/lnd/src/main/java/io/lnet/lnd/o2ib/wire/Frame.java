package io.lnet.lnd.o2ib.wire;

import io.lnet.api.message.ProtocolViolation;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * A reusable view of one o2iblnd message. Integers are in the sender's byte order, which the magic gives away. Cookies
 * are opaque, so they are never swapped. The body's accessors apply to the types that they name. One thread uses an
 * instance.
 */
public final class Frame {
    public static final int MAGIC = 0x0BE91B91;
    public static final int VERSION = 0x12;
    public static final int LEGACY_VERSION = 0x11;

    /** The size of every receive buffer, and so the largest message. */
    public static final int MAX_BYTES = 4096;

    public static final int MAX_FRAGMENTS = 257;

    /** Where the LNet header starts in IMMEDIATE, PUT_REQ and GET_REQ. */
    public static final int LNET_HEADER_AT = 48;

    /** Where an IMMEDIATE's payload starts. */
    public static final int PAYLOAD_AT = 120;

    public static final int MAX_IMMEDIATE_PAYLOAD = MAX_BYTES - PAYLOAD_AT;
    public static final int FRAGMENT_BYTES = 12;

    private static final int VERSION_AT = 4;
    private static final int TYPE_AT = 6;
    private static final int CREDITS_AT = 7;
    private static final int LENGTH_AT = 8;
    private static final int CHECKSUM_AT = 12;
    private static final int SOURCE_NID_AT = 16;
    private static final int SOURCE_STAMP_AT = 24;
    private static final int DESTINATION_NID_AT = 32;
    private static final int DESTINATION_STAMP_AT = 40;
    private static final int BODY_AT = 48;
    private static final int SECOND_WORD_AT = 56;
    private static final int REQUEST_COOKIE_AT = 120;
    private static final int UNSIGNED = 0xFF;
    private static final int SIGNED = -1;

    private static final ValueLayout.OfShort SHORT =
            ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private MemorySegment memory = MemorySegment.NULL;
    private long base;
    private boolean bigEndian;
    private FrameType type = FrameType.NOOP;

    /** Views a message that was received, after checking all that can be judged without knowing its connection. */
    public Frame read(MemorySegment source, long offset, int receivedBytes) throws ProtocolViolation {
        memory = source;
        base = offset;
        if (receivedBytes < BODY_AT) {
            throw new ProtocolViolation("a message of " + receivedBytes + " bytes is shorter than its header");
        }
        int magic = memory.get(INT, base);
        if (magic != MAGIC && magic != Integer.reverseBytes(MAGIC)) {
            throw new ProtocolViolation("bad magic 0x" + Integer.toHexString(magic));
        }
        bigEndian = magic != MAGIC;
        if (version() != VERSION && version() != LEGACY_VERSION) {
            throw new ProtocolViolation("unknown version 0x" + Integer.toHexString(version()));
        }
        FrameType known = FrameType.ofCode(getByte(TYPE_AT));
        if (known == null) {
            throw new ProtocolViolation("unknown message type 0x" + Integer.toHexString(getByte(TYPE_AT)));
        }
        type = known;
        checkLength(receivedBytes);
        int checksum = getInt(CHECKSUM_AT);
        // Whether a peer sums signed or unsigned bytes depends on how its kernel was built.
        if (checksum != 0 && checksum != orOne(sum(length(), UNSIGNED)) && checksum != orOne(sum(length(), SIGNED))) {
            throw new ProtocolViolation("bad checksum on " + type);
        }
        return this;
    }

    private void checkLength(int receivedBytes) throws ProtocolViolation {
        if (length() > receivedBytes || length() < type.fixedBytes()) {
            throw new ProtocolViolation(type + " claims a length of " + Integer.toUnsignedString(length())
                    + " bytes; it needs " + type.fixedBytes() + ", and " + receivedBytes + " arrived");
        }
        if (type.hasDescriptor()) {
            int count = fragmentCount();
            if (count < 1 || count > MAX_FRAGMENTS || length() < fragmentAt(count)) {
                throw new ProtocolViolation(type + " of " + length() + " bytes claims a fragment count of "
                        + Integer.toUnsignedString(count));
            }
        }
    }

    /** Starts a message of the type's fixed length, with no credits and no checksum. */
    public Frame start(MemorySegment target, long offset, FrameType newType, ByteOrder order) {
        memory = target;
        base = offset;
        type = newType;
        bigEndian = order == ByteOrder.BIG_ENDIAN;
        putInt(0, MAGIC);
        memory.set(ValueLayout.JAVA_BYTE, base + TYPE_AT, (byte) type.code());
        putInt(CHECKSUM_AT, 0);
        return version(VERSION).credits(0).length(type.fixedBytes());
    }

    public FrameType type() {
        return type;
    }

    public ByteOrder order() {
        return bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    }

    public int version() {
        return getShort(VERSION_AT);
    }

    public Frame version(int version) {
        return putShort(VERSION_AT, version);
    }

    public int credits() {
        return getByte(CREDITS_AT);
    }

    public Frame credits(int credits) {
        memory.set(ValueLayout.JAVA_BYTE, base + CREDITS_AT, (byte) credits);
        return this;
    }

    /** The whole message, with any inline payload. */
    public int length() {
        return getInt(LENGTH_AT);
    }

    public Frame length(int bytes) {
        return putInt(LENGTH_AT, bytes);
    }

    public Frame source(long nid, long stamp) {
        return putLong(SOURCE_NID_AT, nid).putLong(SOURCE_STAMP_AT, stamp);
    }

    public long sourceNid() {
        return getLong(SOURCE_NID_AT);
    }

    public long sourceStamp() {
        return getLong(SOURCE_STAMP_AT);
    }

    public Frame destination(long nid, long stamp) {
        return putLong(DESTINATION_NID_AT, nid).putLong(DESTINATION_STAMP_AT, stamp);
    }

    public long destinationNid() {
        return getLong(DESTINATION_NID_AT);
    }

    public long destinationStamp() {
        return getLong(DESTINATION_STAMP_AT);
    }

    /** CONNREQ, CONNACK. */
    public Frame limits(Limits limits) {
        return putShort(BODY_AT, limits.queueDepth())
                .putShort(BODY_AT + 2, limits.maxFragments())
                .putInt(BODY_AT + 4, (int) limits.maxMessageBytes());
    }

    public Limits limits() {
        return new Limits(getShort(BODY_AT), getShort(BODY_AT + 2), Integer.toUnsignedLong(getInt(BODY_AT + 4)));
    }

    /** The cookie of a PUT_REQ or GET_REQ, or the one that PUT_ACK, PUT_NAK, PUT_DONE or GET_DONE answers. */
    public long cookie() {
        return memory.get(LONG, base + cookieAt());
    }

    public Frame cookie(long cookie) {
        memory.set(LONG, base + cookieAt(), cookie);
        return this;
    }

    private int cookieAt() {
        return type == FrameType.PUT_REQ || type == FrameType.GET_REQ ? REQUEST_COOKIE_AT : BODY_AT;
    }

    /** PUT_ACK: the cookie that the PUT_DONE must carry. */
    public long sinkCookie() {
        return memory.get(LONG, base + SECOND_WORD_AT);
    }

    public Frame sinkCookie(long cookie) {
        memory.set(LONG, base + SECOND_WORD_AT, cookie);
        return this;
    }

    /** PUT_NAK, PUT_DONE, GET_DONE: a byte count, or a negated error number. */
    public int status() {
        return getInt(SECOND_WORD_AT);
    }

    public Frame status(int status) {
        return putInt(SECOND_WORD_AT, status);
    }

    /** PUT_ACK, GET_REQ: starts the descriptor, and lengthens the message to hold its fragments. */
    public Frame descriptor(int key, int fragments) {
        return putInt(type.fixedBytes() - 8, key)
                .putInt(type.fixedBytes() - 4, fragments)
                .length(fragmentAt(fragments));
    }

    public int key() {
        return getInt(type.fixedBytes() - 8);
    }

    public int fragmentCount() {
        return getInt(type.fixedBytes() - 4);
    }

    public Frame fragment(int index, long address, long bytes) {
        return putInt(fragmentAt(index), (int) bytes).putLong(fragmentAt(index) + 4, address);
    }

    public long fragmentBytes(int index) {
        return Integer.toUnsignedLong(getInt(fragmentAt(index)));
    }

    public long fragmentAddress(int index) {
        return getLong(fragmentAt(index) + 4);
    }

    /** The sum of the descriptor's fragments. */
    public long descriptorBytes() {
        long total = 0;
        for (int i = 0; i < fragmentCount(); i++) {
            total += fragmentBytes(i);
        }
        return total;
    }

    private int fragmentAt(int index) {
        return type.fixedBytes() + index * FRAGMENT_BYTES;
    }

    /** Sets the checksum of a finished message whose bytes are all here. */
    public Frame sign() {
        return sign(MemorySegment.NULL, 0, 0);
    }

    /** Sets the checksum of a finished message whose last bytes lie elsewhere. */
    public Frame sign(MemorySegment payload, long offset, int payloadBytes) {
        int sum = sum(length() - payloadBytes, UNSIGNED);
        for (int i = 0; i < payloadBytes; i++) {
            sum = Integer.rotateLeft(sum, 1) + (payload.get(ValueLayout.JAVA_BYTE, offset + i) & UNSIGNED);
        }
        return putInt(CHECKSUM_AT, orOne(sum));
    }

    private int sum(int bytes, int byteMask) {
        int sum = 0;
        for (int i = 0; i < bytes; i++) {
            boolean inField = i >= CHECKSUM_AT && i < CHECKSUM_AT + Integer.BYTES;
            sum = Integer.rotateLeft(sum, 1) + (inField ? 0 : memory.get(ValueLayout.JAVA_BYTE, base + i) & byteMask);
        }
        return sum;
    }

    private static int orOne(int sum) {
        return sum == 0 ? 1 : sum;
    }

    private int getByte(int at) {
        return Byte.toUnsignedInt(memory.get(ValueLayout.JAVA_BYTE, base + at));
    }

    private int getShort(int at) {
        short value = memory.get(SHORT, base + at);
        return Short.toUnsignedInt(bigEndian ? Short.reverseBytes(value) : value);
    }

    private int getInt(int at) {
        int value = memory.get(INT, base + at);
        return bigEndian ? Integer.reverseBytes(value) : value;
    }

    private long getLong(int at) {
        long value = memory.get(LONG, base + at);
        return bigEndian ? Long.reverseBytes(value) : value;
    }

    private Frame putShort(int at, int value) {
        memory.set(SHORT, base + at, bigEndian ? Short.reverseBytes((short) value) : (short) value);
        return this;
    }

    private Frame putInt(int at, int value) {
        memory.set(INT, base + at, bigEndian ? Integer.reverseBytes(value) : value);
        return this;
    }

    private Frame putLong(int at, long value) {
        memory.set(LONG, base + at, bigEndian ? Long.reverseBytes(value) : value);
        return this;
    }
}
