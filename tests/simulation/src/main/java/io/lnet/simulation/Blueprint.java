package io.lnet.simulation;

import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.Origin;
import io.lnet.internal.config.RouteConfig;
import io.lnet.testkit.sim.Dice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The network that a seed picks: a row of zones with one or two nets each, and between each two of them a tier of routers
 * in parallel. End nodes stand in the outer zones, and sometimes in the others.
 */
final class Blueprint {
    /** Whether the run has only disturbances that must lose nothing. */
    final boolean lossless;

    /** Whether it has more nodes, more traffic and the largest payloads. */
    final boolean large;

    /** Whether the RDMA devices follow InfiniBand's rules for handshakes, or iWARP's. */
    final boolean infiniBand;

    /** Whether some router has few buffers, or will have. A neighbour that pauses for long then loses messages. */
    boolean shortOfBuffers;

    final List<NodePlan> nodes = new ArrayList<>();
    final List<List<NetId>> zones = new ArrayList<>();
    private final List<NetId> ipv6Nets = new ArrayList<>();
    private final Dice dice;
    private final Tuning tuning;

    Blueprint(Dice dice) {
        this.dice = dice;
        lossless = dice.oneIn(3);
        large = dice.oneIn(50);
        infiniBand = dice.oneIn(2);
        tuning = new Tuning(dice, lossless);
        int tiers = large ? dice.between(1, 3) : dice.among(0, 1, 1, 1, 1, 1, 2, 2);
        for (int zone = 0; zone <= tiers; zone++) {
            zones.add(dice.oneIn(8) ? List.of(newNet(2 * zone), newNet(2 * zone + 1)) : List.of(newNet(2 * zone)));
        }
        List<NetId> nets = zones.stream().flatMap(List::stream).toList();
        // An o2ib header has no room for an IPv6 NID.
        if (nets.stream().allMatch(net -> net.type() == NetType.TCP) && dice.oneIn(2)) {
            nets.stream().filter(net -> !dice.oneIn(3)).forEach(ipv6Nets::add);
        }
        for (int zone = 0; zone <= tiers; zone++) {
            int ends = zone == 0 || zone == tiers ? someOf(tiers == 0 ? 2 : 1) : dice.among(0, 0, 0, 1);
            for (int i = 0; i < ends; i++) {
                addNode(zone, false);
            }
            for (int i = zone < tiers ? someOf(1) : 0; i > 0; i--) {
                addNode(zone, true);
            }
        }
        nodes.forEach(this::addRoutes);
    }

    NodePlan addEndNode(int zone) {
        NodePlan node = addNode(zone, false);
        addRoutes(node);
        return node;
    }

    /** Where a site has IPv6, its IPv4 links must carry those NIDs too. */
    NiConfig ni(Tuning picker, Nid nid) {
        NiConfig config = picker.ni(nid);
        return ipv6Nets.isEmpty() ? config : config.withLndTunable("large_nids", "1");
    }

    private int someOf(int least) {
        return least + (large ? dice.between(0, 2) : dice.among(0, 0, 1));
    }

    private NetId newNet(int number) {
        return NetId.parse((dice.oneIn(2) ? "tcp" : "o2ib") + (number + 1));
    }

    private NodePlan addNode(int zone, boolean isRouter) {
        String name = (isRouter ? "router" : "end") + (nodes.size() + 1);
        NodePlan node = new NodePlan(name, dice.among(1, 1, 1, 2, 2, 3), zone, isRouter, tuning.settings());
        for (int each = zone; node.isIn(each); each++) {
            for (NetId net : zones.get(each)) {
                for (int i = someOf(1); i > 0; i--) {
                    Nid nid = newNid(net, node);
                    node.rails.add(new Rail(ni(tuning, nid), nid, Duration.ofNanos(dice.between(1000, 100_000))));
                }
            }
        }
        if (isRouter && dice.oneIn(3)) {
            node.settings = node.settings.withBuffers(tuning.scarceBuffers());
            shortOfBuffers = true;
        }
        nodes.add(node);
        return node;
    }

    /** The random part decides who wins a connection race. */
    private Nid newNid(NetId net, NodePlan node) {
        String format = ipv6Nets.contains(net) ? "fd00::%d:%d:%d@%s" : "10.%d.%d.%d@%s";
        return Nid.parse(
                String.format(Locale.ROOT, format, dice.between(0, 3), node.rails.size(), nodes.size() + 1, net));
    }

    private void addRoutes(NodePlan node) {
        for (int far = 0; far < zones.size(); far++) {
            if (!node.isIn(far)) {
                int near = far < node.zone || !node.isRouter ? node.zone : node.zone + 1;
                int tier = far < near ? near - 1 : near;
                for (NodePlan gateway : nodes) {
                    if (gateway.isRouter && gateway.zone == tier) {
                        addRoutes(node, gateway, zones.get(near), zones.get(far));
                    }
                }
            }
        }
    }

    private void addRoutes(NodePlan node, NodePlan gateway, List<NetId> nearNets, List<NetId> farNets) {
        for (NetId near : nearNets) {
            Nid nid = dice.pick(gateway.nids().stream()
                    .filter(each -> each.net().equals(near))
                    .toList());
            for (NetId far : farNets) {
                node.routes.add(
                        new RouteConfig(far, nid, RouteConfig.UNSET_HOPS, dice.oneIn(8) ? 1 : 0, Origin.PROGRAM));
            }
        }
    }
}
