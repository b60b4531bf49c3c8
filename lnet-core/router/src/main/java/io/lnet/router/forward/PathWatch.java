package io.lnet.router.forward;

import io.lnet.api.LogLimiter;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.PathSignals;
import io.lnet.api.io.Timer;
import io.lnet.api.lnd.Lane;
import io.lnet.router.table.HealthScore;
import io.lnet.router.table.LocalNet;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PathQuality;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Samples the paths of one loop that are in use or in doubt, and moves traffic off those that turn bad. */
final class PathWatch {
    private static final Logger LOG = LoggerFactory.getLogger(PathWatch.class);
    private static final long PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(200);

    /** Each sample may take a few system calls, so with many paths the loop turns to its sockets in between. */
    private static final int SAMPLES_AT_A_TIME = 256;

    private static final long PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(10);

    /** Three of a Lustre node's gateway checks. After that it is the node that has gone, and not the path. */
    private static final long GONE_NS = TimeUnit.MINUTES.toNanos(3);

    private static final long TRIAL_GAP_NS = TimeUnit.SECONDS.toNanos(1);

    /** With so many paths in doubt, their own probes will show when an NI is good again. */
    private static final int ENOUGH_IN_DOUBT = 16;

    private final EventLoop loop;
    private final Tables tables;
    private final Upcalls upcalls;
    private final Timer timer;
    private final PathSignals signals = new PathSignals();
    private final LogLimiter log = new LogLimiter();

    /** In the order in which they are due. */
    private final ArrayDeque<SendLink> watched = new ArrayDeque<>();

    private int inDoubt;
    private long nextTrialNs;

    PathWatch(EventLoop loop, Tables tables, Upcalls upcalls) {
        this.loop = loop;
        this.tables = tables;
        this.upcalls = upcalls;
        timer = loop.newTimer(this::sampleDue);
    }

    /** A message is going to the link's LND. */
    void used(SendLink link) {
        link.lastUsedNs = loop.nowNs();
        if (!link.pathWatched) {
            link.hasOtherPath = isWorthWatching(link);
        }
        watch(link);
    }

    private void watch(SendLink link) {
        if (!link.pathWatched) {
            link.pathWatched = true;
            link.sampleDueNs = loop.nowNs() + PERIOD_NS;
            if (watched.isEmpty()) {
                timer.scheduleAt(link.sampleDueNs);
            }
            watched.addLast(link);
        }
    }

    private void sampleDue() {
        long nowNs = loop.nowNs();
        try {
            for (int i = 0;
                    i < SAMPLES_AT_A_TIME && !watched.isEmpty() && watched.getFirst().sampleDueNs <= nowNs;
                    i++) {
                SendLink link = watched.removeFirst();
                link.pathWatched = false;
                if (sample(link, nowNs)) {
                    watch(link);
                }
            }
        } finally {
            if (!watched.isEmpty()) {
                timer.scheduleAt(Math.max(watched.getFirst().sampleDueNs, nowNs + PAUSE_NS));
            }
        }
    }

    /** Returns whether it needs another sample. */
    private boolean sample(SendLink link, long nowNs) {
        WatchedPath known = link.knownPath();
        link.hasOtherPath = isWorthWatching(link);
        if (!link.hasOtherPath || (known != null && known.verdict.isInDoubt() && hasGone(link, nowNs))) {
            if (known != null) {
                inDoubt -= known.verdict.isInDoubt() ? 1 : 0;
                known.verdict.forget();
                publish(known);
            }
            return false;
        }
        WatchedPath path = link.path();
        Lane lane = link.lane();
        if (lane != null) {
            boolean wasInDoubt = path.verdict.isInDoubt();
            path.sample(lane, signals, nowNs);
            inDoubt += Boolean.compare(path.verdict.isInDoubt(), wasInDoubt);
            publish(path);
            path.probeIfDue(upcalls);
            if (path.wasGoodAfter(nowNs - 1)) {
                tryOtherNis(link, nowNs, true);
            } else if (path.isOverdue(nowNs) && path.peerIsReachedOtherwise()) {
                path.disconnect(lane);
            } else if (path.isOverdue(nowNs)) {
                tryOtherNis(link, nowNs, false);
            }
        }
        return path.verdict.isInDoubt()
                || nowNs - link.lastUsedNs <= PERIOD_NS
                || link.latest != null
                || path.quality.unacknowledgedBytes() > 0
                || path.quality.lossPerMille() > 0;
    }

    /** Where messages have no choice, a verdict would change nothing. */
    private boolean isWorthWatching(SendLink link) {
        LocalNet net = tables.topology().net(link.ni.net());
        return net != null
                && !link.ni.isRetired()
                && tables.settings().healthStep() > 0
                && (net.nis().size() > 1
                        || link.neighbour.peer().size() > 1
                        || tables.topology().hasOtherGatewayThan(link.neighbour));
    }

    private boolean hasGone(SendLink link, long nowNs) {
        PeerNi neighbour = link.neighbour;
        return tables.peers().find(neighbour.nid()) != neighbour
                || nowNs - Math.max(neighbour.peer().heardNs(), link.lastUsedNs) > GONE_NS;
    }

    /**
     * Probes paths to the link's neighbour that no traffic will test: from NIs that are avoided, which may work with this
     * peer, or from those that are not, which may show that the peer is there.
     */
    private void tryOtherNis(SendLink known, long nowNs, boolean avoided) {
        LocalNet net = tables.topology().net(known.ni.net());
        for (int i = 0; net != null && i < net.nis().size() && nowNs >= nextTrialNs && inDoubt < ENOUGH_IN_DOUBT; i++) {
            Ni ni = net.nis().get(i);
            if (ni.health().isCapped() == avoided
                    && ni.isUsable()
                    && ni.nid().isLarge() == known.ni.nid().isLarge()) {
                SendLink link = known.links.sendingBy(ni);
                if (!link.path().verdict.isInDoubt()) {
                    link.path().verdict.startTrial();
                    inDoubt++;
                    nextTrialNs = nowNs + TRIAL_GAP_NS;
                    used(link);
                }
            }
        }
    }

    private void publish(WatchedPath path) {
        int before = path.quality.health();
        int now = path.verdict.health();
        if (now == before) {
            return;
        }
        SendLink link = path.link;
        path.quality.health(now);
        link.neighbour.pathsChanged(tables.topology().net(link.ni.net()));
        if (now < before) {
            link.leaveBadPath();
        }
        if ((now < before || now == HealthScore.FULL) && log.allows(loop.nowNs())) {
            LOG.info(
                    "The path from {} to {} {}{}",
                    link.ni.nid(),
                    link.neighbour.nid(),
                    describe(path),
                    log.suppressedNote());
        }
    }

    private static String describe(WatchedPath path) {
        return switch (path.quality.health()) {
            case PathQuality.SILENT -> "is silent, and is avoided where there is a better one";
            case PathQuality.LOSSY ->
                "loses " + path.quality.lossPerMille() / 10
                        + "% of its packets, and is avoided where there is a better one";
            default -> "is in use again";
        };
    }
}
