package io.lnet.events;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import io.lnet.api.io.Timer;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.LndAdministration;
import io.lnet.internal.admin.Management;
import io.lnet.internal.observe.EventHistory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the router for its state every second, and keeps what has changed. */
@Component(service = EventHistory.class, immediate = true)
public final class EventRecorder implements EventHistory {
    private static final Logger LOG = LoggerFactory.getLogger(EventRecorder.class);
    private static final long PERIOD_NS = TimeUnit.SECONDS.toNanos(1);
    private static final long CLOSELY_NS = TimeUnit.SECONDS.toNanos(5);
    private static final long QUIET_PERIOD_NS = TimeUnit.MINUTES.toNanos(1);

    private final EventLoop control;
    private final Administration router;
    private final LndAdministration lnds;
    private final History history;
    private final StateChanges changes;
    private final Timer timer;
    private final Runnable stopWatching;
    private CompletableFuture<Void> round = CompletableFuture.allOf();
    private long comparedDigest;
    private long comparedNs;
    private long closelyUntilNs;

    @Activate
    public EventRecorder(
            @Reference Platform platform,
            @Reference Administration router,
            @Reference Management management,
            @Reference LndAdministration lnds) {
        this.control = platform.control();
        this.router = router;
        this.lnds = lnds;
        history = new History(platform);
        changes = new StateChanges(history);
        timer = control.newTimer(this::look);
        stopWatching = management.watch(changes::config);
        control.execute(() -> {
            watchClosely();
            timer.scheduleAt(control.nowNs() + PERIOD_NS);
        });
    }

    private void look() {
        timer.scheduleAt(control.nowNs() + PERIOD_NS);
        if (round.isDone()) {
            round = router.stateDigest().thenComposeAsync(this::compareIfDue, control);
        }
    }

    /** The answers take memory on every loop, so a quiet router is seldom asked. */
    private CompletableFuture<Void> compareIfDue(long digest) {
        long nowNs = control.nowNs();
        if (digest == comparedDigest && nowNs >= closelyUntilNs && nowNs - comparedNs < QUIET_PERIOD_NS) {
            return CompletableFuture.allOf();
        }
        comparedDigest = digest;
        comparedNs = nowNs;
        return CompletableFuture.allOf(
                lnds.lnds().thenAcceptAsync(changes::lnds, control),
                router.nis().thenAcceptAsync(changes::nis, control),
                router.routes().thenAcceptAsync(changes::routes, control),
                router.routing().thenAcceptAsync(routing -> changes.forwarding(routing.enabled()), control),
                router.selection().policies().thenAcceptAsync(changes::policies, control),
                router.ailingPeers().thenAcceptAsync(changes::ailingPeers, control),
                router.internalErrors().thenAcceptAsync(changes::internalErrors, control),
                router.statistics().thenAcceptAsync(counted -> changes.drops(counted, control.nowNs()), control));
    }

    /** A start or a command may change LNDs and policies, which the digest leaves out. */
    private void watchClosely() {
        closelyUntilNs = control.nowNs() + CLOSELY_NS;
    }

    @Override
    public CompletableFuture<List<Event>> events() {
        return CompletableFuture.supplyAsync(history::all, control);
    }

    /** The log outlasts the history. */
    @Override
    public void noteCommand(String user, String text) {
        LOG.info("User {}: {}", user, text);
        control.execute(() -> {
            history.add(Kind.COMMAND, user, text);
            watchClosely();
        });
    }

    @Deactivate
    public void close() {
        stopWatching.run();
        control.execute(timer::cancel);
    }
}
