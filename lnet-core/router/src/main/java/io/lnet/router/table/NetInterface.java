package io.lnet.router.table;

import io.lnet.api.Nid;

/** What local and peer NIs share: the signals by which one is chosen. Any loop may read them. */
public abstract sealed class NetInterface permits Ni, PeerNi {
    public static final long UNSET_PRIORITY = 0xFFFF_FFFFL;

    private final Nid nid;
    private final HealthScore health = new HealthScore();
    private volatile long priority = UNSET_PRIORITY;

    NetInterface(Nid nid) {
        this.nid = nid;
    }

    public final Nid nid() {
        return nid;
    }

    /** The value of its net's id. */
    public final int net() {
        return Nid.netOf(nid.value());
    }

    public final HealthScore health() {
        return health;
    }

    public final long priority() {
        return priority;
    }

    public abstract int availableCredits();

    /** The payload of the messages that hold or await one of its send credits. */
    public abstract long queuedBytes();

    public abstract long lastUse(int loop);

    public abstract void markUsed(int loop, long choice);
}
