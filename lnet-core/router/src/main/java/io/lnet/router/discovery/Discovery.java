package io.lnet.router.discovery;

import io.lnet.api.Nid;
import io.lnet.api.admin.PingInfo;
import io.lnet.api.io.EventLoop;
import io.lnet.router.health.HealthRules;
import io.lnet.router.table.Peer;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Learns other nodes' NIDs, and keeps multi-rail peers told of this node's. Only the control loop may call. */
public final class Discovery {
    private final EventLoop control;
    private final Tables tables;
    private final Pings pings;
    private final HealthRules health;
    private final PeerMerger merger;
    private final Map<Nid, Integer> acknowledgedSequence = new HashMap<>();
    private final Set<Nid> pushing = new HashSet<>();
    private final ArrayDeque<Nid> waitingPushes = new ArrayDeque<>();
    private final List<PeerNi> failed = new ArrayList<>();

    public Discovery(EventLoop control, Tables tables, Pings pings, HealthRules health) {
        this.control = control;
        this.tables = tables;
        this.pings = pings;
        this.health = health;
        this.merger = new PeerMerger(tables, health);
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
            pushIfBehind(merger.merge(source, info));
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

    public void forget(Peer peer) {
        acknowledgedSequence.remove(peer.primary());
        tables.peers().forget(peer.nis());
    }

    /** Tells every multi-rail peer if this node's NIs have changed. */
    public void localNisChanged() {
        // A rail may have gone down while its net was not local, or before the administrator gave it siblings.
        tables.peers().all().forEach(health::watchIfShunned);
        if (pings.refresh()) {
            // Those heard from last are the likeliest to be alive, and to be relying on this node.
            control.execute(() -> tables.peers().peers().stream()
                    .sorted(Comparator.comparingLong(Peer::heardNs).reversed())
                    .forEach(this::pushIfBehind));
        }
    }

    /** Lets the next message try a failed discovery again; waiting for the tick keeps a dead peer from being flooded. */
    public void tick() {
        failed.forEach(ni -> ni.wantDiscovery(true));
        failed.clear();
        if (acknowledgedSequence.size() + waitingPushes.size() > tables.peers().size()) {
            acknowledgedSequence.keySet().removeIf(this::isForgotten);
            waitingPushes.removeIf(primary -> isForgotten(primary) && pushing.remove(primary));
        }
    }

    private boolean isForgotten(Nid nid) {
        return tables.peers().find(nid) == null;
    }

    private void pushIfBehind(Peer peer) {
        if (tables.settings().discovery()
                && peer.isMultiRail()
                && peer.ni(0).lastAnswer() != null
                && peer.nis().stream().anyMatch(PeerNi::isUp)
                && acknowledgedSequence.getOrDefault(peer.primary(), 0) != pings.sequence()
                && pushing.add(peer.primary())) {
            waitingPushes.addLast(peer.primary());
            startPushes();
        }
    }

    private void startPushes() {
        while (!waitingPushes.isEmpty() && pushing.size() - waitingPushes.size() < Pings.MAX_UNASKED) {
            push(waitingPushes.removeFirst());
        }
    }

    private void push(Nid primary) {
        int sequence = pings.sequence();
        pings.push(primary, errno -> {
            pushing.remove(primary);
            PeerNi known = tables.peers().find(primary);
            if (errno == 0) {
                acknowledgedSequence.put(primary, sequence);
            } else if (known != null) {
                failed.addAll(known.peer().nis());
            }
            if (known != null && sequence != pings.sequence()) {
                pushIfBehind(known.peer());
            }
            startPushes();
        });
    }
}
