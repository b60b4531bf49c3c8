package io.lnet.api.message;

import io.lnet.api.MutableNid;
import io.lnet.api.Nid;
import io.lnet.api.NidView;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * The LNet header. It is mutable and reused, and keeps every byte that it read, so that a forwarded header leaves as it
 * came. The body's accessors apply to the types that they name.
 *
 * <p>It has two wire forms, which differ only in how they hold the two NIDs. Its numbers are little-endian in both.
 */
public final class Header {
    /** The length of the form with 64-bit NIDs. */
    public static final int BYTES = 72;

    /** The length of the form that has room for large NIDs. */
    public static final int LARGE_BYTES = 96;

    /** The largest payload. */
    public static final int MTU = 1 << 20;

    /** The process id of every kernel node, and ours. */
    public static final int LUSTRE_PID = 12_345;

    /** Both halves of a handle hold this when a PUT asks for no ACK. */
    private static final long NO_HANDLE = -1L;

    private static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private final MutableNid destination = new MutableNid();
    private final MutableNid source = new MutableNid();
    private long pids;
    private long typeAndLength;
    private long handleInterface;
    private long handleObject;
    private long matchBits;
    private long bodyAt56;
    private long bodyAt64;

    public Header readFrom(MemorySegment memory, long offset) {
        destination.set(memory.get(WORD, offset));
        source.set(memory.get(WORD, offset + Long.BYTES));
        return readAfterNids(memory, offset + 2 * Long.BYTES);
    }

    /** Reads the large form, or throws if a NID is malformed. */
    public Header readLargeFrom(MemorySegment memory, long offset) throws ProtocolViolation {
        try {
            destination.readLargeFrom(memory, offset);
            source.readLargeFrom(memory, offset + Nid.LARGE_BYTES);
        } catch (IllegalArgumentException e) {
            throw new ProtocolViolation("an LNet header holds " + e.getMessage());
        }
        return readAfterNids(memory, offset + 2 * Nid.LARGE_BYTES);
    }

    private Header readAfterNids(MemorySegment memory, long offset) {
        pids = memory.get(WORD, offset);
        typeAndLength = memory.get(WORD, offset + 8);
        handleInterface = memory.get(WORD, offset + 16);
        handleObject = memory.get(WORD, offset + 24);
        matchBits = memory.get(WORD, offset + 32);
        bodyAt56 = memory.get(WORD, offset + 40);
        bodyAt64 = memory.get(WORD, offset + 48);
        return this;
    }

    /** Throws an {@link IllegalStateException} if it {@linkplain #hasLargeNid has a large NID}. */
    public void writeTo(MemorySegment memory, long offset) {
        memory.set(WORD, offset, destination.value());
        memory.set(WORD, offset + Long.BYTES, source.value());
        writeAfterNids(memory, offset + 2 * Long.BYTES);
    }

    public void writeLargeTo(MemorySegment memory, long offset) {
        destination.writeLargeTo(memory, offset);
        source.writeLargeTo(memory, offset + Nid.LARGE_BYTES);
        writeAfterNids(memory, offset + 2 * Nid.LARGE_BYTES);
    }

    private void writeAfterNids(MemorySegment memory, long offset) {
        memory.set(WORD, offset, pids);
        memory.set(WORD, offset + 8, typeAndLength);
        memory.set(WORD, offset + 16, handleInterface);
        memory.set(WORD, offset + 24, handleObject);
        memory.set(WORD, offset + 32, matchBits);
        memory.set(WORD, offset + 40, bodyAt56);
        memory.set(WORD, offset + 48, bodyAt64);
    }

    /** Whether only the large form can hold it. */
    public boolean hasLargeNid() {
        return destination.isLarge() || source.isLarge();
    }

    public Header copyFrom(Header other) {
        destination.set(other.destination);
        source.set(other.source);
        pids = other.pids;
        typeAndLength = other.typeAndLength;
        handleInterface = other.handleInterface;
        handleObject = other.handleObject;
        matchBits = other.matchBits;
        bodyAt56 = other.bodyAt56;
        bodyAt64 = other.bodyAt64;
        return this;
    }

    public Header asPut(int portal, long matchBits, int offset, long headerData, int payloadLength) {
        return body(MessageType.PUT, payloadLength, matchBits, headerData, pair(portal, offset));
    }

    public Header asGet(int portal, long matchBits, int offset, int sinkLength) {
        return body(MessageType.GET, 0, matchBits, pair(portal, offset), pair(sinkLength, 0));
    }

    public Header asAck(long matchBits, int keptLength) {
        return body(MessageType.ACK, 0, matchBits, pair(keptLength, 0), 0);
    }

    public Header asReply(int payloadLength) {
        return body(MessageType.REPLY, payloadLength, 0, 0, 0);
    }

    /** Starts a new header, with Lustre's process ids and no handle. */
    private Header body(MessageType type, int payloadLength, long matchBits, long at56, long at64) {
        this.typeAndLength = pair(type.code(), payloadLength);
        this.matchBits = matchBits;
        this.bodyAt56 = at56;
        this.bodyAt64 = at64;
        return pids(LUSTRE_PID, LUSTRE_PID).handle(NO_HANDLE, NO_HANDLE);
    }

    public Header destination(NidView nid) {
        destination.set(nid);
        return this;
    }

    /** The view changes with the header. */
    public NidView destination() {
        return destination;
    }

    public Header source(NidView nid) {
        source.set(nid);
        return this;
    }

    /** The view changes with the header. */
    public NidView source() {
        return source;
    }

    public Header pids(int destinationPid, int sourcePid) {
        pids = pair(destinationPid, sourcePid);
        return this;
    }

    public int destinationPid() {
        return (int) pids;
    }

    public int sourcePid() {
        return high(pids);
    }

    /** Sets where the response goes (PUT, GET) or what it answers (ACK, REPLY). Only its creator reads a handle. */
    public Header handle(long interfaceCookie, long objectCookie) {
        handleInterface = interfaceCookie;
        handleObject = objectCookie;
        return this;
    }

    public long handleInterface() {
        return handleInterface;
    }

    public long handleObject() {
        return handleObject;
    }

    public boolean hasHandle() {
        return handleInterface != NO_HANDLE || handleObject != NO_HANDLE;
    }

    /** Whether the type is a message's and the payload length suits it. */
    public boolean isValid() {
        MessageType type = MessageType.ofCode((int) typeAndLength);
        return type != null && Integer.compareUnsigned(payloadLength(), mostPayloadBytes(type)) <= 0;
    }

    private static int mostPayloadBytes(MessageType type) {
        return type.carriesPayload() ? MTU : 0;
    }

    /** Throws unless it {@linkplain #isValid is valid}. */
    public void validate() throws ProtocolViolation {
        MessageType type = MessageType.ofCode((int) typeAndLength);
        if (type == null) {
            throw new ProtocolViolation("unknown LNet message type " + Integer.toUnsignedString((int) typeAndLength));
        }
        if (!isValid()) {
            throw new ProtocolViolation(type + " with a payload of " + Integer.toUnsignedString(payloadLength())
                    + " bytes; the limit is " + mostPayloadBytes(type));
        }
    }

    /** The type of a header that passed {@link #validate}. */
    public MessageType type() {
        MessageType type = MessageType.ofCode((int) typeAndLength);
        if (type == null) {
            throw new IllegalStateException("the header was not validated");
        }
        return type;
    }

    public int payloadLength() {
        return high(typeAndLength);
    }

    /** PUT, GET, ACK. */
    public long matchBits() {
        return matchBits;
    }

    /** PUT. */
    public long headerData() {
        return bodyAt56;
    }

    /** PUT, GET. */
    public int portal() {
        return (int) portalAndOffset();
    }

    /** PUT, GET: the unsigned offset into the target's buffer. */
    public int offset() {
        return high(portalAndOffset());
    }

    /** GET: the most that the REPLY may hold, unsigned. */
    public int sinkLength() {
        return (int) bodyAt64;
    }

    /** ACK: how many bytes the target kept. */
    public int keptLength() {
        return (int) bodyAt56;
    }

    private long portalAndOffset() {
        return type() == MessageType.PUT ? bodyAt64 : bodyAt56;
    }

    private static long pair(int low, int high) {
        return (long) high << 32 | Integer.toUnsignedLong(low);
    }

    private static int high(long word) {
        return (int) (word >>> 32);
    }

    @Override
    public String toString() {
        return MessageType.ofCode((int) typeAndLength) + " of " + payloadLength() + " bytes from " + source + " to "
                + destination;
    }
}
