package io.lnet.iwarp;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An MPA request or reply.
 *
 * @param ird the first word of enhanced private data, with its two flags; 0 unless enhanced
 * @param ord the second word, likewise
 */
// Frames are never compared, and the array is never changed.
@SuppressWarnings("ArrayRecordComponent")
record MpaFrame(boolean reply, int flags, int revision, int ird, int ord, byte[] privateData) {
    static final int HEADER_BYTES = 20;
    static final int MAX_BODY_BYTES = 512;
    static final int ENHANCED_BYTES = 4;
    static final int MAX_PRIVATE_DATA_BYTES = MAX_BODY_BYTES - ENHANCED_BYTES;

    static final int MARKERS = 0x80;
    static final int CRC = 0x40;
    static final int REJECT = 0x20;
    static final int ENHANCED = 0x10;

    static final int IRD_PEER_TO_PEER = 0x8000;
    static final int IRD_READY_BY_SEND = 0x4000;
    static final int ORD_READY_BY_WRITE = 0x8000;

    /** The depth's bits in either word. With all of them set, the depth is left to the application. */
    static final int DEPTH_MASK = 0x3fff;

    private static final byte[] REQUEST_KEY = "MPA ID Req Frame".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] REPLY_KEY = "MPA ID Rep Frame".getBytes(StandardCharsets.US_ASCII);

    /** Both RDMA READ depths are 0, and no ready-to-receive message is offered. */
    static MpaFrame request(IwarpSettings settings, byte[] privateData) {
        int flags = (settings.crc() ? CRC : 0) | (settings.mpaRevision() == 2 ? ENHANCED : 0);
        return new MpaFrame(false, flags, settings.mpaRevision(), 0, 0, privateData);
    }

    /** The length of the whole frame that starts with this header. */
    static int frameBytes(byte[] header, boolean reply) throws ErrnoException {
        byte[] key = reply ? REPLY_KEY : REQUEST_KEY;
        if (!Arrays.equals(header, 0, key.length, key, 0, key.length)) {
            throw new ErrnoException("its first bytes are no MPA " + (reply ? "reply" : "request"), Errno.EPROTO);
        }
        int body = Short.toUnsignedInt(ByteBuffer.wrap(header).getShort(HEADER_BYTES - Short.BYTES));
        if (body > MAX_BODY_BYTES) {
            throw new ErrnoException(body + " bytes of MPA private data exceed " + MAX_BODY_BYTES, Errno.EPROTO);
        }
        return HEADER_BYTES + body;
    }

    static MpaFrame decode(byte[] bytes, boolean reply) throws ErrnoException {
        ByteBuffer in = ByteBuffer.wrap(bytes, 0, frameBytes(bytes, reply)).position(REQUEST_KEY.length);
        int flags = Byte.toUnsignedInt(in.get());
        int revision = Byte.toUnsignedInt(in.get());
        in.position(HEADER_BYTES);
        int ird = 0;
        int ord = 0;
        if (isEnhanced(flags, revision)) {
            if (in.remaining() < ENHANCED_BYTES) {
                throw new ErrnoException("an enhanced MPA frame lacks its IRD and ORD", Errno.EPROTO);
            }
            ird = Short.toUnsignedInt(in.getShort());
            ord = Short.toUnsignedInt(in.getShort());
        }
        byte[] privateData = new byte[in.remaining()];
        in.get(privateData);
        return new MpaFrame(reply, flags, revision, ird, ord, privateData);
    }

    byte[] encode() {
        boolean enhanced = isEnhanced(flags, revision);
        int body = privateData.length + (enhanced ? ENHANCED_BYTES : 0);
        ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + body);
        out.put(reply ? REPLY_KEY : REQUEST_KEY)
                .put((byte) flags)
                .put((byte) revision)
                .putShort((short) body);
        if (enhanced) {
            out.putShort((short) ird).putShort((short) ord);
        }
        return out.put(privateData).array();
    }

    boolean has(int flag) {
        return (flags & flag) != 0;
    }

    /** Why no connection can follow this frame, or null if one can. */
    @Nullable
    String unsupported() {
        if (revision != 1 && revision != 2) {
            return "MPA revision " + revision + " is not supported";
        }
        return has(MARKERS) ? "it needs MPA markers, which are not supported" : null;
    }

    /**
     * The reply that accepts this request. A peer-to-peer initiator is told to show that it is ready by an empty WRITE, or
     * by an empty SEND if it offers that but no WRITE. One that can only READ then gives up.
     */
    MpaFrame acceptance(boolean wantCrc, byte[] data) {
        int replyIrd = ird & IRD_PEER_TO_PEER;
        int replyOrd = 0;
        if (replyIrd != 0) {
            if ((ord & ORD_READY_BY_WRITE) == 0 && (ird & IRD_READY_BY_SEND) != 0) {
                replyIrd |= IRD_READY_BY_SEND;
            } else {
                replyOrd = ORD_READY_BY_WRITE;
            }
        }
        return answer(wantCrc || has(CRC) ? CRC : 0, replyIrd | depthAgainst(ord), replyOrd | depthAgainst(ird), data);
    }

    /** No READs, unless the initiator leaves its depth to the applications, which the reply must confirm. */
    private static int depthAgainst(int word) {
        return (word & DEPTH_MASK) == DEPTH_MASK ? DEPTH_MASK : 0;
    }

    MpaFrame rejection(byte[] data) {
        return answer(REJECT, 0, 0, data);
    }

    /** What this reply demands that {@link #request} did not offer, or null. */
    @Nullable
    TerminateCode unmetDemand() {
        int reads = ord & DEPTH_MASK;
        if (reads != 0 && reads != DEPTH_MASK) {
            return TerminateCode.INSUFFICIENT_IRD;
        }
        return (ird & IRD_PEER_TO_PEER) != 0 ? TerminateCode.NO_MATCHING_RTR : null;
    }

    private MpaFrame answer(int replyFlags, int replyIrd, int replyOrd, byte[] data) {
        int enhanced = isEnhanced(flags, revision) ? ENHANCED : 0;
        return new MpaFrame(true, replyFlags | enhanced, Math.clamp(revision, 1, 2), replyIrd, replyOrd, data);
    }

    private static boolean isEnhanced(int flags, int revision) {
        return revision == 2 && (flags & ENHANCED) != 0;
    }
}
