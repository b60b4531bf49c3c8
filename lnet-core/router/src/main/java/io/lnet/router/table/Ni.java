package io.lnet.router.table;

import io.lnet.api.Nid;
import io.lnet.api.config.NiTunables;
import io.lnet.api.io.HostInterface;
import org.jspecify.annotations.Nullable;

/** A local NI. It outlives its LND, so health and counters carry on. The control loop sets its state. */
public final class Ni extends NetInterface {
    private static final int PEERS_PER_SHARE = 8;

    private final NiTunables tunables;
    private final NiShare[] shares;
    private final int maxCredits;
    private volatile @Nullable HostInterface device;
    private volatile boolean started;
    private volatile boolean fatal;

    public Ni(Nid nid, NiTunables tunables, int loops) {
        super(nid, loops);
        this.tunables = tunables;
        // Lustre's split: even a small share lets a few peers use all their credits.
        long share = Math.max(tunables.credits() / loops, (long) PEERS_PER_SHARE * tunables.peerCredits());
        int credits = (int) Math.min(tunables.credits(), share);
        maxCredits = (int) Math.min(Integer.MAX_VALUE, (long) credits * loops);
        shares = new NiShare[loops];
        for (int i = 0; i < loops; i++) {
            shares[i] = new NiShare(credits);
        }
    }

    public NiTunables tunables() {
        return tunables;
    }

    public NiShare share(int loop) {
        return shares[loop];
    }

    public boolean isUsable() {
        return started && !fatal;
    }

    public boolean isFatal() {
        return fatal;
    }

    public void update(boolean isStarted, boolean isFatal) {
        // In this order a fatal NI is never usable, even for an instant.
        fatal = isFatal;
        started = isStarted;
    }

    public void device(HostInterface current) {
        device = current;
    }

    public int numaNode() {
        HostInterface current = device;
        return current == null ? -1 : current.numaNode();
    }

    /** Gives 0 if unknown. */
    public int speedMbps() {
        HostInterface current = device;
        return current == null ? 0 : current.speedMbps();
    }

    @Override
    int maxCredits() {
        return maxCredits;
    }
}
