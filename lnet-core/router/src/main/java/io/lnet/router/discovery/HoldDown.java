package io.lnet.router.discovery;

import io.lnet.api.io.EventLoop;
import io.lnet.router.table.Ni;
import io.lnet.router.table.Tables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a router's flapping rail out of use until its link has lasted, since each loss costs the messages on it and a push
 * to every node. Only the control loop may call.
 */
final class HoldDown {
    private static final Logger LOG = LoggerFactory.getLogger(HoldDown.class);

    /** A link that fails within this time of its return to use is flapping. */
    private static final long FLAP_WINDOW_NS = TimeUnit.SECONDS.toNanos(60);

    private static final long FIRST_HOLD_NS = TimeUnit.SECONDS.toNanos(10);
    private static final long LONGEST_HOLD_NS = TimeUnit.SECONDS.toNanos(80);

    private final EventLoop control;
    private final Tables tables;
    private final Map<Ni, Link> links = new HashMap<>();

    private enum State {
        IN_USE,
        DOWN,
        HELD
    }

    private static final class Link {
        State state = State.IN_USE;
        long sinceNs;
        boolean hasFailed;
        long holdNs;
    }

    HoldDown(EventLoop control, Tables tables) {
        this.control = control;
        this.tables = tables;
    }

    /** Returns whether a rail has come back into use. */
    boolean review() {
        List<Ni> nis = tables.topology().nis();
        links.keySet().retainAll(nis);
        boolean released = false;
        for (Ni ni : nis) {
            Link link = links.computeIfAbsent(ni, added -> new Link());
            if (ni.isFatal()) {
                failed(ni, link);
            } else if (link.state != State.IN_USE) {
                released |= releaseIfDue(ni, link);
            }
        }
        return released;
    }

    private void failed(Ni ni, Link link) {
        if (link.state == State.IN_USE) {
            boolean flaps = link.hasFailed && control.nowNs() - link.sinceNs < FLAP_WINDOW_NS;
            link.holdNs = flaps ? Math.clamp(2 * link.holdNs, FIRST_HOLD_NS, LONGEST_HOLD_NS) : 0;
            link.hasFailed = true;
            // Set now, so that no loop can choose it between the link's return and the next review.
            ni.holdDown(flaps);
        }
        link.state = State.DOWN;
    }

    private boolean releaseIfDue(Ni ni, Link link) {
        boolean justReturned = link.state == State.DOWN;
        if (justReturned) {
            link.state = State.HELD;
            link.sinceNs = control.nowNs();
        }
        if (control.nowNs() - link.sinceNs < link.holdNs && canBeSpared(ni)) {
            if (justReturned) {
                LOG.warn(
                        "NI {} is flapping, so it stays out of use until its link has been up for {} s",
                        ni.nid(),
                        TimeUnit.NANOSECONDS.toSeconds(link.holdNs));
            }
            return false;
        }
        if (!justReturned) {
            LOG.info("NI {} is back in use", ni.nid());
        }
        link.state = State.IN_USE;
        link.sinceNs = control.nowNs();
        ni.holdDown(false);
        return true;
    }

    private boolean canBeSpared(Ni ni) {
        return tables.settings().routing()
                && tables.topology().nis().stream().anyMatch(other -> WithdrawnRails.standsInFor(other, ni.nid()));
    }
}
