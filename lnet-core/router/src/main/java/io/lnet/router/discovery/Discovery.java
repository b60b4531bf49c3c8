package io.lnet.router.discovery;

import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.internal.admin.PingInfo;
import io.lnet.router.health.HealthRules;
import io.lnet.router.table.Peer;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    private final CheckRequests checkRequests;
    private final HoldDown holdDown;
    private final List<PeerNi> failed = new ArrayList<>();

    /** The gateways that are being pinged at their own request, and whether they have asked again since. */
    private final Map<PeerNi, Boolean> rechecked = new HashMap<>();

    public Discovery(EventLoop control, Tables tables, Pings pings, HealthRules health) {
        this.control = control;
        this.tables = tables;
        this.pings = pings;
        this.health = health;
        this.merger = new PeerMerger(tables, health);
        this.pushes = new Pushes(control, tables, pings, unreached -> failed.addAll(unreached.nis()));
        this.checkRequests = new CheckRequests(tables, pings);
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
        if (info == null && ni.peer().isGateway()) {
            recheck(ni);
        } else if (info == null) {
            ni.wantDiscovery(true);
        } else if (info.multiRail()
                && info.nis().stream().anyMatch(listed -> listed.nid().equals(source))) {
            learn(ni, info);
        }
    }

    private void recheck(PeerNi gateway) {
        if (rechecked.put(gateway, rechecked.containsKey(gateway)) == null) {
            check(gateway, errno -> {
                if (Boolean.TRUE.equals(rechecked.remove(gateway))) {
                    recheck(gateway);
                }
            });
        }
    }

    /** Lets a node that knew this one before a restart know that it is back. */
    public void greet(PeerNi neighbour, Runnable then) {
        discover(neighbour, errno -> {
            if (errno == 0 && !pushes.believesPushes(neighbour.peer())) {
                checkRequests.sendTo(neighbour.peer());
            }
            then.run();
        });
    }

    /** Whether the node has acknowledged a push that says so, or has been told in the answer to its own ping. */
    public boolean knowsRoutingIsOff(Peer node) {
        return pushes.hasToldRoutingOff(node) || node.nis().stream().anyMatch(PeerNi::wasAnsweredRoutingOff);
    }

    /** Whether the node has acknowledged a push, or has pinged this one if it believes none. */
    public boolean hasMet(Peer node) {
        return pushes.believesPushes(node) ? pushes.hasAcknowledgedAny(node) : hasPinged(node);
    }

    /** These nodes are told nothing while the predicate holds. {@link #tell} catches up. */
    public void holdBackPushes(Predicate<Peer> nodes) {
        pushes.holdBack(nodes);
    }

    /** Brings the node up to date with this one's NIs, and with whether it routes. */
    public void tell(Peer node) {
        pushes.pushIfBehind(node);
        if (tables.settings().routing()
                && hasPinged(node)
                && !pushes.believesPushes(node)
                && !pushes.isHeldBack(node)) {
            checkRequests.sendTo(node);
        }
    }

    private static boolean hasPinged(Peer node) {
        return node.nis().stream().anyMatch(PeerNi::hasPinged);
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
                tables.peers().all().forEach(PeerNi::forgetAnswerOfRoutingOff);
            }
            // Those heard from last are the likeliest to be alive, and to be relying on this node.
            control.execute(() -> tables.peers().peers().stream()
                    .sorted(Comparator.comparingLong(Peer::heardNs).reversed())
                    .forEach(this::tell));
        }
    }
}
