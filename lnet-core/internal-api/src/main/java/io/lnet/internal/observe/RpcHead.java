package io.lnet.internal.observe;

import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.stream.IntStream;

/** Reads the head of a Lustre RPC from a stranger's bytes. It is reused, and keeps no reference to them. */
public final class RpcHead {
    /** What a job id takes, in longs. */
    public static final int JOB_WORDS = 4;

    /** Lustre before 2.16 sends no uid. */
    public static final long NO_USER = -1;

    /** Those of the requests to OSTs, MDTs, locks, the MGS and the services for FIDs, and then those of their replies. */
    private static final long PORTALS =
            portals(6, 7, 28, 12, 13, 22, 23, 24, 15, 17, 26, 29, 30, 31, 32, 4, 10, 16, 18, 25);

    private static final int MAGIC = 0x0BD00BD3;
    private static final int FLAVOUR_AT = 4;

    /** The bits above these are notes of the sender's own, which requests to an MGS carry. */
    private static final int FLAVOUR_BITS = 0xFFFFF;

    private static final int MAGIC_AT = 8;
    private static final int LENGTHS_AT = 32;
    private static final int MAX_BUFFERS = 64;
    private static final int TYPE_AT = 8;
    private static final int OPCODE_AT = 16;
    private static final int FLAGS_AT = 56;
    private static final int MATCH_BITS_AT = 120;
    private static final int UID_AT = 144;
    private static final int JOB_AT = 152;
    private static final int REQUEST = 4711;
    private static final int REPLY = 4713;
    private static final int RESENT = 0x2;
    private static final int HAS_UID = 0x200;
    private static final int OST_READ = 3;
    private static final int OST_WRITE = 4;
    private static final int EXTENTS_BUFFER = 3;
    private static final int EXTENT_BYTES = 16;
    private static final int EXTENT_LENGTH_AT = 8;

    /** Lustre's largest RPC. A request that claims more would swamp every sum. */
    private static final long MAX_RPC_BYTES = 64L << 20;

    private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    /** The id's bytes, the first lowest, with zeros after its end. */
    public final long[] job = new long[JOB_WORDS];

    private int buffers;
    private boolean isRequest;
    private int opcode;
    private long user;
    private long ioBytes;
    private int headBytes;
    private long resentMatchBits;

    /** Whether the message should hold a request or a reply. Any other, such as a file's data, may only look like one. */
    public static boolean isExpectedIn(Header header) {
        return isPutTo(PORTALS, header);
    }

    /** A set of portals, as a bit for each. */
    public static long portals(int... numbers) {
        return IntStream.of(numbers).mapToLong(number -> 1L << number).sum();
    }

    public static boolean isPutTo(long portals, Header header) {
        return header.type() == MessageType.PUT
                && Integer.compareUnsigned(header.portal(), Long.SIZE) < 0
                && (portals & (1L << header.portal())) != 0;
    }

    /** Returns false if it is short, encrypted, in the other byte order, or no RPC. */
    public boolean read(MemorySegment memory, long offset, int length) {
        if (length < LENGTHS_AT
                || memory.get(INT, offset + MAGIC_AT) != MAGIC
                || (memory.get(INT, offset + FLAVOUR_AT) & FLAVOUR_BITS) != 0) {
            return false;
        }
        buffers = memory.get(INT, offset);
        if (buffers < 1 || buffers > MAX_BUFFERS || startOf(memory, offset, 0) > length) {
            return false;
        }
        long bodyBytes = lengthOf(memory, offset, 0);
        long body = offset + startOf(memory, offset, 0);
        if (bodyBytes < FLAGS_AT + Integer.BYTES || body + bodyBytes > offset + length) {
            return false;
        }
        int type = memory.get(INT, body + TYPE_AT);
        int flags = memory.get(INT, body + FLAGS_AT);
        isRequest = type == REQUEST;
        opcode = memory.get(INT, body + OPCODE_AT);
        boolean hasJob = bodyBytes >= JOB_AT + JOB_WORDS * Long.BYTES;
        user = hasJob && (flags & HAS_UID) != 0 ? Integer.toUnsignedLong(memory.get(INT, body + UID_AT)) : NO_USER;
        readJob(memory, body + JOB_AT, hasJob);
        resentMatchBits = hasJob && (flags & RESENT) != 0 ? memory.get(LONG, body + MATCH_BITS_AT) : 0;
        boolean movesData = isRequest && (opcode == OST_READ || opcode == OST_WRITE) && (flags & RESENT) == 0;
        ioBytes = movesData ? sumOfExtents(memory, offset, length) : 0;
        headBytes = (int) Math.min(length, startOf(memory, offset, ioBytes > 0 ? EXTENTS_BUFFER + 1 : 1));
        return type >= REQUEST && type <= REPLY && ioBytes >= 0;
    }

    private void readJob(MemorySegment memory, long at, boolean present) {
        boolean goesOn = present;
        for (int i = 0; i < JOB_WORDS; i++) {
            long word = goesOn ? memory.get(LONG, at + (long) i * Long.BYTES) : 0;
            // The lowest bit that is set here lies in the word's first zero byte.
            long zeros = (word - 0x0101010101010101L) & ~word & 0x8080808080808080L;
            job[i] = word & (Long.lowestOneBit(zeros) - 1);
            goesOn = zeros == 0;
        }
    }

    /** Negative if they do not lie within the message, or make no sense. */
    private long sumOfExtents(MemorySegment memory, long offset, int length) {
        if (buffers <= EXTENTS_BUFFER) {
            return -1;
        }
        long start = startOf(memory, offset, EXTENTS_BUFFER);
        long end = start + lengthOf(memory, offset, EXTENTS_BUFFER);
        long sum = 0;
        for (long at = start; end <= length && at + EXTENT_BYTES <= end; at += EXTENT_BYTES) {
            sum += Integer.toUnsignedLong(memory.get(INT, offset + at + EXTENT_LENGTH_AT));
        }
        return end <= length && sum <= MAX_RPC_BYTES ? sum : -1;
    }

    private long startOf(MemorySegment memory, long offset, int buffer) {
        long start = roundUp(LENGTHS_AT + (long) buffers * Integer.BYTES);
        for (int i = 0; i < buffer; i++) {
            start += roundUp(lengthOf(memory, offset, i));
        }
        return start;
    }

    private static long lengthOf(MemorySegment memory, long offset, int buffer) {
        return Integer.toUnsignedLong(memory.get(INT, offset + LENGTHS_AT + (long) buffer * Integer.BYTES));
    }

    private static long roundUp(long bytes) {
        return (bytes + 7) & ~7L;
    }

    public boolean isRequest() {
        return isRequest;
    }

    /** An early reply, which only asks for more time, has no buffer but the first. */
    public boolean isBare() {
        return buffers == 1;
    }

    /** How much of the message comes before any name or data of a file. */
    public int headBytes() {
        return headBytes;
    }

    /** The match bits of its reply. A request that is sent again keeps its own, and names new ones for that. */
    public long replyMatchBits(Header request) {
        return resentMatchBits != 0 ? resentMatchBits : request.matchBits();
    }

    public int opcode() {
        return opcode;
    }

    public long user() {
        return user;
    }

    /** What it asks to write. A resend asks for nothing new, here and below. */
    public long writeBytes() {
        return opcode == OST_WRITE ? ioBytes : 0;
    }

    public long readBytes() {
        return opcode == OST_READ ? ioBytes : 0;
    }
}
