package io.lnet.router.forward;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.PathSignals;
import io.lnet.api.lnd.Lane;
import io.lnet.router.health.PathVerdict;
import io.lnet.router.table.PathQuality;
import io.lnet.router.table.Peer;
import io.lnet.router.table.RailEvidence;
import java.util.concurrent.TimeUnit;

/** The path of one {@link SendLink}, while messages have another to choose. Only the neighbour's loop may call. */
final class WatchedPath {
    /** TCP tries again 6.2 s into a silence, and then not before 12.6 s, when RPCs begin to time out. */
    private static final long DISCONNECT_AFTER_NS = TimeUnit.SECONDS.toNanos(7);

    final SendLink link;
    final PathVerdict verdict = new PathVerdict();
    final PathQuality quality = new PathQuality();

    private final RailEvidence evidence;
    private long goodNs;
    private long badSinceNs;
    private long silentSinceNs;
    private boolean disconnected;
    private boolean probing;

    WatchedPath(SendLink link) {
        this.link = link;
        evidence = link.ni.share(link.loop.events().index()).evidence();
    }

    /** Asks the LND how the path is doing, and judges it. */
    void sample(Lane lane, PathSignals signals, long nowNs) {
        link.measure(lane, signals);
        boolean wasBad = verdict.isBad();
        if (!isSilent()) {
            silentSinceNs = nowNs;
            disconnected = false;
        }
        boolean isGood = verdict.sample(signals, nowNs);
        quality.measured(signals, verdict.lossPerMille());
        if (isGood) {
            goodNs = nowNs;
        } else if (!wasBad) {
            badSinceNs = nowNs;
        }
        if (isGood || blamesItsNi()) {
            evidence.note(verdict.health(), nowNs);
        }
    }

    /** Whether it has been silent for too long, with messages that might still take another path. */
    boolean isOverdue(long nowNs) {
        return isSilent()
                && !disconnected
                && nowNs - silentSinceNs >= DISCONNECT_AFTER_NS
                && (link.latest != null || quality.unacknowledgedBytes() > 0);
    }

    /** Without such proof the node itself may be away, and would get everything if it returned. */
    boolean peerIsReachedOtherwise() {
        Peer peer = link.neighbour.peer();
        return link.links.hasPathGoodAfter(silentSinceNs) || (peer.size() > 1 && peer.heardNs() > silentSinceNs);
    }

    void disconnect(Lane lane) {
        disconnected = true;
        lane.disconnect(link.neighbour.nid(), "this path is silent, and another works");
    }

    private boolean isSilent() {
        return verdict.health() == PathQuality.SILENT;
    }

    /** Since the path turned bad, its peer has been reached by another NI, and its NI has reached no other peer. */
    private boolean blamesItsNi() {
        return verdict.isBad() && link.links.hasPathGoodAfter(badSinceNs) && !link.ni.wasGoodAfter(badSinceNs);
    }

    boolean wasGoodAfter(long timeNs) {
        return !verdict.isBad() && goodNs > timeNs;
    }

    /** Pings stand in for real messages, which a bad path would delay or lose. One at a time, each is a packet of its own. */
    void probeIfDue(Upcalls upcalls) {
        EventLoop loop = link.loop.events();
        if (probing || !verdict.wantsProbes(loop.nowNs()) || !link.ni.isUsable()) {
            return;
        }
        probing = true;
        upcalls.ping(
                link.ni,
                link.neighbour,
                answer -> loop.execute(() -> {
                    probing = false;
                    verdict.probeEnded(answer != null, loop.nowNs());
                    probeIfDue(upcalls);
                }));
    }
}
