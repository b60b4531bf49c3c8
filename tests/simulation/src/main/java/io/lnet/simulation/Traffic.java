package io.lnet.simulation;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.testkit.invariants.Ledger;
import io.lnet.testkit.sim.Dice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/** Who talks to whom, and the bursts in which they do. */
final class Traffic {
    private static final long MOST_SPACING_NS = 300_000;
    private static final int SMALLEST_SPLICED = 128 * 1024;

    /** Either side of what changes a message's way: no payload, the bulk connection, IMMEDIATE, and a small buffer. */
    private static final int[] BOUNDARIES = {0, 1, 927, 928, 3976, 3977, 4096, 4097};

    private static final int[] LARGE_BOUNDARIES = {64_748, 64_749, 65_536, Header.MTU - 1, Header.MTU};
    private static final List<Ledger.Kind> KINDS = List.of(Ledger.Kind.values());

    /** Two nodes, each with the NIDs by which the other may name it. */
    private record Conversation(NodePlan one, List<Nid> nidsOfOne, NodePlan other, List<Nid> nidsOfOther) {
        Conversation reversed() {
            return new Conversation(other, nidsOfOther, one, nidsOfOne);
        }
    }

    private final World world;
    private final Site site;
    private final Dice dice;
    private final List<Conversation> conversations = new ArrayList<>();

    Traffic(World world, Site site, Dice dice) {
        this.world = world;
        this.site = site;
        this.dice = dice;
        List<NodePlan> all = world.blueprint().nodes;
        List<NodePlan> ends = all.stream().filter(node -> !node.isRouter).toList();
        add(ends.getFirst(), ends.getLast());
        for (int i = world.blueprint().large ? 8 : dice.between(0, 2); i > 0; i--) {
            NodePlan end = dice.pick(ends);
            add(
                    end,
                    dice.pick(all.stream()
                            .filter(node -> !node.equals(end) && (!node.isRouter || node.isIn(end.zone)))
                            .toList()));
        }
    }

    /** A router is named by its NIDs on the near side, as LNet requires. */
    private void add(NodePlan end, NodePlan other) {
        List<NetId> near = world.blueprint().zones.get(end.zone);
        List<Nid> nids = other.nids().stream()
                .filter(nid -> !other.isRouter || near.contains(nid.net()))
                .toList();
        conversations.add(new Conversation(end, end.nids(), other, nids));
    }

    /** Both ends of a conversation often start at once, so that their connections race. */
    void planBurst(long atNs) {
        for (int i = world.blueprint().large ? 4 : dice.between(1, 2); i > 0; i--) {
            Conversation conversation = dice.pick(conversations);
            int ways = dice.between(0, 2);
            if (ways != 0) {
                planFlow(atNs, conversation);
            }
            if (ways != 1) {
                planFlow(atNs, conversation.reversed());
            }
        }
    }

    private void planFlow(long atNs, Conversation conversation) {
        long spacingNs = dice.oneIn(2) ? 0 : dice.anyScale(MOST_SPACING_NS);
        int count = dice.oneIn(8) ? dice.between(10, 30) : dice.between(1, 5);
        for (int i = 0; i < count; i++) {
            plan(atNs + i * spacingNs, conversation, this::length);
        }
    }

    /** Two payloads across the whole network that are just large enough to be spliced. */
    void planBulk(long atNs) {
        for (int i = 0; i < 2; i++) {
            plan(atNs, conversations.getFirst(), () -> SMALLEST_SPLICED + dice.between(0, 5000));
        }
    }

    private void plan(long atNs, Conversation conversation, IntSupplier lengths) {
        Ledger.Kind kind = dice.pick(KINDS);
        Nid to = dice.pick(conversation.nidsOfOther());
        int length = lengths.getAsInt();
        world.agenda().after(atNs, () -> {
            Node from = site.node(conversation.one());
            if (from.isRunning()) {
                from.party.send(kind, to, length);
            }
        });
    }

    private int length() {
        if (world.blueprint().large && dice.oneIn(8)) {
            return dice.oneIn(2) ? dice.among(LARGE_BOUNDARIES) : dice.between(0, 300_000);
        }
        return dice.oneIn(2) ? dice.among(BOUNDARIES) : dice.between(0, dice.oneIn(2) ? 200 : 8000);
    }

    /** Sends a PUT each way and a GET, in every conversation. */
    void probe() {
        for (Conversation conversation : conversations) {
            Ledger.Party one = site.node(conversation.one()).party;
            one.send(Ledger.Kind.PUT, dice.pick(conversation.nidsOfOther()), 100);
            one.send(Ledger.Kind.GET, dice.pick(conversation.nidsOfOther()), 5000);
            site.node(conversation.other()).party.send(Ledger.Kind.PUT, dice.pick(conversation.nidsOfOne()), 5000);
        }
    }
}
