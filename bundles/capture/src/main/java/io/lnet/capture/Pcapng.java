package io.lnet.capture;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** The blocks of a pcapng file with one interface, which carries raw IP. */
final class Pcapng {
    private static final int SECTION_HEADER = 0x0A0D0D0A;
    private static final int BYTE_ORDER_MAGIC = 0x1A2B3C4D;
    private static final int INTERFACE_DESCRIPTION = 1;
    private static final int INTERFACE_STATISTICS = 5;
    private static final int ENHANCED_PACKET = 6;
    private static final short RAW_IP = 101;
    private static final short COMMENT = 1;
    private static final short DROPPED = 5;
    private static final short TIME_RESOLUTION = 9;
    private static final byte NANOSECONDS = 9;

    /** More than any block's fixed fields and padding. */
    private static final int FIXED_BYTES = 64;

    private Pcapng() {}

    static byte[] header() {
        byte[] section = end(begin(SECTION_HEADER, 0)
                .putInt(BYTE_ORDER_MAGIC)
                .putShort((short) 1)
                .putShort((short) 0)
                .putLong(-1));
        ByteBuffer device = begin(INTERFACE_DESCRIPTION, 0)
                .putShort(RAW_IP)
                .putShort((short) 0)
                .putInt(0);
        byte[] description = end(withOption(device, TIME_RESOLUTION, new byte[] {NANOSECONDS}));
        return ByteBuffer.allocate(section.length + description.length)
                .put(section)
                .put(description)
                .array();
    }

    static byte[] packet(long timeNs, byte[] kept, int wholeBytes, String comment) {
        byte[] text = comment.getBytes(StandardCharsets.UTF_8);
        ByteBuffer out =
                begin(ENHANCED_PACKET, kept.length + text.length).putInt(0).putLong(timeNs);
        return end(withOption(pad(out.putInt(kept.length).putInt(wholeBytes).put(kept)), COMMENT, text));
    }

    static byte[] statistics(long timeNs, long dropped) {
        ByteBuffer out = begin(INTERFACE_STATISTICS, 0).putInt(0).putLong(timeNs);
        return end(withOption(
                out, DROPPED, ByteBuffer.allocate(Long.BYTES).putLong(dropped).array()));
    }

    private static ByteBuffer begin(int type, int variableBytes) {
        return ByteBuffer.allocate(FIXED_BYTES + variableBytes).putInt(type).putInt(0);
    }

    /** Appends a block's only option, and the end of its options. */
    private static ByteBuffer withOption(ByteBuffer out, short code, byte[] value) {
        return pad(out.putShort(code).putShort((short) value.length).put(value)).putInt(0);
    }

    private static ByteBuffer pad(ByteBuffer out) {
        return out.position((out.position() + 3) & ~3);
    }

    private static byte[] end(ByteBuffer out) {
        int length = out.position() + Integer.BYTES;
        byte[] block = new byte[length];
        out.putInt(Integer.BYTES, length).putInt(length).get(0, block);
        return block;
    }
}
