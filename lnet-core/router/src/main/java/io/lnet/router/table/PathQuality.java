package io.lnet.router.table;

import io.lnet.api.io.PathSignals;

/** What is known of the path from one local NI to one peer NI. The peer's loop writes it; others may glance. */
public final class PathQuality {
    public static final int SILENT = 0;
    public static final int LOSSY = HealthScore.FULL / 2;

    /** Stands for a path that has not been measured. */
    public static final PathQuality UNKNOWN = new PathQuality();

    private int health = HealthScore.FULL;
    private int lossPerMille;
    private long unacknowledgedBytes;
    private long roundTripNs;
    private int mtu;

    public int health() {
        return health;
    }

    public int lossPerMille() {
        return lossPerMille;
    }

    public long unacknowledgedBytes() {
        return unacknowledgedBytes;
    }

    public long roundTripNs() {
        return roundTripNs;
    }

    public int mtu() {
        return mtu;
    }

    public void health(int value) {
        health = value;
    }

    /** Signals in which no connection had anything to say leave the round trip and the MTU as they were. */
    public void measured(PathSignals signals, int loss) {
        lossPerMille = loss;
        unacknowledgedBytes = signals.unacknowledgedBytes();
        roundTripNs = signals.roundTripNs() == 0 ? roundTripNs : signals.roundTripNs();
        mtu = signals.mtu() == 0 ? mtu : signals.mtu();
    }
}
