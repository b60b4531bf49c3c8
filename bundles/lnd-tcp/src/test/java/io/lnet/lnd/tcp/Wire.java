package io.lnet.lnd.tcp;

import io.lnet.api.Nid;
import io.lnet.testkit.support.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;

/** A peer's bytes, laid out independently of the codecs under test. */
record Wire(Nid nid, ByteOrder order, int version, long incarnation) {
    static final int NONE = -1;
    static final int ANY = 0;
    static final int CONTROL = 1;
    static final int BULK_IN = 2;
    static final int BULK_OUT = 3;

    static Wire of(String nid) {
        return new Wire(Nid.parse(nid), ByteOrder.LITTLE_ENDIAN, 3, 7);
    }

    Wire inVersion(int other) {
        return new Wire(nid, order, other, incarnation);
    }

    Wire bigEndian() {
        return new Wire(nid, ByteOrder.BIG_ENDIAN, version, incarnation);
    }

    Wire restarted() {
        return new Wire(nid, order, version, incarnation + 1);
    }

    String address() {
        return nid.ipAddress().getHostAddress();
    }

    byte[] request(Nid target) {
        if (target.isLarge()) {
            return buffer(28).putInt(0xACCE7100).putInt(2).put(large(target)).array();
        }
        return buffer(16).putInt(0xACCE7100).putInt(1).putLong(target.value()).array();
    }

    private static byte[] large(Nid nid) {
        byte[] address = nid.ipAddress().getAddress();
        return ByteBuffer.allocate(20)
                .putInt((address.length - 4) << 24 | nid.net().value())
                .put(address)
                .array();
    }

    byte[] hello(int type) {
        if (version == 4) {
            return buffer(80)
                    .putInt(0, 0x45726963)
                    .putInt(4, version)
                    .put(8, large(nid))
                    .putInt(48, 12_345)
                    .putLong(56, incarnation)
                    .putInt(72, type)
                    .array();
        }
        return buffer(56)
                .putInt(0, 0x45726963)
                .putInt(4, version)
                .putLong(8, nid.value())
                .putInt(24, 12_345)
                .putLong(32, incarnation)
                .putInt(48, type)
                .array();
    }

    byte[] noop(long cookie0, long cookie1) {
        return buffer(24)
                .putInt(0, 0xC0)
                .putLong(8, cookie0)
                .putLong(16, cookie1)
                .array();
    }

    byte[] put(int length) {
        return put(length, 0, 0);
    }

    byte[] put(int length, long cookie0, long cookie1) {
        int more = version == 4 ? 24 : 0;
        ByteBuffer frame = buffer(96 + more + length)
                .putInt(0, 0xC1)
                .putLong(8, cookie0)
                .putLong(16, cookie1)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(48 + more, 1)
                .putInt(52 + more, length)
                .put(96 + more, Bytes.pattern(length));
        return (version == 4 ? frame.put(44, large(nid)) : frame.putLong(32, nid.value())).array();
    }

    byte[] checksummed(byte[] frame) {
        CRC32 crc = new CRC32();
        crc.update(with(frame, 4, 0));
        return with(frame, 4, ~(int) crc.getValue());
    }

    /** A copy with one 32-bit field replaced. */
    byte[] with(byte[] bytes, int offset, int value) {
        return ByteBuffer.wrap(bytes.clone()).order(order).putInt(offset, value).array();
    }

    static ByteBuffer whole(byte[] bytes) {
        return ByteBuffer.allocate(bytes.length).put(bytes);
    }

    static ByteBuffer fields(byte[] ours) {
        return ByteBuffer.wrap(ours).order(ByteOrder.LITTLE_ENDIAN);
    }

    private ByteBuffer buffer(int length) {
        return ByteBuffer.allocate(length).order(order);
    }
}
