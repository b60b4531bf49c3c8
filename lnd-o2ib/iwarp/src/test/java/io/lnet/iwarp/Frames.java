package io.lnet.iwarp;

import static io.lnet.testkit.verbs.IwarpFrames.tagged;
import static io.lnet.testkit.verbs.IwarpFrames.untagged;

import io.lnet.testkit.support.Bytes;
import io.lnet.testkit.verbs.IwarpFrames;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/** Frames written from the RFCs, sharing nothing with the code under test. */
final class Frames {
    static final byte[] NO_DATA = {};

    private Frames() {}

    static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    /** The digits are the flags, the revision, the length and the private data. */
    static byte[] request(String digits) {
        return Bytes.join(IwarpFrames.REQUEST_KEY.getBytes(StandardCharsets.US_ASCII), hex(digits));
    }

    static byte[] reply(String digits) {
        return Bytes.join(IwarpFrames.REPLY_KEY.getBytes(StandardCharsets.US_ASCII), hex(digits));
    }

    static byte[] send(int msn, byte[] payload) {
        return untagged(IwarpFrames.LAST_SEND, 0, 0, msn, 0, payload);
    }

    static byte[] write(int stag, long offset, byte[] payload) {
        return tagged(IwarpFrames.LAST_WRITE, stag, offset, payload);
    }

    /** The Terminate for that FPDU, which it quotes up to the payload. */
    static byte[] terminate(int code, byte[] faulty) {
        byte[] quoted = Arrays.copyOf(faulty, faulty[2] < 0 ? 16 : 20);
        return untagged(
                0x4147,
                0,
                2,
                1,
                0,
                Bytes.join(ByteBuffer.allocate(4).putInt((code << 16) | 0xc000).array(), quoted));
    }

    static byte[] terminate(int code) {
        return untagged(
                0x4147, 0, 2, 1, 0, ByteBuffer.allocate(4).putInt(code << 16).array());
    }

    static byte[] withCrc(byte[] fpdu) {
        CRC32C crc = new CRC32C();
        crc.update(fpdu, 0, fpdu.length - 4);
        return ByteBuffer.wrap(fpdu.clone())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(fpdu.length - 4, (int) crc.getValue())
                .array();
    }
}
