package io.lnet.api.message;

import io.lnet.api.Nid;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * The 72-byte LNet header, which is little-endian on every transport. It is mutable and reused, and keeps every byte
 * that it read, so that a forwarded header leaves as it came. The body's accessors apply to the types that they name.
 */
public final class Header {
    public static final int BYTES = 72;

    /** The largest payload. */
    public static final int MTU = 1 << 20;

    /** The process id of every kernel node, and ours. */
    public static final int LUSTRE_PID = 12_345;

    /** Both halves of a handle hold this when a PUT asks for no ACK. */
    public static final long NO_HANDLE = -1L;

    private static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private long destination;
    private long source;
    private long pids;
    private long typeAndLength;
    private long handleInterface;
    private long handleObject;
    private long matchBits;
    private long bodyAt56;
    private long bodyAt64;

    public Header readFrom(MemorySegment memory, long offset) {
        destination = memory.get(WORD, offset);
        source = memory.get(WORD, offset + 8);
        pids = memory.get(WORD, offset + 16);
        typeAndLength = memory.get(WORD, offset + 24);
        handleInterface = memory.get(WORD, offset + 32);
        handleObject = memory.get(WORD, offset + 40);
        matchBits = memory.get(WORD, offset + 48);
        bodyAt56 = memory.get(WORD, offset + 56);
        bodyAt64 = memory.get(WORD, offset + 64);
        return this;
    }

    public void writeTo(MemorySegment memory, long offset) {
        memory.set(WORD, offset, destination);
        memory.set(WORD, offset + 8, source);
        memory.set(WORD, offset + 16, pids);
        memory.set(WORD, offset + 24, typeAndLength);
        memory.set(WORD, offset + 32, handleInterface);
        memory.set(WORD, offset + 40, handleObject);
        memory.set(WORD, offset + 48, matchBits);
        memory.set(WORD, offset + 56, bodyAt56);
        memory.set(WORD, offset + 64, bodyAt64);
    }

    public Header copyFrom(Header other) {
        destination = other.destination;
        source = other.source;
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

    public Header destination(long nid) {
        destination = nid;
        return this;
    }

    public long destination() {
        return destination;
    }

    public Header source(long nid) {
        source = nid;
        return this;
    }

    public long source() {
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

    /** Throws unless the type is a message's and the payload length suits it. */
    public void validate() throws ProtocolViolation {
        MessageType type = MessageType.ofCode((int) typeAndLength);
        if (type == null) {
            throw new ProtocolViolation("unknown LNet message type " + Integer.toUnsignedString((int) typeAndLength));
        }
        int limit = type.carriesPayload() ? MTU : 0;
        if (Integer.compareUnsigned(payloadLength(), limit) > 0) {
            throw new ProtocolViolation(type + " with a payload of " + Integer.toUnsignedString(payloadLength())
                    + " bytes; the limit is " + limit);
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
        return MessageType.ofCode((int) typeAndLength) + " of " + payloadLength() + " bytes from " + new Nid(source)
                + " to " + new Nid(destination);
    }
}
