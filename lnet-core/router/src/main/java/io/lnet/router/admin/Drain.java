package io.lnet.router.admin;

import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.EventLoop;
import io.lnet.internal.admin.ForwardingStatus;
import io.lnet.router.discovery.Discovery;
import io.lnet.router.forward.RouterLoop;
import io.lnet.router.restart.SavedState;
import io.lnet.router.table.Peer;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a node forwarding after routing is turned off, until its peers have stopped relying on it. On the control loop. */
public final class Drain {
    private static final Logger LOG = LoggerFactory.getLogger(Drain.class);

    /** A peer that missed the push learns at its next check, whose answer Lustre allows this long. */
    private static final long CHECK_ALLOWANCE_NS = TimeUnit.SECONDS.toNanos(50);

    private final EventLoop control;
    private final Tables tables;
    private final List<RouterLoop> loops;
    private final Discovery discovery;
    private final SavedState saved;
    private long busyNs;

    public Drain(EventLoop control, Tables tables, List<RouterLoop> loops, Discovery discovery, SavedState saved) {
        this.discovery = discovery;
        this.saved = saved;
        this.control = control;
        this.tables = tables;
        this.loops = loops;
    }

    public CompletableFuture<Void> set(boolean drained) {
        if (drained != tables.isDrained()) {
            tables.drained(drained);
            discovery.localNisChanged();
            if (drained) {
                warnOfDrain();
            } else {
                LOG.info("The drain has ended");
            }
        }
        return saved.saveDrained(drained);
    }

    public void warnOfDrain() {
        LOG.warn("The router is drained: it advertises that routing is off until 'lnetctl set routing 1'");
    }

    public void tick() {
        if (state() != ForwardingStatus.State.DRAINING) {
            busyNs = control.nowNs();
            return;
        }
        busyNs = Math.max(busyNs, lastForwardedNs());
        long quietNs = timeToNoticeNs();
        if (control.nowNs() - busyNs > quietNs) {
            tables.stopForwarding();
            LOG.info(
                    "Routing is off and nothing has come for {} s, so forwarding stops",
                    TimeUnit.NANOSECONDS.toSeconds(quietNs));
        }
    }

    /** Now, if it holds a message of another node. */
    long lastForwardedNs() {
        return loops.stream()
                .mapToLong(loop -> loop.counters().busyForwardingNs(control.nowNs()))
                .max()
                .orElseThrow();
    }

    private long timeToNoticeNs() {
        return tables.settings().nanos(GlobalKey.ALIVE_ROUTER_CHECK_INTERVAL) + CHECK_ALLOWANCE_NS;
    }

    /** A node that relies on this one checks it regularly, so it has been heard from lately. */
    Stream<Peer> unaware() {
        long sinceNs = control.nowNs() - timeToNoticeNs();
        return tables.peers().peers().stream()
                .filter(node -> node.nis().stream().anyMatch(ni -> ni.wasHeardAfter(sinceNs)))
                .filter(node -> !discovery.knowsRoutingIsOff(node));
    }

    /** Any thread may call. */
    CompletableFuture<ForwardingStatus> status() {
        return new EachLoop(loops)
                .read(loop -> loop.counters().inTransit())
                .thenApplyAsync(
                        held -> new ForwardingStatus(
                                state(),
                                held.stream().mapToLong(Long::longValue).sum(),
                                senders(),
                                tables.isDrained(),
                                state() == ForwardingStatus.State.DRAINING
                                        ? unaware().map(Peer::primary).sorted().toList()
                                        : List.of()),
                        control);
    }

    ForwardingStatus.State state() {
        if (tables.advertisesRouting()) {
            return ForwardingStatus.State.ON;
        }
        return tables.settings().routing() ? ForwardingStatus.State.DRAINING : ForwardingStatus.State.OFF;
    }

    private List<ForwardingStatus.Sender> senders() {
        return tables.peers().all().stream()
                .filter(ni -> ni.forwardedMessages() > 0)
                .map(this::sender)
                .sorted(Comparator.comparing(ForwardingStatus.Sender::idle).thenComparing(ForwardingStatus.Sender::nid))
                .toList();
    }

    private ForwardingStatus.Sender sender(PeerNi ni) {
        Duration idle = Duration.ofNanos(Math.max(0, control.nowNs() - ni.lastForwardedNs()));
        return new ForwardingStatus.Sender(ni.nid(), ni.forwardedMessages(), ni.forwardedBytes(), idle);
    }
}
