package io.lnet.testkit.sim;

import java.net.InetAddress;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The way to and from one address, with its faults. */
public final class Link {
    private final boolean loopback;
    private final Set<Link> separated = new HashSet<>();
    private boolean plugged;
    private boolean carrier;
    private boolean blackHoled;
    private long delayNs;
    private long bytesPerSecond;
    private long freeAtNs;
    private int lossPercent;

    public Link(InetAddress address) {
        loopback = address.isLoopbackAddress();
    }

    void plug(boolean hasCarrier) {
        plugged = true;
        carrier = hasCarrier;
    }

    void unplug() {
        plugged = false;
    }

    void blackHole() {
        blackHoled = true;
    }

    void delay(long newDelayNs) {
        delayNs = newDelayNs;
    }

    void throttle(long limit) {
        if (limit < 1) {
            throw new IllegalArgumentException("a throttle must let something through");
        }
        bytesPerSecond = limit;
    }

    void lose(int percent) {
        lossPercent = percent;
    }

    int lossPercent() {
        return lossPercent;
    }

    void separateFrom(Link other) {
        separated.add(other);
    }

    boolean isSeparatedFrom(Link other) {
        return separated.contains(other) || other.separated.contains(this);
    }

    void restore() {
        blackHoled = false;
        delayNs = 0;
        bytesPerSecond = 0;
        freeAtNs = 0;
        lossPercent = 0;
        separated.clear();
    }

    boolean exists() {
        return plugged || loopback;
    }

    boolean isBlackHoled() {
        return blackHoled;
    }

    boolean passes() {
        return !blackHoled && (plugged ? carrier : loopback);
    }

    /** The largest piece to deliver at once, so that a slow link trickles. */
    int segmentBytes() {
        return bytesPerSecond == 0 ? Integer.MAX_VALUE : Math.clamp(bytesPerSecond / 100, 1, 65_536);
    }

    /** Books the link for these bytes, and returns when they come out of it. */
    long cross(long enterNs, int bytes) {
        if (bytesPerSecond == 0 || bytes == 0) {
            return enterNs + delayNs;
        }
        freeAtNs = Math.max(freeAtNs, enterNs) + TimeUnit.SECONDS.toNanos(bytes) / bytesPerSecond;
        return freeAtNs + delayNs;
    }
}
