package io.lnet.api.config;

import java.nio.charset.StandardCharsets;

/** The text of a configuration file, and the name by which messages call it. */
public record ConfigSource(String name, String text) {
    private static final char BYTE_ORDER_MARK = 0xFEFF;

    /** Reads UTF-16 if the bytes begin with its byte-order mark, and otherwise UTF-8. The mark is left out. */
    public static ConfigSource decode(String name, byte[] bytes) {
        char first = bytes.length < 2 ? 0 : (char) ((bytes[0] & 0xFF) << Byte.SIZE | (bytes[1] & 0xFF));
        boolean wide = first == BYTE_ORDER_MARK || Character.reverseBytes(first) == BYTE_ORDER_MARK;
        String text = new String(bytes, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
        return new ConfigSource(name, text.indexOf(BYTE_ORDER_MARK) == 0 ? text.substring(1) : text);
    }
}
