package io.lnet.router.forward;

import io.lnet.api.LogLimiter;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks one loop's busy links for progress. It costs nothing while there are none. */
final class LinkWatch {
    /** How often a link that has stalled is checked. The end of a message is noticed at once. */
    static final long STALLED_PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final long PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(25);
    private static final long NEVER = Long.MAX_VALUE;

    private static final Logger LOG = LoggerFactory.getLogger(LinkWatch.class);

    private final LogLimiter log = new LogLimiter();
    private final EventLoop loop;
    private final StallTimeout patience;
    private final Timer timer;
    private final List<Link> links = new ArrayList<>();
    private long wakeNs = NEVER;
    private boolean resting = true;

    LinkWatch(EventLoop loop, StallTimeout patience) {
        this.loop = loop;
        this.patience = patience;
        timer = loop.newTimer(this::check);
    }

    /** The link has work, and has not stalled. */
    void watch(Link link) {
        if (!link.watched) {
            link.watched = true;
            links.add(link);
        }
        if (resting) {
            checkSoon();
        }
    }

    void checkSoon() {
        resting = false;
        wakeBy(loop.nowNs() + Math.min(PERIOD_NS, patience.forSilentNs(loop.nowNs()) / 2));
    }

    void logStall(Link link) {
        if (log.allows(loop.nowNs())) {
            LOG.warn(
                    "Messages {} {} on {} have stopped moving; 'lnetctl doctor' says more{}",
                    link instanceof SendLink ? "to" : "from",
                    link.neighbour.nid(),
                    link.ni.nid(),
                    log.suppressedNote());
        }
    }

    private void wakeBy(long deadlineNs) {
        if (deadlineNs < wakeNs) {
            wakeNs = deadlineNs;
            timer.scheduleAt(deadlineNs);
        }
    }

    private void check() {
        long nowNs = loop.nowNs();
        wakeNs = NEVER;
        resting = true;
        // Set first, so that an LND that throws does not end the checks.
        wakeBy(nowNs + STALLED_PERIOD_NS);
        for (int i = links.size() - 1; i >= 0; i--) {
            Link link = links.get(i);
            link.check(nowNs, patience.forSilentNs(nowNs));
            if (link.isIdle()) {
                link.watched = false;
                links.set(i, links.getLast());
                links.removeLast();
            } else if (!link.isStalled()) {
                watch(link);
            }
        }
        if (links.isEmpty()) {
            wakeNs = NEVER;
            resting = true;
            timer.cancel();
        }
    }
}
