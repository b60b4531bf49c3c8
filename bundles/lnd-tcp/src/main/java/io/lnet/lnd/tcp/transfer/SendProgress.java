package io.lnet.lnd.tcp.transfer;

import io.lnet.api.io.PathSignals;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.support.DeadlineTimer;
import io.lnet.lnd.tcp.state.LaneContext;

/** Follows how much of what a connection has written the peer's TCP has acknowledged. */
final class SendProgress implements HandedOver {
    private static final int CHECKS_PER_TIMEOUT = 4;

    private final LaneContext context;
    private final DeadlineTimer deadlines;
    private final StreamSocket socket;
    private long writtenBytes;

    /** Whether data may be unsent or unacknowledged. Only then do the next two fields mean anything. */
    private boolean isWatching;

    private long acknowledgedBytes;
    private long lastProgressNs;

    /** What had been written at the last look that found all of it acknowledged. */
    private long settledBytes;

    SendProgress(LaneContext context, DeadlineTimer deadlines, StreamSocket socket) {
        this.context = context;
        this.deadlines = deadlines;
        this.socket = socket;
    }

    /** Before each write. */
    void watch() {
        if (!isWatching) {
            isWatching = true;
            acknowledgedBytes = writtenBytes;
            lastProgressNs = context.nowNs();
            checkLater();
        }
    }

    void wrote(int bytes) {
        writtenBytes += bytes;
    }

    /** Whether the peer's TCP has acknowledged nothing for the timeout, though there is data for it. */
    boolean isStalled(boolean hasUnsent, boolean hasDelegatedWrite) {
        if (!isWatching) {
            return false;
        }
        int unacknowledged = socket.unacknowledgedBytes();
        if (unacknowledged == 0 && !hasUnsent) {
            isWatching = false;
            return false;
        }
        long nowNs = context.nowNs();
        long written = writtenBytes + (hasDelegatedWrite ? Math.max(0, socket.finishWrite()) : 0);
        if (written - unacknowledged > acknowledgedBytes) {
            acknowledgedBytes = written - unacknowledged;
            lastProgressNs = nowNs;
        } else if (nowNs - lastProgressNs >= context.timeoutNs()) {
            return true;
        }
        checkLater();
        return false;
    }

    /** An idle connection has nothing to tell, and is spared the system calls. */
    void addPathSignals(PathSignals signals) {
        if (writtenBytes != settledBytes) {
            long before = signals.unacknowledgedBytes();
            socket.addPathSignals(signals);
            settledBytes = signals.unacknowledgedBytes() == before ? writtenBytes : settledBytes;
        }
    }

    private void checkLater() {
        long timeoutNs = context.timeoutNs();
        deadlines.wakeBy(Math.min(context.nowNs() + timeoutNs / CHECKS_PER_TIMEOUT, lastProgressNs + timeoutNs));
    }

    @Override
    public void declare(HandoverFields fields) {
        writtenBytes = fields.value("writtenBytes", writtenBytes);
        isWatching = fields.value("watchingProgress", isWatching);
        acknowledgedBytes = fields.value("acknowledgedBytes", acknowledgedBytes);
        lastProgressNs = fields.pausedTime("lastProgressNs", lastProgressNs);
    }
}
