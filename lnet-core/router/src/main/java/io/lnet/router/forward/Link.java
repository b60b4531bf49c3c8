package io.lnet.router.forward;

import io.lnet.api.lnd.Lane;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The messages under way in one direction between one local NI and one neighbour, and whether they move. Once it has
 * stalled, its messages hold no credit that others need, and their buffers may be taken back. Only the neighbour's loop may
 * call.
 */
abstract sealed class Link permits SendLink, ReceiveLink {
    /** How long it stays stalled with no messages, so that the next ones need not find that out again. */
    static final long REMEMBERED_NS = TimeUnit.SECONDS.toNanos(1);

    private static final long LOGGED_AFTER_NS = TimeUnit.SECONDS.toNanos(2);

    final RouterLoop loop;
    final Links links;
    final PeerNi neighbour;
    final Ni ni;
    boolean watched;

    /** The latest message, from which {@link Transit#earlierOnLink} leads to the rest. */
    @Nullable
    Transit latest;

    private final int[] stalledBuffers = new int[BufferSize.values().length];
    private boolean stalled;
    private boolean shedding;
    private boolean lostMessages;

    private boolean hasMark;
    private long mark;
    private long checkedNs;
    private long silentNs;
    private long resumedNs = PeerNi.NEVER;
    private long emptiedNs;
    private volatile long silentSinceNs;
    private volatile long sparedUntilNs;

    Link(RouterLoop loop, Links links, Ni ni) {
        this.loop = loop;
        this.links = links;
        this.neighbour = links.neighbour;
        this.ni = ni;
    }

    /** What the LND says of its progress. */
    abstract long progress(Lane lane);

    /** Gives back what the message holds that others need, since the link has stalled. */
    abstract void releaseCredit(Transit message);

    /** Drops some messages with buffers of that pool that the LND does not have yet. Returns whether there were any. */
    boolean dropQueued(BufferPool pool) {
        return false;
    }

    /** Whether its messages only wait for their turn behind those of another link that moves. */
    boolean waitsItsTurn() {
        return false;
    }

    final boolean isStalled() {
        return stalled;
    }

    final boolean isIdle() {
        return latest == null && !stalled;
    }

    /** Whether it has stalled by the usual measure, however short the patience was. */
    final boolean hasStopped() {
        return stalled && silentNs >= fullPatienceNs();
    }

    final boolean isMoving() {
        return silentNs == 0;
    }

    /** Whether it has lost any since it last moved. */
    final boolean hasLostMessages() {
        return lostMessages;
    }

    /** Meaningful while it is stalled. Any loop may call. */
    final long silentSinceNs() {
        return silentSinceNs;
    }

    /** Until then it has nothing more to give. Any loop may call. */
    final long sparedUntilNs() {
        return sparedUntilNs;
    }

    /** Another loop may call, and may see an older count. */
    final int stalledBuffers(BufferPool pool) {
        return stalledBuffers[indexOf(pool)];
    }

    final void join(Transit message) {
        if (latest == null) {
            hasMark = false;
            if (!stalled) {
                silentNs = 0;
            } else if (isForgiven(loop.events().nowNs())) {
                moved();
            }
        } else {
            latest.laterOnLink = message;
        }
        message.link = this;
        message.earlierOnLink = latest;
        latest = message;
        if (stalled) {
            countStalled(message, true);
            releaseCredit(message);
        } else {
            loop.watch.watch(this);
        }
    }

    /** A message that has crossed shows that the link moves. A failure shows nothing. */
    final void leave(Transit message, boolean crossed) {
        if (stalled) {
            countStalled(message, false);
        }
        if (shedding) {
            lostMessages = true;
            links.lostMessagesNs = loop.events().nowNs();
            message.shed = true;
            if (message.pool != null) {
                message.pool.stalled.expect();
            }
        }
        unlink(message);
        hasMark = false;
        if (crossed) {
            moved();
        } else if (latest == null) {
            emptiedNs = loop.events().nowNs();
        }
    }

    /** Messages have crossed that were never on it. */
    final void showLife() {
        hasMark = false;
        moved();
    }

    /** Called by the watch. */
    void check(long nowNs, long shortPatienceNs) {
        if (latest == null) {
            if (stalled && isForgiven(nowNs)) {
                moved();
            }
        } else if (!stalled || nowNs - checkedNs >= LinkWatch.STALLED_PERIOD_NS) {
            boolean hadStopped = hasStopped();
            long silentBeforeNs = silentNs;
            sample(nowNs);
            if (!stalled && silentNs >= patienceNs(nowNs, shortPatienceNs)) {
                stall(nowNs);
            } else if (hasStopped() && !hadStopped) {
                links.review();
                loop.pools().reviewSoon();
            }
            if (silentNs >= LOGGED_AFTER_NS && silentBeforeNs < LOGGED_AFTER_NS) {
                loop.watch.logStall(this);
            }
        }
    }

    /** Drops messages so that buffers of that pool come free: first those still queued, then those that the LND has. */
    final void shed(BufferPool pool) {
        sample(loop.events().nowNs());
        if (!stalled || stalledBuffers(pool) == 0) {
            return;
        }
        int before = stalledBuffers(pool);
        boolean isFirstLoss = !lostMessages;
        long mayCloseNs = neighbour.peer().isGateway() ? silentSinceNs + StallTimeout.BEFORE_CLOSING_GATEWAY_NS : 0;
        boolean isSpared = loop.events().nowNs() < mayCloseNs;
        shedding = true;
        try {
            Lane lane = lane();
            if (!dropQueued(pool) && lane != null && !isSpared) {
                lane.abandon(neighbour.nid());
            }
        } finally {
            shedding = false;
            if (stalledBuffers(pool) == before && isSpared) {
                sparedUntilNs = mayCloseNs;
            } else if (stalledBuffers(pool) == before) {
                // Its LND cannot let go, so the pool must turn to other links.
                moved();
            }
        }
        if (isFirstLoss && lostMessages) {
            loop.health.lowerPeer(neighbour);
        }
    }

    /** Time in which this loop stood still is not held against the neighbour. */
    private void sample(long nowNs) {
        long elapsedNs = Math.min(nowNs - checkedNs, LinkWatch.STALLED_PERIOD_NS);
        checkedNs = nowNs;
        Lane lane = lane();
        long current = lane == null ? mark + 1 : progress(lane);
        if ((hasMark && current != mark) || waitsItsTurn()) {
            moved();
        } else if (hasMark) {
            silentNs += elapsedNs;
        }
        mark = current;
        hasMark = true;
    }

    private long patienceNs(long nowNs, long shortPatienceNs) {
        long aliveNs = Math.max(resumedNs, links.signOfLifeNs(nowNs));
        boolean showedLife = aliveNs != PeerNi.NEVER && nowNs - aliveNs < StallTimeout.FULL_NS;
        return showedLife || neighbour.peer().isGateway() ? fullPatienceNs() : shortPatienceNs;
    }

    private long fullPatienceNs() {
        return neighbour.peer().isGateway() ? StallTimeout.GATEWAY_NS : StallTimeout.FULL_NS;
    }

    private boolean isForgiven(long nowNs) {
        return nowNs - emptiedNs >= REMEMBERED_NS || neighbour.heardNs() > emptiedNs;
    }

    private void stall(long nowNs) {
        stalled = true;
        silentSinceNs = nowNs - silentNs;
        links.review();
        for (Transit message = latest; message != null; message = message.earlierOnLink) {
            countStalled(message, true);
            releaseCredit(message);
        }
    }

    private void moved() {
        if (silentNs > 0 && latest != null) {
            resumedNs = loop.events().nowNs();
        }
        silentNs = 0;
        if (stalled) {
            stalled = false;
            lostMessages = false;
            for (Transit message = latest; message != null; message = message.earlierOnLink) {
                countStalled(message, false);
            }
            loop.watch.watch(this);
        }
        links.moved();
    }

    private void countStalled(Transit message, boolean isStalled) {
        BufferPool pool = message.pool;
        if (pool == null) {
            return;
        }
        if (isStalled) {
            pool.stalled.add(message, this, stalledBuffers[indexOf(pool)]++ == 0);
        } else {
            pool.stalled.remove(message, this, --stalledBuffers[indexOf(pool)] == 0);
        }
    }

    private void unlink(Transit message) {
        if (message.laterOnLink == null) {
            latest = message.earlierOnLink;
        } else {
            message.laterOnLink.earlierOnLink = message.earlierOnLink;
        }
        if (message.earlierOnLink != null) {
            message.earlierOnLink.laterOnLink = message.laterOnLink;
        }
        message.link = null;
        message.earlierOnLink = null;
        message.laterOnLink = null;
    }

    final @Nullable Lane lane() {
        return ni.share(loop.events().index()).lane();
    }

    @SuppressWarnings("EnumOrdinal") // An EnumMap would box.
    private static int indexOf(BufferPool pool) {
        return pool.size.ordinal();
    }
}
