package io.lnet.router.table;

import io.lnet.api.Nid;
import io.lnet.api.policy.Candidates;
import org.jspecify.annotations.Nullable;

/** What local and peer NIs share: the signals by which one is chosen. Any loop may read them, a little late. */
public abstract sealed class NetInterface permits Ni, PeerNi {
    private final Nid nid;
    private final boolean carriesLargeNids;
    private final HealthScore health = new HealthScore();
    private final @Nullable Usage[] usage;
    private long priority = Candidates.UNSET_PRIORITY;

    NetInterface(Nid nid, int loops) {
        this.nid = nid;
        this.carriesLargeNids = nid.net().carriesLargeNids();
        this.usage = new Usage[loops];
    }

    public final Nid nid() {
        return nid;
    }

    /** The value of its net's id. */
    public final int net() {
        return nid.netValue();
    }

    /** Whether its net can. */
    public final boolean carriesLargeNids() {
        return carriesLargeNids;
    }

    public final HealthScore health() {
        return health;
    }

    public final long priority() {
        return priority;
    }

    final void priority(long value) {
        priority = value;
    }

    /** Only that loop may call. It makes its record at its first use, away from the other loops' cache lines. */
    public final Usage usage(int loop) {
        Usage own = usage[loop];
        if (own == null) {
            own = new Usage();
            usage[loop] = own;
        }
        return own;
    }

    /** Its send credits when it is idle. */
    abstract int maxCredits();

    public final int availableCredits() {
        return maxCredits() - queuedMessages();
    }

    /** Counted from their choice, since a burst takes its credits only later, on the next hop's loop. */
    public final int queuedMessages() {
        int sum = 0;
        for (Usage each : usage) {
            sum += each == null ? 0 : each.messages;
        }
        return sum;
    }

    /** The payload of the {@link #queuedMessages}. */
    public final long queuedBytes() {
        long sum = 0;
        for (Usage each : usage) {
            sum += each == null ? 0 : each.bytes;
        }
        return sum;
    }

    public final long lastUse(int loop) {
        Usage used = usage[loop];
        return used == null ? 0 : used.lastUse;
    }

    public final long[] copyOfNotes(int loop, long term) {
        Usage used = usage[loop];
        return used == null ? new long[Candidates.NOTES] : used.copyOfNotes(term);
    }
}
