package io.lnet.router.admin;

import io.lnet.api.admin.ForwardingStatus;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.router.discovery.Discovery;
import io.lnet.router.table.Tables;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Before a stop: advertises that routing is off, and lets the traffic leave. Only the control loop may call. */
public final class Farewell {
    private static final Logger LOG = LoggerFactory.getLogger(Farewell.class);
    private static final long PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(50);

    /** Lustre acknowledges a push before it reads it, and then still sends what it had queued. */
    private static final long QUIET_NS = TimeUnit.MILLISECONDS.toNanos(300);

    /** A neighbour that has not answered by now is dead, or takes no pushes. */
    private static final long ANSWER_NS = TimeUnit.SECONDS.toNanos(1);

    /** This may be the only router, and then the nodes that know have no route while it waits. */
    private static final long LIMIT_NS = TimeUnit.SECONDS.toNanos(3);

    private final EventLoop control;
    private final Tables tables;
    private final Discovery discovery;
    private final Drain drain;
    private final Timer timer;
    private final CompletableFuture<Void> over = new CompletableFuture<>();
    private CompletableFuture<Void> saving = CompletableFuture.allOf();
    private long startNs = -1;

    public Farewell(EventLoop control, Tables tables, Discovery discovery, Drain drain) {
        this.control = control;
        this.tables = tables;
        this.discovery = discovery;
        this.drain = drain;
        timer = control.newTimer(this::look);
    }

    /** It also waits for the saving, within the same limit. */
    public CompletableFuture<Void> begin(CompletableFuture<Void> stateSaved) {
        if (startNs < 0) {
            saving = stateSaved;
            startNs = control.nowNs();
            tables.beginStop();
            discovery.localNisChanged();
            look();
        }
        return over;
    }

    private void look() {
        long waitedNs = control.nowNs() - startNs;
        boolean quiet = control.nowNs() - drain.lastForwardedNs() >= QUIET_NS;
        boolean hasLeft = drain.state() == ForwardingStatus.State.OFF
                || (quiet && (waitedNs >= ANSWER_NS || drain.unaware().findAny().isEmpty()));
        if (hasLeft && (saving.isDone() || waitedNs >= LIMIT_NS)) {
            over.complete(null);
        } else if (waitedNs >= LIMIT_NS) {
            LOG.warn(
                    "The router stops with traffic under way, and {} neighbours may not know that routing is off",
                    drain.unaware().count());
            over.complete(null);
        } else {
            timer.scheduleAt(control.nowNs() + PERIOD_NS);
        }
    }
}
