package io.lnet.router.forward;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The buffers of one pool that are on stalled links. It takes them back a few at a time: from a link with an unusually
 * large backlog, or else from the one that has been silent longest, since that node is the likeliest to be dead. Only the
 * pool's loop may call, except where a method says otherwise.
 */
final class StalledBuffers {
    /** How long to wait for the buffers of dropped messages before more are dropped. A device may be slow to flush. */
    private static final long RETURN_NS = TimeUnit.MILLISECONDS.toNanos(5);

    private final BufferPool pool;
    private final EventLoop loop;
    private final StallTimeout patience;
    private final Timer timer;
    private final AtomicInteger count = new AtomicInteger();
    private final AtomicInteger returning = new AtomicInteger();
    private final Set<Link> links = new LinkedHashSet<>();
    private boolean shedding;
    private long returnedByNs;

    StalledBuffers(BufferPool pool, StallTimeout patience) {
        this.pool = pool;
        this.loop = pool.owner.events();
        this.patience = patience;
        timer = loop.newTimer(pool::serve);
    }

    int count() {
        return count.get();
    }

    /** On the link's loop: a message's buffer now counts as stalled. */
    void add(Transit message, Link link, boolean isItsFirst) {
        count(message, 1);
        if (isItsFirst) {
            loop.execute(() -> {
                links.add(link);
                pool.serve();
            });
        }
        pool.reviewSoon();
    }

    /** On the link's loop: it has moved, or the message has ended. */
    void remove(Transit message, Link link, boolean wasItsLast) {
        count(message, -1);
        if (wasItsLast) {
            loop.execute(() -> links.remove(link));
        }
        pool.reviewSoon();
    }

    /** On the link's loop: a message was dropped, and its buffer is on its way. */
    void expect() {
        returning.incrementAndGet();
    }

    void returned() {
        returning.decrementAndGet();
    }

    /** Has some messages dropped, unless the buffers of the last are still to come. */
    void reclaim(int ordinaryBacklog) {
        if (shedding) {
            return;
        }
        if (returning.get() > 0 && loop.nowNs() < returnedByNs) {
            timer.scheduleAt(returnedByNs);
            return;
        }
        Link loser = nextToLose(ordinaryBacklog);
        if (loser != null) {
            shedding = true;
            loser.loop.events().execute(() -> shed(loser));
        }
    }

    /** On the link's loop. The pool hears of it even if the LND throws. */
    private void shed(Link link) {
        boolean isNewLoss = !link.hasLostMessages();
        try {
            link.shed(pool);
        } finally {
            boolean foundDead = isNewLoss && link.hasLostMessages();
            loop.execute(() -> shedEnded(foundDead));
        }
    }

    private void shedEnded(boolean foundDead) {
        shedding = false;
        returnedByNs = loop.nowNs() + RETURN_NS;
        if (foundDead) {
            patience.shorten(loop.nowNs());
        }
        pool.serve();
    }

    private @Nullable Link nextToLose(int ordinaryBacklog) {
        Link oldest = null;
        Link largest = null;
        int most = ordinaryBacklog;
        long nextChanceNs = Long.MAX_VALUE;
        for (Link link : links) {
            if (link.sparedUntilNs() > loop.nowNs()) {
                nextChanceNs = Math.min(nextChanceNs, link.sparedUntilNs());
                continue;
            }
            if (oldest == null || link.silentSinceNs() < oldest.silentSinceNs()) {
                oldest = link;
            }
            if (link.stalledBuffers(pool) > most && loop.nowNs() - link.silentSinceNs() >= StallTimeout.FULL_NS) {
                most = link.stalledBuffers(pool);
                largest = link;
            }
        }
        if (oldest == null && nextChanceNs != Long.MAX_VALUE) {
            timer.scheduleAt(nextChanceNs);
        }
        return largest != null ? largest : oldest;
    }

    private void count(Transit message, int change) {
        count.addAndGet(change);
        if (message.share != null) {
            message.share.stalled.addAndGet(change);
        }
    }
}
