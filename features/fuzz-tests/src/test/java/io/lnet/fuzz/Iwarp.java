package io.lnet.fuzz;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;

/** iWARP's frames, laid out from the RFCs and sharing nothing with the provider. */
final class Iwarp {
    static final byte[] REQUEST_KEY = "MPA ID Req Frame".getBytes(US_ASCII);
    static final byte[] REPLY_KEY = "MPA ID Rep Frame".getBytes(US_ASCII);
    static final int MPA_HEADER_BYTES = 20;
    static final int CRC_FLAG = 0x40;
    static final int REJECT_FLAG = 0x20;
    static final int ENHANCED_FLAG = 0x10;
    static final int LAST_SEND = 0x4143;
    static final int LAST_WRITE = 0xc140;

    private Iwarp() {}

    static byte[] mpa(byte[] key, int flags, int revision, byte[] privateData) {
        return ByteBuffer.allocate(MPA_HEADER_BYTES + privateData.length)
                .put(key)
                .put((byte) flags)
                .put((byte) revision)
                .putShort((short) privateData.length)
                .put(privateData)
                .array();
    }

    static byte[] untagged(int control, int stag, int queue, int msn, int offset, byte[] payload) {
        return fpdu(
                control,
                ByteBuffer.allocate(16).putInt(stag).putInt(queue).putInt(msn).putInt(offset),
                payload);
    }

    static byte[] tagged(int control, int stag, long offset, byte[] payload) {
        return fpdu(control, ByteBuffer.allocate(12).putInt(stag).putLong(offset), payload);
    }

    /** With its length, padding and CRC field. */
    static int fpduBytes(int segmentBytes) {
        return (2 + segmentBytes + 3) / 4 * 4 + 4;
    }

    private static byte[] fpdu(int control, ByteBuffer fields, byte[] payload) {
        int segment = 2 + fields.capacity() + payload.length;
        return ByteBuffer.allocate(fpduBytes(segment))
                .putShort((short) segment)
                .putShort((short) control)
                .put(fields.flip())
                .put(payload)
                .array();
    }
}
