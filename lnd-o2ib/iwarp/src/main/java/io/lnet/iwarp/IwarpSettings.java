package io.lnet.iwarp;

import java.util.List;
import java.util.Map;

/**
 * What this end asks of its connections.
 *
 * @param crc whether to ask for CRC32C; it is also on whenever the peer asks
 * @param mpaRevision the revision to dial with, 1 or 2; both are accepted
 * @param segmentBytes the most payload in one segment that is sent; any size is accepted
 */
public record IwarpSettings(boolean crc, int mpaRevision, int segmentBytes) {
    /** The largest payload that keeps a segment within RFC 5044's 64,768 bytes under either header, with no padding. */
    public static final int MAX_SEGMENT_BYTES = 64_748;

    public static final int MIN_SEGMENT_BYTES = 128;
    public static final IwarpSettings DEFAULTS = new IwarpSettings(false, 2, MAX_SEGMENT_BYTES);

    private static final List<String> KEYS = List.of("crc", "mpa_revision", "segment_bytes");

    public IwarpSettings {
        if (mpaRevision != 1 && mpaRevision != 2) {
            throw new IllegalArgumentException("iWARP setting mpa_revision is " + mpaRevision + "; use 1 or 2");
        }
        if (segmentBytes < MIN_SEGMENT_BYTES || segmentBytes > MAX_SEGMENT_BYTES) {
            throw new IllegalArgumentException("iWARP setting segment_bytes is " + segmentBytes + "; use "
                    + MIN_SEGMENT_BYTES + " to " + MAX_SEGMENT_BYTES);
        }
    }

    /** A missing key keeps its default. Keys with dots are the container's own, unless they are ours misspelt. */
    static IwarpSettings from(Map<String, ?> properties) {
        for (String key : properties.keySet()) {
            boolean isOurs = !key.contains(".") || KEYS.contains(key.replace('.', '_'));
            if (isOurs && !KEYS.contains(key)) {
                throw new IllegalArgumentException(
                        "iWARP setting " + key + " is unknown; use " + String.join(", ", KEYS));
            }
        }
        String crc = text(properties, "crc", DEFAULTS.crc);
        if (!crc.equals("true") && !crc.equals("false")) {
            throw new IllegalArgumentException("iWARP setting crc is '" + crc + "'; use true or false");
        }
        return new IwarpSettings(
                crc.equals("true"),
                number(properties, "mpa_revision", DEFAULTS.mpaRevision),
                number(properties, "segment_bytes", DEFAULTS.segmentBytes));
    }

    private static int number(Map<String, ?> properties, String key, int fallback) {
        String text = text(properties, key, fallback);
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("iWARP setting " + key + " is '" + text + "'; use a whole number", e);
        }
    }

    private static String text(Map<String, ?> properties, String key, Object fallback) {
        Object value = properties.get(key);
        return (value == null ? fallback : value).toString().strip();
    }
}
