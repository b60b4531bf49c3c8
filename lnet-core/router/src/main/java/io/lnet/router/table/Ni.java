package io.lnet.router.table;

import io.lnet.api.Nid;
import io.lnet.api.config.NiTunables;
import io.lnet.api.io.HostInterface;
import org.jspecify.annotations.Nullable;

/** A local NI. It outlives its LND, so health and counters carry on. The control loop sets its state. */
public final class Ni extends NetInterface {
    private static final int PEERS_PER_SHARE = 8;

    private final NiShare[] shares;
    private volatile NiTunables tunables;
    private volatile boolean retired;
    private volatile @Nullable HostInterface device;
    private boolean started;
    private volatile boolean usable;
    private volatile boolean fatal;
    private volatile boolean heldDown;

    // Signals for policies, at which the loops only glance.
    private int numaNode = -1;
    private int maxCredits;

    public Ni(Nid nid, NiTunables tunables, int loops) {
        super(nid, loops);
        this.tunables = tunables;
        shares = new NiShare[loops];
        for (int i = 0; i < loops; i++) {
            shares[i] = new NiShare(creditsPerShare(tunables, loops));
        }
        retune(tunables);
    }

    /** Lustre's split: even a small share lets a few peers use all their credits. */
    private static int creditsPerShare(NiTunables tunables, int loops) {
        long share = Math.max(tunables.credits() / loops, (long) PEERS_PER_SHARE * tunables.peerCredits());
        return (int) Math.min(tunables.credits(), share);
    }

    /** Each loop then {@linkplain #resize resizes} its share. */
    public void retune(NiTunables changed) {
        tunables = changed;
        maxCredits = (int) Math.min(Integer.MAX_VALUE, (long) creditsPerShare(changed, shares.length) * shares.length);
    }

    public void resize(int loop) {
        shares[loop].credits().resize(creditsPerShare(tunables, shares.length));
    }

    /** It was deleted, or its address has changed, so it will never be used again. */
    public void retire() {
        retired = true;
    }

    public boolean isRetired() {
        return retired;
    }

    public NiTunables tunables() {
        return tunables;
    }

    public NiShare share(int loop) {
        return shares[loop];
    }

    /** Whether any of its paths has been seen to work since that time. */
    public boolean wasGoodAfter(long timeNs) {
        for (NiShare share : shares) {
            if (share.evidence().wasGoodAfter(timeNs)) {
                return true;
            }
        }
        return false;
    }

    /** On the control loop: caps its health if its paths are bad. One that works is enough to clear it. */
    public void judgeByPaths(long nowNs) {
        int best = -1;
        for (NiShare share : shares) {
            best = Math.max(best, share.evidence().bestHealth(nowNs));
        }
        health().cap(best < 0 ? HealthScore.FULL : best);
    }

    public boolean isUsable() {
        return usable;
    }

    /** Keeps it out of use although its link is up. */
    public void holdDown(boolean isHeld) {
        heldDown = isHeld;
        usable = started && !fatal && !isHeld;
    }

    public boolean isHeldDown() {
        return heldDown;
    }

    public boolean isFatal() {
        return fatal;
    }

    public void update(boolean isStarted, boolean isFatal) {
        // In this order a fatal NI is never usable, even for an instant.
        usable &= !isFatal;
        fatal = isFatal;
        started = isStarted;
        usable = isStarted && !isFatal && !heldDown;
    }

    public void device(HostInterface current) {
        device = current;
        numaNode = current.numaNode();
    }

    public int numaNode() {
        return numaNode;
    }

    /** The payload of the sends that are past their peer credit. */
    public long enteredBytes() {
        long sum = 0;
        for (NiShare share : shares) {
            sum += share.enteredBytes;
        }
        return sum;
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
