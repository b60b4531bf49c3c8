package io.lnet.router.discovery;

import io.lnet.api.Nid;
import io.lnet.api.admin.PingInfo;
import io.lnet.api.io.EventLoop;
import io.lnet.router.health.HealthRules;
import io.lnet.router.table.Peer;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Learns other nodes' NIDs, and keeps multi-rail peers told of this node's. Only the control loop may call. */
public final class Discovery {
    private final EventLoop control;
    private final Tables tables;
    private final Pings pings;
    private final HealthRules health;
    private final PeerMerger merger;
    private final Pushes pushes;
    private final HoldDown holdDown;
    private final List<PeerNi> failed = new ArrayList<>();

    public Discovery(EventLoop control, Tables tables, Pings pings, HealthRules health) {
        this.control = control;
        this.tables = tables;
        this.pings = pings;
        this.health = health;
        this.merger = new PeerMerger(tables, health);
        this.pushes = new Pushes(control, tables, pings, unreached -> failed.addAll(unreached.nis()));
        this.holdDown = new HoldDown(control, tables);
    }

    /** Pings the node and takes in its answer. */
    public void discover(PeerNi target, IntConsumer onErrno) {
        pings.ping(target.nid(), takingIn(target, onErrno));
    }

    /** Like {@link #discover}, but by exactly that NID. */
    void check(PeerNi target, IntConsumer onErrno) {
        pings.probe(target.nid(), null, takingIn(target, onErrno));
    }

    private Pings.Answer takingIn(PeerNi target, IntConsumer onErrno) {
        return (errno, info) -> {
            if (info == null) {
                failed.add(target);
            } else {
                learn(target, info);
            }
            onErrno.accept(errno);
        };
    }

    /** Takes in what the node behind that NID said, and tells it of this node if need be. */
    public void learn(PeerNi source, PingInfo info) {
        if (!info.nis().isEmpty()) {
            pushes.learned(merger.merge(source, info));
        }
    }

    public void pushed(Nid source, @Nullable PingInfo info) {
        PeerNi ni = tables.peers().find(source);
        if (ni == null) {
            return;
        }
        if (info == null) {
            ni.wantDiscovery(true);
        } else if (info.multiRail()
                && info.nis().stream().anyMatch(listed -> listed.nid().equals(source))) {
            learn(ni, info);
        }
    }

    /** Whether the node has acknowledged a push that says so, or has been told in the answer to its own ping. */
    public boolean knowsRoutingIsOff(Peer node) {
        return pushes.hasToldRoutingOff(node) || node.nis().stream().anyMatch(PeerNi::wasAnsweredRoutingOff);
    }

    /** Whether the node has answered, and has acknowledged a push if it takes any. */
    public boolean hasMet(Peer node) {
        return node.nis().stream().anyMatch(ni -> ni.lastAnswer() != null) && !pushes.awaitsFirstPush(node);
    }

    /** These nodes get no push until {@link #releasePushes}. */
    public void holdBackPushes(Predicate<Peer> nodes) {
        pushes.holdBack(nodes);
    }

    public void releasePushes() {
        pushes.holdBack(node -> false);
        tables.peers().peers().forEach(pushes::pushIfBehind);
    }

    public void forget(Peer peer) {
        pushes.forget(peer.primary());
        tables.peers().forget(peer.nis());
    }

    /** Tells every multi-rail peer if this node's NIs have changed. */
    public void localNisChanged() {
        holdDown.review();
        tellPeers();
    }

    /** Lets the next message try a failed discovery again; waiting for the tick keeps a dead peer from being flooded. */
    public void tick() {
        failed.forEach(ni -> ni.wantDiscovery(true));
        failed.clear();
        if (holdDown.review()) {
            tellPeers();
        }
        pushes.tick();
    }

    private void tellPeers() {
        // A rail may have gone down while its net was not local, or before the administrator gave it siblings.
        tables.peers().all().forEach(health::watchIfShunned);
        if (pings.refresh()) {
            if (pings.routing()) {
                tables.peers().all().forEach(ni -> ni.answeredRoutingOff(false));
            }
            // Those heard from last are the likeliest to be alive, and to be relying on this node.
            control.execute(() -> tables.peers().peers().stream()
                    .sorted(Comparator.comparingLong(Peer::heardNs).reversed())
                    .forEach(pushes::pushIfBehind));
        }
    }
}
