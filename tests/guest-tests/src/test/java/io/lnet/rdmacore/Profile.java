package io.lnet.rdmacore;

/**
 * What one vendor's driver allows and costs, as read from Linux 6.1 and rdma-core.
 */
enum Profile {
    MLX5(Windows.WORKING, 192, 1, 0),
    HFI1(Windows.NONE, 0, 0, 10),
    IRDMA(Windows.NONE, 101, 1, 0),
    BNXT_RE(Windows.LISTED_ONLY, 96, 1, 0),
    CXGB4(Windows.NONE, 280, 1, 0);

    /** The control segment, and room to bind a window. */
    private static final int MLX5_SEND_OVERHEAD_BYTES = 192;

    enum Windows {
        NONE,
        /** The device's flags name them, and making one fails. */
        LISTED_ONLY,
        WORKING
    }

    final Windows windows;
    final int inlineBytes;

    /** What a registration or its end takes of the firmware, which does one at a time. */
    final int firmwareMs;

    /** What the end of a registration waits, beside any number of others. */
    final int gracePeriodMs;

    Profile(Windows windows, int inlineBytes, int firmwareMs, int gracePeriodMs) {
        this.windows = windows;
        this.inlineBytes = inlineBytes;
        this.firmwareMs = firmwareMs;
        this.gracePeriodMs = gracePeriodMs;
    }

    /** The pinned size of a queue pair's two queues. */
    long queueBytes(int sends, int receives, int ranges, int inline) {
        int entry = align(
                Math.max(16 * ranges, align(4 + inline, 16)) + (this == MLX5 ? MLX5_SEND_OVERHEAD_BYTES : 32), 64);
        return align(rounded(sends * entry) + rounded(receives) * 16, 4096);
    }

    long completionQueueBytes(int entries) {
        return align(rounded(entries + 1) * 64, 4096);
    }

    private int rounded(int size) {
        return this == MLX5 ? Integer.highestOneBit(2 * size - 1) : size;
    }

    private static int align(int bytes, int unit) {
        return Math.ceilDiv(bytes, unit) * unit;
    }
}
