package io.lnet.router.forward;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;
import io.lnet.router.table.RateBudget;
import io.lnet.router.table.Tables;
import java.util.ArrayDeque;

/**
 * Counts one loop's forwarded bytes against the limits, and holds back the requests of NIDs that are ahead of their rate. A
 * request is held once it has arrived whole, so nothing waits behind it.
 */
final class RateLimiter {
    /** The portals of requests for an OST's and an MDT's data. Lustre's others carry locks, pings, replies or the data itself. */
    private static final int OST_IO_PORTAL = 6;

    private static final int MDS_IO_PORTAL = 13;
    private static final int LAST_LUSTRE_PORTAL = 33;
    private static final long NEVER = Long.MAX_VALUE;

    private final Tables tables;
    private final EventLoop loop;
    private final Outbound outbound;
    private final Timer timer;
    private final ArrayDeque<Transit> held = new ArrayDeque<>();
    private long wakeNs = NEVER;

    RateLimiter(Tables tables, EventLoop loop, Outbound outbound) {
        this.tables = tables;
        this.loop = loop;
        this.outbound = outbound;
        timer = loop.newTimer(this::releaseDue);
    }

    void forward(Transit message) {
        long dueNs = isRequest(message.header) ? dueNs(message) : 0;
        if (dueNs <= loop.nowNs()) {
            release(message);
        } else {
            held.addLast(message);
            wakeBy(dueNs);
        }
    }

    void releaseAll() {
        while (!held.isEmpty()) {
            release(held.removeFirst());
        }
    }

    private static boolean isRequest(Header header) {
        if (header.type() != MessageType.PUT && header.type() != MessageType.GET) {
            return false;
        }
        int portal = header.portal();
        return portal == OST_IO_PORTAL
                || portal == MDS_IO_PORTAL
                || Integer.compareUnsigned(portal, LAST_LUSTRE_PORTAL) > 0;
    }

    /** Nothing is held with a buffer that others may need. */
    private long dueNs(Transit message) {
        RateBudget budget = tables.budgetOf(message.header.source());
        return budget == null || !message.home.cacheFor(message).hasPlenty()
                ? 0
                : Math.min(budget.paidAtNs(), message.arrivedNs + RateBudget.LONGEST_DELAY_NS);
    }

    private void releaseDue() {
        wakeNs = NEVER;
        for (int left = held.size(); left > 0; left--) {
            forward(held.removeFirst());
        }
    }

    private void wakeBy(long deadlineNs) {
        if (deadlineNs < wakeNs) {
            wakeNs = deadlineNs;
            timer.scheduleAt(deadlineNs);
        }
    }

    /** A GET pays for its REPLY, so that the next one knows. */
    private void release(Transit message) {
        Header header = message.header;
        int bytes = switch (header.type()) {
            case PUT -> header.payloadLength();
            case GET -> (int) Math.min(Integer.toUnsignedLong(header.sinkLength()), Header.MTU);
            case ACK, REPLY -> 0;
        };
        RateBudget ofSource = tables.budgetOf(header.source());
        RateBudget ofDestination = tables.budgetOf(header.destination());
        if (ofSource != null) {
            ofSource.spend(bytes, loop.nowNs());
        }
        if (ofDestination != null && ofDestination != ofSource) {
            ofDestination.spend(bytes, loop.nowNs());
        }
        outbound.dispatch(message);
    }
}
