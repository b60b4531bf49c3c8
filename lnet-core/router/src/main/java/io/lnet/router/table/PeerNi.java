package io.lnet.router.table;

import io.lnet.api.Nid;
import io.lnet.api.NidView;
import io.lnet.api.config.NiTunables;
import io.lnet.internal.admin.PingInfo;
import io.lnet.router.queue.CreditQueue;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One NID of another node. Its credits and counters belong to one loop; its status may be set by any. */
public final class PeerNi extends NetInterface {
    public static final long NEVER = -1;

    /** Skipping most writes of the last-heard time keeps other loops' copies of this record in their caches. */
    private static final long HEARD_RESOLUTION_NS = 100_000_000;

    private final int loop;
    private final CreditQueue sendCredits;
    private final CreditQueue bufferCredits;
    private final TrafficCounter traffic = new TrafficCounter();
    private final AtomicBoolean wantsDiscovery = new AtomicBoolean(true);
    private boolean refused;
    private boolean hasBadPath;
    private boolean sentRpcReplies;
    private int openResponses;
    private long forwardedMessages;
    private long forwardedBytes;
    private long lastForwardedNs;
    private long unansweredMessages;
    private long unansweredSinceNs;
    private volatile Peer peer;
    private volatile boolean up = true;
    private volatile boolean reachable = true;
    private volatile boolean silent;
    private volatile boolean forgotten;
    private volatile boolean gateway;
    private volatile boolean pinged;
    private volatile boolean answeredRoutingOff;
    private volatile long heardNs = NEVER;
    private volatile @Nullable Ni preferredSource;
    private volatile @Nullable Backlog backlog;
    private volatile @Nullable PingInfo lastAnswer;

    PeerNi(Nid nid, NiTunables tunables, int loop, int loops) {
        super(nid, loops);
        this.loop = loop;
        this.sendCredits = new CreditQueue(tunables.peerCredits());
        this.bufferCredits = new CreditQueue(bufferCreditsOf(tunables));
        this.peer = new Peer(false, false, List.of(this));
    }

    private static int bufferCreditsOf(NiTunables tunables) {
        return tunables.peerBufferCredits() > 0 ? tunables.peerBufferCredits() : tunables.peerCredits();
    }

    /** A dead local NI may hold all of its send credits until the LND gives up, so each such NI adds as many again. */
    void resize(NiTunables tunables, int strandedRails) {
        sendCredits.resize(tunables.peerCredits() * (1 + strandedRails));
        bufferCredits.resize(bufferCreditsOf(tunables));
    }

    /** Whether the peer table had no room for it, so that its message is to be dropped. */
    public boolean isRefused() {
        return refused;
    }

    void refuse() {
        refused = true;
    }

    /** Whether a look-up of that NID would still give this record, so that one who has remembered it can spare the look-up. */
    public boolean isRecordOf(NidView other) {
        return nid().is(other) && !refused && !forgotten;
    }

    void forget() {
        forgotten = true;
    }

    /** Whether no message is on its way to or from it. Another loop may see an older state. */
    public boolean isIdle() {
        return queuedMessages() == 0 && bufferCredits.isIdle() && openResponses == 0;
    }

    /** The ACKs and REPLYs to its requests that have not yet been sent. */
    public int openResponses() {
        return openResponses;
    }

    public void addOpenResponses(int count) {
        openResponses += count;
    }

    /** Counts a message that it sent to be forwarded. */
    public void countForwarded(int bytes, boolean isRpcReply, long nowNs) {
        sentRpcReplies |= isRpcReply;
        unansweredMessages = 0;
        forwardedMessages++;
        forwardedBytes += bytes;
        lastForwardedNs = nowNs;
    }

    /** Counts a message that is forwarded to it. */
    public void countUnanswered(long nowNs) {
        if (unansweredMessages++ == 0) {
            unansweredSinceNs = nowNs;
        }
    }

    /** Those forwarded to it since it last sent one to be forwarded. */
    public long unansweredMessages() {
        return unansweredMessages;
    }

    /** When the first of those went. */
    public long unansweredSinceNs() {
        return unansweredSinceNs;
    }

    /** Whether it is a server, or a router before one. Another loop may see that late. */
    public boolean hasSentRpcReplies() {
        return sentRpcReplies;
    }

    public long forwardedMessages() {
        return forwardedMessages;
    }

    public long forwardedBytes() {
        return forwardedBytes;
    }

    public long lastForwardedNs() {
        return lastForwardedNs;
    }

    /** The index of the loop that owns it. */
    public int loop() {
        return loop;
    }

    public CreditQueue sendCredits() {
        return sendCredits;
    }

    public CreditQueue bufferCredits() {
        return bufferCredits;
    }

    /** Null until a message has been under way. */
    public @Nullable Backlog backlog() {
        return backlog;
    }

    public void backlog(Backlog kept) {
        backlog = kept;
    }

    public PathQuality pathFrom(Ni ni) {
        Backlog current = backlog;
        return current == null ? PathQuality.UNKNOWN : current.pathFrom(ni);
    }

    /** If not, every path to it has full health. Another loop may see an older state. */
    public boolean hasBadPath() {
        return hasBadPath;
    }

    /** On its loop: it is no healthier than its best path from that net's NIs. */
    public void pathsChanged(@Nullable LocalNet net) {
        int best = -1;
        int worst = HealthScore.FULL;
        for (int i = 0; net != null && i < net.nis().size(); i++) {
            Ni ni = net.nis().get(i);
            if (ni.nid().isLarge() == nid().isLarge()) {
                best = Math.max(best, ni.isUsable() ? pathFrom(ni).health() : -1);
                worst = Math.min(worst, pathFrom(ni).health());
            }
        }
        hasBadPath = worst < HealthScore.FULL;
        health().cap(best < 0 ? HealthScore.FULL : best);
    }

    public boolean hasStoppedTaking() {
        Backlog current = backlog;
        return current != null && current.hasStoppedTaking();
    }

    public TrafficCounter traffic() {
        return traffic;
    }

    public Peer peer() {
        return peer;
    }

    void joinPeer(Peer node) {
        peer = node;
    }

    public boolean isUp() {
        return up && reachable && !silent;
    }

    /** Whether it is down and its node has other rails, which then get all the traffic. */
    public boolean isShunned() {
        return !isUp() && peer.size() > 1;
    }

    /** Overrules all that is known of it: a message has come from it, or the administrator says so. */
    public void up(boolean isUp) {
        if (isUp() != isUp) {
            up = isUp;
            reachable = true;
            silent = false;
        }
    }

    /** Sets the status that its node lists. That may have come by another rail, so only a change is news of this one. */
    public void listed(boolean isUp) {
        if (isUp && !up) {
            reachable = true;
        }
        up = isUp;
    }

    /** It did not answer a check, so it is down until it is heard from. */
    public void failedCheck() {
        silent = true;
    }

    /** Sets what the LND found. A send that succeeds shows a connection, but not that the node is alive behind it. */
    public void reachable(boolean isReachable) {
        if (reachable != isReachable) {
            reachable = isReachable;
        }
    }

    public void heardAt(long nowNs) {
        up(true);
        if (heardNs == NEVER || nowNs - heardNs > HEARD_RESOLUTION_NS) {
            heardNs = nowNs;
        }
    }

    public boolean wasHeardAfter(long timeNs) {
        long lastNs = heardNs;
        return lastNs != NEVER && lastNs > timeNs;
    }

    /** Whether the last ping that it sent was answered with routing off. Any loop may call. */
    public boolean wasAnsweredRoutingOff() {
        return answeredRoutingOff;
    }

    /** Whether it has ever pinged this node, as one does that has it for a gateway. */
    public boolean hasPinged() {
        return pinged;
    }

    public void answeredPing(boolean routingOff) {
        pinged = true;
        answeredRoutingOff = routingOff;
    }

    public void forgetAnswerOfRoutingOff() {
        answeredRoutingOff = false;
    }

    /** When a message last came from it, or {@link #NEVER}. */
    public long heardNs() {
        return heardNs;
    }

    boolean isGateway() {
        return gateway;
    }

    void gateway(boolean isGateway) {
        gateway = isGateway;
    }

    /** The local NI by which a peer that is not multi-rail knows this node. */
    public @Nullable Ni preferredSource() {
        Ni preferred = preferredSource;
        return preferred == null || preferred.isRetired() ? null : preferred;
    }

    public void preferSource(Ni ni) {
        preferredSource = ni;
    }

    /** What its node last said of itself. Only the control loop may call. */
    public @Nullable PingInfo lastAnswer() {
        return lastAnswer;
    }

    public void answered(PingInfo info) {
        lastAnswer = info;
    }

    /** Returns true, to one caller only, if its node should be discovered now. */
    public boolean claimDiscovery() {
        return wantsDiscovery.get() && wantsDiscovery.compareAndSet(true, false);
    }

    public void wantDiscovery(boolean wanted) {
        wantsDiscovery.set(wanted);
    }

    @Override
    int maxCredits() {
        return sendCredits.max();
    }
}
