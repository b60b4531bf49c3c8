package io.lnet.testkit.verbs;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;

/** iWARP's frames, laid out from the RFCs and sharing nothing with the provider. */
public final class IwarpFrames {
    public static final String REQUEST_KEY = "MPA ID Req Frame";
    public static final String REPLY_KEY = "MPA ID Rep Frame";
    public static final int MPA_HEADER_BYTES = 20;
    public static final int CRC_FLAG = 0x40;
    public static final int REJECT_FLAG = 0x20;
    public static final int ENHANCED_FLAG = 0x10;
    public static final int LAST_SEND = 0x4143;
    public static final int LAST_WRITE = 0xc140;

    private IwarpFrames() {}

    public static byte[] mpa(String key, int flags, int revision, byte[] privateData) {
        return ByteBuffer.allocate(MPA_HEADER_BYTES + privateData.length)
                .put(key.getBytes(US_ASCII))
                .put((byte) flags)
                .put((byte) revision)
                .putShort((short) privateData.length)
                .put(privateData)
                .array();
    }

    public static byte[] untagged(int control, int stag, int queue, int msn, int offset, byte[] payload) {
        return fpdu(
                control,
                ByteBuffer.allocate(16).putInt(stag).putInt(queue).putInt(msn).putInt(offset),
                payload);
    }

    public static byte[] tagged(int control, int stag, long offset, byte[] payload) {
        return fpdu(control, ByteBuffer.allocate(12).putInt(stag).putLong(offset), payload);
    }

    /** With its length, padding and CRC field. */
    public static int fpduBytes(int segmentBytes) {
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
