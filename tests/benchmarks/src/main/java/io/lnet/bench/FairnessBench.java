package io.lnet.bench;

import io.lnet.api.config.NiTunables;
import io.lnet.api.message.Header;
import io.lnet.internal.config.BufferCounts;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** What paused, slow, stalled and greedy peers do to a pair of bystanders and to a third node's pings. Credits are the default. */
final class FairnessBench {
    private static final int CREDITS = NiTunables.DEFAULT.peerCredits();

    /** With all their buffer credits they could fill the large pool and a quarter more. */
    private static final int SENDERS = BufferCounts.DEFAULT.large() / CREDITS * 5 / 4;

    private static final int STALLED_BYTES = 16_384;
    private static final int GREED = 256;
    private static final Workload BYSTANDERS =
            Workload.of(Operation.PUT, Header.MTU).withConcurrency(CREDITS).unchecked();

    /** What a Lustre client has in flight with one server: 8 RPCs of 4 MiB. */
    private static final Workload BACKLOG = BYSTANDERS.withConcurrency(32).withMaxErrors(1);

    private static final int SLOWER = 100;
    private static final Duration PING_GAP = Duration.ofMillis(2);
    private static final Duration READ_GAP = Duration.ofMillis(2);
    private static final Duration UNTIL_BACKLOGGED = Duration.ofMillis(100);
    private static final Duration UNTIL_STALLED = Duration.ofMillis(500);

    private final BenchOptions options;
    private final RouterProcess router;
    private final Node sender;
    private final Node receiver;
    private final Crowd pingers;
    private final CrowdPeer pinger;
    private final Crowd crowd;
    private final List<CrowdPeer> senders;
    private final CrowdPeer target;
    private final Crowd laggards;
    private final CrowdPeer laggard;
    private final List<Double> slowMegabytesPerSecond = new ArrayList<>();
    private long droppedInStalls;

    private record Effect(double megabytesPerSecond, double pingP99Ms) {}

    private FairnessBench(Testbed testbed, BenchOptions options) throws IOException {
        this.options = options;
        Tuning tuning = Tuning.withFreePorts(testbed, CREDITS);
        router = new RouterProcess(testbed, tuning, "tcp", "tcp1");
        sender = router.addNode("tcp");
        receiver = router.addNode("tcp1");
        pingers = testbed.start(() -> new Crowd(tuning.acceptPort()));
        pinger = pingers.join(router.nids().getFirst());
        crowd = testbed.start(() -> new Crowd(tuning.acceptPort()));
        senders = crowd.join(router.nids().getFirst(), SENDERS, 1);
        target = crowd.join(router.nids().getLast());
        laggards = testbed.start(() -> new Crowd(tuning.acceptPort()));
        laggard = laggards.join(router.nids().getLast());
        laggard.keepReceiveBufferSmall();
    }

    static List<Figure> run(Testbed testbed, BenchOptions options) throws IOException {
        return new FairnessBench(testbed, options).measure();
    }

    private List<Figure> measure() throws IOException {
        observe(options.warmUpTime());
        double usualBytesPerSecond = observe(options.sampleTime()).megabytesPerSecond() * 1e6;
        List<List<Effect>> effects = Rounds.interleave(
                options.rounds(),
                List.of(
                        this::besideAPausedPeer,
                        () -> besideASlowPeer(usualBytesPerSecond / SLOWER),
                        () -> observe(options.sampleTime()),
                        this::besideAStalledPeer));
        // With both processors saturated, single rounds differ by a third.
        List<List<Effect>> besideSenders = Rounds.interleave(
                options.relayRounds(), List.of(() -> besideASender(CREDITS), () -> besideASender(GREED)));
        requireOnlyTheStallsDrops();
        List<Figure> figures = new ArrayList<>();
        figures.addAll(compare("a paused peer", effects.get(0), "alone", effects.get(2)));
        figures.addAll(compare("a slow peer", effects.get(1), "alone", effects.get(2)));
        figures.add(Figure.of("that slow peer", "MB/s", slowMegabytesPerSecond));
        figures.addAll(compare("a stalled peer", effects.get(3), "alone", effects.get(2)));
        figures.addAll(
                compare("a greedy peer", besideSenders.getLast(), "beside a polite one", besideSenders.getFirst()));
        return figures;
    }

    /** The bystanders' sender has an ordinary backlog for a peer that stops reading, and all of it must arrive afterwards. */
    private Effect besideAPausedPeer() {
        TrafficClient backlog = sender.startClient(laggard.nid(), BACKLOG.withCount(BACKLOG.concurrency()));
        CompletableFuture<Effect> effect = observeAfter(UNTIL_STALLED);
        // Bystanders that are held up end only once the peer reads again.
        Waits.atMost(options.sampleTime().plus(Bystanders.STALL_LIMIT), effect::isDone);
        requireOnlyTheStallsDrops();
        readToTheEnd(backlog.result());
        Node.end(backlog);
        return Waits.result(effect, "the bystanders");
    }

    /** The bystanders' sender keeps an ordinary backlog in flight to a peer that reads at that speed. */
    private Effect besideASlowPeer(double bytesPerSecond) {
        TrafficClient backlog = sender.startClient(laggard.nid(), BACKLOG);
        CompletableFuture<Effect> effect = observeAfter(UNTIL_BACKLOGGED);
        long startNs = System.nanoTime();
        long bytesBefore = laggards.bytesRead;
        double speed = 0;
        while (!effect.isDone()) {
            speed = (laggards.bytesRead - bytesBefore) * 1e9 / (System.nanoTime() - startNs);
            if (speed < bytesPerSecond) {
                laggards.poll();
            }
            Waits.pause(READ_GAP);
        }
        slowMegabytesPerSecond.add(speed / 1e6);
        requireOnlyTheStallsDrops();
        readToTheEnd(backlog.stop());
        Node.end(backlog);
        return Waits.result(effect, "the bystanders");
    }

    private void readToTheEnd(CompletableFuture<?> backlog) {
        laggards.runUntil(backlog::isDone, "the end of a backlog");
        // Each ACK leaves when its PUT's header has come, so the last payload is still to be read.
        laggards.runFor(UNTIL_BACKLOGGED);
    }

    /**
     * The target stops reading while many send it more than the pool holds. Afterwards it reads again, and each PUT must
     * be acknowledged, or else have been dropped because of the stall.
     */
    private Effect besideAStalledPeer() {
        requireOnlyTheStallsDrops();
        target.reading(false);
        for (CrowdPeer each : senders) {
            // Its socket's buffers take several megabytes before the router sees a stall.
            for (int i = 0; i < 4 * CREDITS; i++) {
                each.put(target.nid(), STALLED_BYTES, () -> {});
            }
        }
        Waits.until(this::takesNoMore, "the start of a stall");
        CompletableFuture<Effect> effect = observeAfter(Duration.ZERO);
        // A sender that stopped within a message would have stalled too.
        crowd.runUntil(effect::isDone, "the bystanders");
        target.reading(true);
        Waits.until(
                () -> {
                    crowd.runFor(UNTIL_BACKLOGGED);
                    droppedInStalls =
                            senders.stream().mapToLong(CrowdPeer::unanswered).sum();
                    return router.drops().total() >= droppedInStalls;
                },
                "the end of a stall");
        requireOnlyTheStallsDrops();
        return Waits.result(effect, "the bystanders");
    }

    /** Until then the bystanders would share the router with all the senders, and not with a stall. */
    private boolean takesNoMore() {
        long before = router.buffersInUse() + router.drops().total();
        crowd.runFor(UNTIL_STALLED);
        return router.buffersInUse() + router.drops().total() == before;
    }

    private Effect besideASender(int inFlight) {
        CompletableFuture<Effect> effect = observeAfter(Duration.ZERO);
        new CrowdFlow(crowd, senders.subList(0, 1), target.nid(), Header.MTU).run(inFlight, effect::isDone);
        return Waits.result(effect, "the bystanders");
    }

    private void requireOnlyTheStallsDrops() {
        Drops expected = new Drops(Map.of(Drops.PEER_STALLED, droppedInStalls));
        Drops drops = router.drops();
        if (!drops.equals(expected)) {
            throw new Failure("the router's drops are " + drops + ", but should be " + expected);
        }
    }

    private CompletableFuture<Effect> observeAfter(Duration delay) {
        return CompletableFuture.supplyAsync(
                () -> {
                    Waits.pause(delay);
                    return observe(options.sampleTime());
                },
                task -> new Thread(task).start());
    }

    private Effect observe(Duration time) {
        TrafficClient bystanders = sender.begin(receiver, BYSTANDERS);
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
