package io.lnet.simulation;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.lnd.Handover;
import io.lnet.api.memory.Slab;
import io.lnet.api.memory.SlabObserver;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PeerNiStatus;
import io.lnet.internal.admin.PeerStatus;
import io.lnet.internal.admin.RouteStatus;
import io.lnet.internal.admin.Statistics;
import io.lnet.internal.host.RouterMemory;
import io.lnet.router.discovery.PingCodec;
import io.lnet.testkit.faults.FaultyProvider;
import io.lnet.testkit.invariants.Invariant;
import io.lnet.testkit.invariants.WatchedLnd;
import io.lnet.testkit.node.Leaks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Looks at nodes through their administration, and describes the first thing that is amiss. */
record Audit(World world) {
    private static final int FULL_HEALTH = 1000;
    private static final long PING_SLAB_BYTES = 32L * PingCodec.bytesFor(GlobalKey.MAX_INTERFACES.fallback());

    Optional<String> sickness(Node node) {
        Administration administration = node.router.administration();
        for (NiStatus ni : await(administration.nis())) {
            if (ni.state() != NiStatus.State.UP || ni.health().value() != FULL_HEALTH) {
                return found(node, "NI " + ni.nid() + " is " + ni.state() + " " + ni.reason() + " " + ni.health());
            }
        }
        for (RouteStatus route : await(administration.routes())) {
            if (!route.up()) {
                return found(
                        node,
                        "the route to " + route.config().net() + " by "
                                + route.config().gateway() + " is down");
            }
        }
        for (PeerStatus peer : await(administration.peers())) {
            // A node that was never heard from is not pinged, and a lone NI is tried by its next message.
            boolean heard =
                    peer.nis().stream().anyMatch(ni -> ni.traffic().received().total() > 0);
            for (PeerNiStatus ni : peer.nis()) {
                boolean shunned = !ni.up() && peer.nis().size() > 1;
                if (heard
                        && node.plan.isOn(ni.nid().net())
                        && (shunned || ni.health().value() != FULL_HEALTH)) {
                    return found(node, "peer NI " + ni.nid() + " is " + (ni.up() ? "up" : "down") + ", " + ni.health());
                }
            }
        }
        return Optional.empty();
    }

    Optional<String> held(Node node) {
        List<String> held = new ArrayList<>(await(Leaks.of(node.router.administration())));
        if (!node.devices.isEmpty()) {
            for (NiStatus ni : await(node.router.administration().nis())) {
                if (ni.lndCounters().getOrDefault("transmits", 0L) != 0) {
                    held.add("transmits of " + ni.nid() + ": " + ni.lndCounters());
                }
            }
        }
        return held.isEmpty() ? Optional.empty() : found(node, "it holds " + held);
    }

    /** What the node counted that must not happen without a fault. */
    Optional<String> harm(Node node) {
        Statistics counted = await(node.router.administration().statistics());
        if (counted.drop().count() + counted.resends() + counted.errors() + counted.responseTimeouts() > 0
                || !counted.failures().isEmpty()) {
            return found(
                    node,
                    "drops " + new TreeMap<>(counted.drops()) + ", failures " + new TreeMap<>(counted.failures()) + ", "
                            + counted.resends() + " resends");
        }
        return Optional.empty();
    }

    /** Payload that has neither been delivered nor been counted as dropped by some node. */
    Optional<String> uncounted(List<Node> nodes) {
        long counted = nodes.stream()
                .mapToLong(node ->
                        await(node.router.administration().statistics()).drop().length())
                .sum();
        long missing = world.ledger().undeliveredBytes();
        return missing <= counted
                ? Optional.empty()
                : Optional.of(missing + " bytes were not delivered, and " + counted + " were counted as dropped");
    }

    /** Only a handover shows an o2ib connection's own credits, so this reloads the LND and reads the idle ones. */
    void checkWireCredits(Node node) {
        WatchedLnd old = node.lnds.get(NetType.O2IB);
        if (old != null) {
            old.onLaneHandover(lane -> lane.getList("connections", Handover.class).stream()
                    .filter(connection -> connection.get("state", String.class).equals("ESTABLISHED"))
                    .forEach(connection -> checkWireCredits(node, connection)));
            node.router.bind(node.newLnd(NetType.O2IB));
            await(node.router.unbind(old));
        }
    }

    private void checkWireCredits(Node node, Handover connection) {
        boolean idle = Stream.of("uncredited", "credited", "unreserved", "active")
                        .allMatch(
                                list -> connection.getList(list, Handover.class).isEmpty())
                && LongStream.of(connection.get("receives", Handover.class).get("tokens", long[].class))
                        .allMatch(token -> token < 0);
        int depth = connection.get("queueDepth", Long.class).intValue();
        int granted = connection.get("peerCredits", Long.class).intValue()
                + connection.get("outstanding", Long.class).intValue();
        int inUse = Stream.of("sends", "slots", "keys", "noops")
                .mapToInt(key -> Math.abs(connection.get(key, Long.class).intValue()))
                .sum();
        if (idle && (granted != depth || connection.get("reserved", Long.class).intValue() != depth || inUse != 0)) {
            world.journal()
                    .violated(
                            Invariant.CONSERVED,
                            node + ": an idle o2ib connection to " + connection.get("peer", Nid.class) + " of depth "
                                    + depth
                                    + " grants " + granted + " credits, can reserve "
                                    + connection.get("reserved", Long.class).intValue()
                                    + " receives, and uses " + inUse + " sends, slots and keys");
        }
    }

    /** Of a node that has stopped. It frees the node's memory. */
    Optional<String> remains(Node node) {
        for (FaultyProvider device : node.devices.values()) {
            if (!device.openHandles().isEmpty() || device.doubleReleases() > 0) {
                return found(
                        node,
                        "it left " + device.openHandles() + " open, and released " + device.doubleReleases()
                                + " twice");
            }
        }
        if (node.host.openSockets() + node.host.openListeners() > 0) {
            return found(
                    node,
                    "it left " + node.host.openSockets() + " sockets and " + node.host.openListeners() + " listeners");
        }
        List<Long> slabs = slabsOfLnds(node.host.memory());
        return slabs.isEmpty() ? held(node) : found(node, "its LNDs left slabs of " + slabs + " bytes");
    }

    /** The router keeps its pools and ping buffers until the process ends. */
    private List<Long> slabsOfLnds(RouterMemory memory) {
        List<Slab> pools = new ArrayList<>();
        List<Long> others = new ArrayList<>();
        memory.addObserver(new SlabObserver() {
            @Override
            public void allocated(Slab slab) {
                pools.add(slab);
            }

            @Override
            public void freed(Slab slab) {
                if (!pools.contains(slab) && slab.memory().byteSize() != PING_SLAB_BYTES) {
                    others.add(slab.memory().byteSize());
                }
            }
        });
        memory.freeAll();
        world.network().runUntilIdle();
        return others;
    }

    private <T> T await(CompletableFuture<T> future) {
        return world.network().await(future);
    }

    private static Optional<String> found(Node node, String what) {
        return Optional.of(node + ": " + what);
    }
}
