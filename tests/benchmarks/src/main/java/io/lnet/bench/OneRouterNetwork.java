package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.api.config.NiTunables;
import io.lnet.api.message.Header;
import io.lnet.internal.config.BufferCounts;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A router between tcp and o2ib. A case has its dead nodes on one net, and those who send to them on the other. */
final class OneRouterNetwork implements StallNetwork {
    private static final int BACKLOG_MESSAGES = 32;
    private static final int MANY_SENDERS = 40;
    private static final int SHORT_POOL_SENDERS = 4;

    /** More than the sockets of a frozen tcp node take, so that some stay in the router. */
    private static final int BEYOND_SOCKETS_MESSAGES = 8;

    /** All of the router's off-heap memory, of which 1,000 o2ib connections take 70 MiB. */
    private static final int SHORT_MEMORY_MIB = 256;

    /** MaxDirectMemorySize would not do, since it does not count the memory of arenas. */
    private static final String SHORT_MEMORY =
            "-XX:NativeMemoryTracking=summary -XX:+UnlockDiagnosticVMOptions -XX:MallocLimit=other:%dm:oom"
                    .formatted(SHORT_MEMORY_MIB);

    /** A flood may take this long, and longer for each message. */
    private static final Duration FLOOD_TIME = Duration.ofSeconds(10);

    private static final Duration TIME_PER_MESSAGE = Duration.ofMillis(2);

    private static final Duration WARM_UP = Duration.ofSeconds(1);

    /** The router must have found the last of them stalled, and acted on it, before the watch ends. */
    private static final Duration AFTER_FLOOD = Duration.ofSeconds(1);

    private final Testbed testbed;
    private final Tuning tuning;
    private final RouterProcess router;
    private final Map<String, Side> sides = new HashMap<>();
    private final Map<StallCase, DeadNodes> connectedEarly = new HashMap<>();

    /** The healthy nodes of one net. The first sender also serves the other net's client. */
    private record Side(List<PutNode> senders, PutNode client, PutNode unrelated) {}

    private record Load(int senders, int bytes, int messagesEach) {}

    private OneRouterNetwork(Testbed testbed, int loops, int senders, List<String> prefix) throws IOException {
        this.testbed = testbed;
        tuning = Tuning.withFreePorts(testbed, NiTunables.DEFAULT.peerCredits());
        List<Nid> nids = StallCase.NETS.stream().map(testbed::newNid).toList();
        router = new RouterProcess(testbed, tuning, nids, tuning.configuration(nids, "event_loops: " + loops), prefix);
        for (String net : StallCase.NETS) {
            List<PutNode> sending = new ArrayList<>();
            for (int i = 0; i < senders; i++) {
                sending.add(addNode(net));
            }
            sides.put(net, new Side(sending, addNode(net), addNode(net)));
        }
        for (String net : StallCase.NETS) {
            warmUp(net);
        }
    }

    static OneRouterNetwork withDefaults(Testbed testbed, int loops) throws IOException {
        return new OneRouterNetwork(testbed, loops, MANY_SENDERS, List.of());
    }

    /** The nodes of all its cases connect at the start, since the first case leaves no memory for a connection. */
    static OneRouterNetwork shortOfMemory(Testbed testbed, int loops, List<StallCase> cases) throws IOException {
        String options = "LNET_JAVA_OPTS=" + System.getenv().getOrDefault("LNET_JAVA_OPTS", "") + " " + SHORT_MEMORY;
        OneRouterNetwork network = new OneRouterNetwork(testbed, loops, SHORT_POOL_SENDERS, List.of("env", options));
        for (StallCase each : cases) {
            network.connectedEarly.put(each, network.makeDeadNodes(each));
        }
        return network;
    }

    @Override
    public List<RouterProcess> routers() {
        return List.of(router);
    }

    @Override
    public StallResult run(StallCase next) throws IOException {
        Load load = loadOf(next);
        List<PutNode> senders = opposite(next.net()).senders().subList(0, load.senders());
        long messages = (long) load.messagesEach() * next.nodes();
        DeadNodes dead = connectedEarly.containsKey(next) ? connectedEarly.remove(next) : makeDeadNodes(next);
        Drops before = drops();
        try (Bystanders bystanders = startBystanders(next.net(), next.trouble() != Trouble.MANY_SENDERS);
                Flood flood = Flood.start(senders, dead.nids(), load.bytes(), load.messagesEach())) {
            bystanders.watchUntil(flood::hasEnded, FLOOD_TIME.plus(TIME_PER_MESSAGE.multipliedBy(messages)));
            bystanders.watchFor(AFTER_FLOOD);
            Map<Bystanders.Kind, Duration> stalls = bystanders.finish();
            flood.close();
            long sent = flood.taken();
            long held = buffersInUse();
            Drops drops = drops().since(before);
            dead.close();
            String fault = "";
            if (sent < messages) {
                fault = "the router did not take all " + messages + " in time";
            } else if (next.trouble() == Trouble.SHORT_POOL && held > SHORT_MEMORY_MIB) {
                fault = "the pool has grown beyond the limit on memory";
            }
            return new StallResult(next, stalls, bystanders.countLost(), sent, held, drops, fault);
        }
    }

    private static Load loadOf(StallCase next) {
        return switch (next.trouble()) {
            case BULK -> new Load(1, Header.MTU, BACKLOG_MESSAGES);
            case SMALL -> new Load(1, Bystanders.SMALL_BYTES, BACKLOG_MESSAGES);
            case OFF -> new Load(1, Bystanders.SMALL_BYTES, 1);
            case MANY_SENDERS -> new Load(MANY_SENDERS, Header.MTU, overfilling(next.nodes()));
            case SHORT_POOL -> new Load(SHORT_POOL_SENDERS, Header.MTU, overfilling(next.nodes()));
            case BLINK, ROUTING_LOOP -> throw new IllegalArgumentException(next + " needs two routers");
        };
    }

    /** Messages for each node, so that together they would fill the large pool twice. */
    private static int overfilling(int nodes) {
        return Math.max(BEYOND_SOCKETS_MESSAGES, Math.ceilDiv(2 * BufferCounts.DEFAULT.large(), nodes));
    }

    private DeadNodes makeDeadNodes(StallCase next) throws IOException {
        Nid gateway = router.nidOn(next.net());
        return next.trouble() == Trouble.OFF
                ? DeadNodes.off(testbed, tuning, gateway, next.nodes())
                : DeadNodes.frozen(testbed, tuning, gateway, next.nodes());
    }

    /** One of many senders has so little of the wire that its own queue, and not the router, would set its PUTs' waits. */
    private Bystanders startBystanders(String deadNet, boolean withSameSender) {
        Side near = on(deadNet);
        Side far = opposite(deadNet);
        PutNode sender = far.senders().getFirst();
        Bystanders bystanders = new Bystanders();
        if (withSameSender) {
            bystanders.addPuts(Bystanders.Kind.SAME_SENDER, sender, near.client());
        }
        bystanders.addPutsBothWays(Bystanders.Kind.OTHER_PAIR, far.unrelated(), near.unrelated());
        bystanders.addPings(sender, near.client(), far.unrelated());
        return bystanders;
    }

    /** Makes every connection, and has the code compiled. */
    private void warmUp(String net) {
        List<PutNode> senders = opposite(net).senders();
        try (Bystanders bystanders = startBystanders(net, true);
                Flood flood = Flood.start(senders, List.of(on(net).client().nid()), Header.MTU, 4L * senders.size())) {
            Waits.until(flood::hasEnded, "warming up");
            bystanders.watchFor(WARM_UP);
            bystanders.finish();
        }
    }

    private Side on(String net) {
        return Objects.requireNonNull(sides.get(net));
    }

    private Side opposite(String net) {
        return on(StallCase.NETS.get(1 - StallCase.NETS.indexOf(net)));
    }

    private PutNode addNode(String net) throws IOException {
        return new PutNode(router.addNode(net), router.nidOn(net));
    }
}
