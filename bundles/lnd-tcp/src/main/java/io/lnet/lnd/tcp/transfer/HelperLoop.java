package io.lnet.lnd.tcp.transfer;

import io.lnet.api.io.EventLoop;

/**
 * The loop that may make a connection's large reads and writes, so that one peer can use more than one core. All else stays
 * on the peer's own loop, and so does a payload's last byte: no message ends elsewhere, and a handover need not wait.
 */
record HelperLoop(EventLoop home, EventLoop loop) {
    /** Less costs as much to pass on as to move. */
    private static final int MIN_BYTES = 128 * 1024;

    private static final int BUSY_PERCENT = 50;

    /** Whether to delegate all but the last of that many bytes. Waking it delays them, so it must be a relief. */
    boolean isWorthWaking(int bytes) {
        if (bytes < MIN_BYTES || loop.equals(home)) {
            return false;
        }
        int load = home.busyPercent();
        return load >= BUSY_PERCENT && loop.busyPercent() < load;
    }
}
