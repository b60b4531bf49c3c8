package io.lnet.internal.config;

/** The most router buffers of each size: tiny (no payload), small (up to 4 KiB) and large (up to 1 MiB). */
public record BufferCounts(int tiny, int small, int large) {
    public static final BufferCounts DEFAULT = new BufferCounts(2048, 16_384, 1024);

    /** The most buffers that a pool may be given. */
    public static final int MAX_COUNT = 1 << 20;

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
