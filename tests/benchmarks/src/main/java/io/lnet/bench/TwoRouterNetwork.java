package io.lnet.bench;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.config.NiTunables;
import io.lnet.api.message.Header;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Two routers in series, with a tcp and an o2ib link through {@link Relay}s. Each case routes over one of the links. */
final class TwoRouterNetwork implements StallNetwork {
    private static final Duration BEFORE_BLINK = Duration.ofMillis(500);

    /** Longer than the target, which a router that only waits for the link would otherwise meet. */
    private static final Duration BLINK = Duration.ofMillis(1500);

    /** For the routers to see that the link moves again. What is sent sooner still counts as sent to a dead link. */
    private static final Duration RESUMING = Duration.ofMillis(100);

    private static final Duration AFTERWARDS = Duration.ofSeconds(1);
    private static final Duration FLOOD_LIMIT = Duration.ofSeconds(20);

    private final Testbed testbed;
    private final SeriesRouter left;
    private final SeriesRouter right;
    private final Map<String, Cable> cables = new HashMap<>();

    TwoRouterNetwork(Testbed testbed, int loops) throws IOException {
        this.testbed = testbed;
        Tuning near = Tuning.withFreePorts(testbed, NiTunables.DEFAULT.peerCredits());
        // With their ports swapped, each dials the relay in place of the other.
        Tuning far =
                new Tuning(/* acceptPort= */ near.iwarpPort(), /* iwarpPort= */ near.acceptPort(), near.peerCredits());
        left = SeriesRouter.start(testbed, near, loops, "tcp1", "tcp3", "tcp2");
        right = SeriesRouter.start(testbed, far, loops, "tcp2", "tcp4", "tcp1");
        link("tcp", near.acceptPort(), far.acceptPort());
        link("o2ib", near.iwarpPort(), far.iwarpPort());
    }

    @Override
    public List<RouterProcess> routers() {
        return List.of(left.process(), right.process());
    }

    @Override
    public StallResult run(StallCase next) throws IOException {
        changeRoutes("add", next.net());
        warmUp();
        StallResult result = next.trouble() == Trouble.BLINK ? blink(next) : sendIntoLoop(next);
        changeRoutes("del", next.net());
        return result;
    }

    /** Across the link it measures the time until the floods arrive again, and from then on a pair of nodes. */
    private StallResult blink(StallCase next) throws IOException {
        Cable cable = Objects.requireNonNull(cables.get(next.net()));
        Drops before = drops();
        try (ReadingCrowd behindLeft = new ReadingCrowd(testbed, left.tuning(), left.gateway(), next.nodes());
                ReadingCrowd behindRight = new ReadingCrowd(testbed, right.tuning(), right.gateway(), next.nodes());
                Bystanders bystanders = startLocalTraffic();
                Flood rightwards = Flood.start(left.senders(), behindRight.nids(), Header.MTU, Flood.ENDLESS);
                Flood leftwards = Flood.start(right.senders(), behindLeft.nids(), Header.MTU, Flood.ENDLESS)) {
            bystanders.watchFor(BEFORE_BLINK);
            cable.setPaused(true);
            sendOneRpc(left, behindRight);
            sendOneRpc(right, behindLeft);
            bystanders.watchFor(BLINK);
            long held = buffersInUse();
            CompletableFuture<Void> resumed =
                    CompletableFuture.allOf(behindLeft.nextArrival(), behindRight.nextArrival());
            cable.setPaused(false);
            bystanders.add(Bystanders.Kind.ACROSS, () -> resumed);
            bystanders.watchUntil(resumed::isDone, Bystanders.STALL_LIMIT);
            bystanders.watchFor(RESUMING);
            addCrossingTraffic(bystanders);
            bystanders.watchFor(AFTERWARDS);
            Map<Bystanders.Kind, Duration> stalls = bystanders.finish();
            rightwards.close();
            leftwards.close();
            boolean drained = drain();
            int lost = bystanders.countLost();
            String fault = "";
            if (behindLeft.hasFailed() || behindRight.hasFailed()) {
                fault = "a healthy node lost its connection";
            } else if (!drained) {
                fault = "messages are stuck in the routers";
            }
            long sent = rightwards.taken() + leftwards.taken();
            return new StallResult(next, stalls, lost, sent, held, drops().since(before), fault);
        }
    }

    private static void sendOneRpc(SeriesRouter from, ReadingCrowd to) {
        for (int i = 0; i < Flood.RPC_MESSAGES; i++) {
            from.lightSender().handOver(to.nids().getFirst(), Header.MTU, (errno, length) -> {});
        }
    }

    /** Returns false if the routers hold messages and have stopped forwarding. */
    private boolean drain() {
        long routed = routed();
        while (!Waits.atMost(Bystanders.STALL_LIMIT, this::isEmpty)) {
            long before = routed;
            routed = routed();
            if (routed == before) {
                return false;
            }
        }
        return true;
    }

    private long routed() {
        return routers().stream()
                .mapToLong(router ->
                        RouterCounters.parse(router.call("stats", "show")).routeCount())
                .sum();
    }

    private StallResult sendIntoLoop(StallCase next) {
        List<Nid> nowhere = LoopbackNids.next(NetId.parse(SeriesRouter.LOOP_NET), next.nodes());
        Drops before = drops();
        try (Bystanders bystanders = startLocalTraffic();
                Flood flood = Flood.start(List.of(left.lightSender()), nowhere, Header.MTU, 1)) {
            addCrossingTraffic(bystanders);
            bystanders.watchUntil(flood::hasEnded, FLOOD_LIMIT);
            bystanders.watchFor(AFTERWARDS);
            Map<Bystanders.Kind, Duration> stalls = bystanders.finish();
            int lost = bystanders.countLost();
            Drops drops = drops().since(before);
            String fault = drops.of(Drops.ROUTING_LOOP) == next.nodes() ? "" : "not all were dropped as a loop in time";
            return new StallResult(next, stalls, lost, flood.taken(), buffersInUse(), drops, fault);
        }
    }

    /** The link's connections are made before anything is measured. */
    private void warmUp() {
        Waits.result(left.crossing().put(right.crossing().nid(), Header.MTU), "crossing both routers");
        Waits.result(right.crossing().put(left.crossing().nid(), Header.MTU), "crossing both routers");
    }

    private Bystanders startLocalTraffic() {
        Bystanders bystanders = new Bystanders();
        left.addLocalTraffic(bystanders);
        right.addLocalTraffic(bystanders);
        return bystanders;
    }

    private void addCrossingTraffic(Bystanders bystanders) {
        bystanders.addPutsBothWays(Bystanders.Kind.ACROSS, left.crossing(), right.crossing());
    }

    private void changeRoutes(String command, String net) {
        left.changeRoutes(command, right, net);
        right.changeRoutes(command, left, net);
    }

    private void link(String net, int leftPort, int rightPort) throws IOException {
        Relay relay = testbed.start(() -> new Relay(leftPort, rightPort));
        cables.put(net, relay.cableAt(right.process().nidOn(net)));
        relay.standBeforeRouter(left.process().nidOn(net));
        relay.standBeforeServer(right.process().nidOn(net));
    }
}
