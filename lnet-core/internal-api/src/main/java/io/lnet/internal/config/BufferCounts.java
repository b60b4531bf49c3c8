package io.lnet.internal.config;

import java.util.LinkedHashMap;
import java.util.Map;

/** The most router buffers of each size: tiny (no payload), small (up to 4 KiB) and large (up to 1 MiB). */
public record BufferCounts(int tiny, int small, int large) {
    public static final BufferCounts DEFAULT = new BufferCounts(2048, 16_384, 1024);

    /** The most buffers that a pool may be given. */
    public static final int MAX_COUNT = 1 << 20;

    /** The reverse of {@link #byKey}. As in Lustre, a count that is 0 or absent means the default. */
    public static BufferCounts of(Map<String, Integer> counts) {
        return new BufferCounts(
                count(counts, "tiny", DEFAULT.tiny),
                count(counts, "small", DEFAULT.small),
                count(counts, "large", DEFAULT.large));
    }

    private static int count(Map<String, Integer> counts, String key, int usual) {
        int count = counts.getOrDefault(key, 0);
        return count == 0 ? usual : count;
    }

    /** A new map of them, under their keys in lnet.conf and in Lustre's order. */
    public Map<String, Integer> byKey() {
        Map<String, Integer> counts = new LinkedHashMap<>();
        counts.put("tiny", tiny);
        counts.put("small", small);
        counts.put("large", large);
        return counts;
    }

    /** What the pools take once they are full. */
    public long bytes() {
        return small * 4096L + large * (1L << 20);
    }

    public BufferCounts {
        if (tiny < 1 || small < 1 || large < 1) {
            throw new IllegalArgumentException("every pool needs a buffer");
        }
    }
}
