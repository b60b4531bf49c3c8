package io.lnet.bench;

import io.lnet.api.config.BufferCounts;
import io.lnet.api.config.NiTunables;
import io.lnet.api.message.Header;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What a stalled peer and a greedy one do to a pair of bystanders and to a third node's pings. Credits are the default. */
final class FairnessBench {
    private static final int CREDITS = NiTunables.DEFAULT.peerCredits();

    /** With all their buffer credits they could fill the large pool and a quarter more. */
    private static final int SENDERS = BufferCounts.DEFAULT.large() / CREDITS * 5 / 4;

    private static final int STALLED_BYTES = 16_384;
    private static final int GREED = 256;
    private static final Workload BYSTANDERS =
            Workload.of(Operation.PUT, Header.MTU).withConcurrency(CREDITS).unchecked();
    private static final Duration PING_GAP = Duration.ofMillis(2);

    private final BenchOptions options;
    private final RouterProcess router;
    private final Node client;
    private final Node server;
    private final Crowd pingers;
    private final CrowdPeer pinger;
    private final Crowd crowd;
    private final List<CrowdPeer> senders;
    private final CrowdPeer target;

    private record Effect(double megabytesPerSecond, double pingP99Ms) {}

    private FairnessBench(Testbed testbed, BenchOptions options) throws IOException {
        this.options = options;
        Tuning tuning = Tuning.withFreePorts(testbed, CREDITS);
        router = new RouterProcess(testbed, tuning, "tcp", "tcp1");
        client = router.addNode("tcp");
        server = router.addNode("tcp1");
        pingers = testbed.start(() -> new Crowd(tuning.acceptPort()));
        pinger = pingers.join(router.nids().getFirst());
        crowd = testbed.start(() -> new Crowd(tuning.acceptPort()));
        senders = crowd.join(router.nids().getFirst(), SENDERS, 1);
        target = crowd.join(router.nids().getLast());
    }

    static List<Figure> run(Testbed testbed, BenchOptions options) throws IOException {
        return new FairnessBench(testbed, options).measure();
    }

    private List<Figure> measure() throws IOException {
        observe(options.warmUpTime());
        List<List<Effect>> effects = Rounds.interleave(
                options.rounds(),
                List.of(
                        () -> observe(options.sampleTime()),
                        this::besideAStalledPeer,
                        () -> besideASender(CREDITS),
                        () -> besideASender(GREED)));
        router.counters().requireNoDrops();
        List<Figure> figures = new ArrayList<>();
        figures.addAll(compare("a stalled peer", effects.get(1), "alone", effects.get(0)));
        figures.addAll(compare("a greedy peer", effects.get(3), "beside a polite one", effects.get(2)));
        return figures;
    }

    /** The target stops reading while many send to it. Afterwards it reads again, and every PUT must be acknowledged. */
    private Effect besideAStalledPeer() {
        target.reading(false);
        for (CrowdPeer sender : senders) {
            // Its socket's buffers take several megabytes before the router sees a stall.
            for (int i = 0; i < 4 * CREDITS; i++) {
                sender.put(target.nid(), STALLED_BYTES, () -> {});
            }
        }
        crowd.runFor(Duration.ofMillis(500));
        Effect effect = observe(options.sampleTime());
        target.reading(true);
        crowd.runUntil(() -> senders.stream().allMatch(sender -> sender.unanswered() == 0), "the end of a stall");
        return effect;
    }

    private Effect besideASender(int inFlight) {
        CompletableFuture<Effect> effect =
                CompletableFuture.supplyAsync(() -> observe(options.sampleTime()), task -> new Thread(task).start());
        new CrowdFlow(crowd, senders.subList(0, 1), target.nid(), Header.MTU).run(inFlight, effect::isDone);
        return Waits.result(effect, "the bystanders");
    }

    private Effect observe(Duration time) {
        TrafficClient bystanders = client.begin(server, BYSTANDERS);
        List<Long> pingsNs = new ArrayList<>();
        long startNs = System.nanoTime();
        while (System.nanoTime() - startNs < time.toNanos()) {
            long sentNs = System.nanoTime();
            pinger.ping(() -> pingsNs.add(System.nanoTime() - sentNs));
            pingers.runUntil(() -> pinger.unanswered() == 0, "a ping");
            Waits.pause(PING_GAP);
        }
        pingsNs.sort(null);
        return new Effect(Node.end(bystanders).bytesPerSecond() / 1e6, pingsNs.get(pingsNs.size() * 99 / 100) / 1e6);
    }

    private static List<Figure> compare(String culprit, List<Effect> harmed, String usual, List<Effect> unharmed) {
        return List.of(
                Figure.of("others beside " + culprit, "MB/s", harmed, Effect::megabytesPerSecond)
                        .against(Figure.of(usual, "MB/s", unharmed, Effect::megabytesPerSecond))
                        .atLeast(0.9, "Others' MB/s beside " + culprit),
                Figure.of("pings beside " + culprit, "p99 ms", harmed, Effect::pingP99Ms)
                        .against(Figure.of(usual, "p99 ms", unharmed, Effect::pingP99Ms)));
    }
}
