package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Nid;
import io.lnet.testkit.faults.Call;
import io.lnet.testkit.faults.Fault;
import io.lnet.testkit.faults.FaultyProvider;
import io.lnet.testkit.faults.Work;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CmId;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Events and faults in random orders, under traffic. The scene checks that nothing throws, leaks or ends twice. */
class RandomFaultsTest {
    private static final int[] SIZES = {0, 100, 5000, 70_000};

    @Property(seed = "988", tries = 300)
    void everyMessageEndsOnceAndTheNodesRecover(@ForAll long seed, @ForAll boolean infiniBand, @ForAll boolean faulty) {
        Random random = new Random(seed);
        try (Scene scene = new Scene(seed, random.nextBoolean() ? 1 : 4)) {
            List<TestNode> nodes = List.of(scene.node(1), scene.node(2), scene.node(3));
            for (TestNode node : nodes) {
                (infiniBand ? node.infiniBand() : node)
                        .with("conns_per_peer", 1 + random.nextInt(2))
                        .start();
                node.onArrival = arrival -> arrival.waiting = !arrival.directGet && random.nextInt(8) == 0;
                if (faulty) {
                    makeFaulty(node.faults, random);
                }
            }
            for (int step = 0; step < 150; step++) {
                act(scene, nodes, random);
            }

            for (TestNode node : nodes) {
                node.onArrival = arrival -> {};
                node.faults.clearFaults();
                node.faults.releaseDelayed();
            }
            scene.network.runUntilIdle();
            nodes.forEach(RandomFaultsTest::resumeAll);
            scene.pass(200);
            // What a lost message has done to the credits lasts as long as its connection.
            nodes.forEach(
                    node -> scene.network.resetConnections(node.nid.ipAddress().getHostAddress()));
            scene.pass(10);

            for (TestNode node : nodes) {
                assertThat(node.sends).allMatch(message -> message.ends == 1 && message.holds == 0);
                assertThat(node.counter("transmits") + node.counter("connections"))
                        .isZero();
                Stream.concat(node.arrivals.stream(), node.sends.stream().filter(get -> get.replyLength > 0))
                        .filter(message -> message.errno == 0)
                        .forEach(message -> message.assertHolds(message.length));
            }
            TestNode first = nodes.getFirst();
            first.await(first.put(nodes.getLast().nid, 70_000)).assertOk();
        }
    }

    private static void makeFaulty(FaultyProvider faults, Random random) {
        Supplier<Fault> any = () -> random.nextInt(25) == 0 ? pick(random, List.of(Fault.values())) : Fault.NONE;
        for (Work work : Work.values()) {
            // A receive that is posted twice, or in secret, puts two messages in one buffer: no protocol survives that.
            faults.posts(work)
                    .always(work != Work.RECEIVE ? any : () -> random.nextInt(300) == 0 ? Fault.FAIL : Fault.NONE);
            faults.completions(work).always(any);
        }
        faults.failedCompletions().always(any);
        Arrays.stream(EventType.values()).forEach(type -> faults.cmEvents(type).always(any));
        Arrays.stream(AsyncEvent.values())
                .forEach(event -> faults.asyncEvents(event).always(any));
        EnumSet.complementOf(EnumSet.of(Call.POLL))
                .forEach(call -> faults.calls(call).always(any));
    }

    private static void act(Scene scene, List<TestNode> nodes, Random random) {
        TestNode node = pick(random, nodes);
        Nid to =
                pick(random, nodes.stream().filter(other -> !other.equals(node)).toList()).nid;
        List<CmId> ids = Stream.concat(node.faults.connections().stream(), node.faults.listeners().stream())
                .toList();
        int size = SIZES[random.nextInt(SIZES.length)];
        switch (random.nextInt(12)) {
            case 0, 1, 2 -> node.startPut(to, size);
            case 3 -> node.get(to, size);
            case 4, 5 -> inject(node, pick(random, ids), random);
            case 6 -> node.faults.inject(pick(random, ids), pick(random, List.of(AsyncEvent.values())));
            case 7 -> node.faults.inject(pick(random, List.of(AsyncEvent.values())));
            case 8 -> node.faults.releaseDelayed();
            case 9 -> resumeAll(node);
            case 10 -> scene.network.advance(Duration.ofMillis(random.nextInt(8) == 0 ? 30_000 : 100));
            default -> {
                AtomicInteger steps = new AtomicInteger(random.nextInt(40));
                scene.network.runUntil(() -> steps.decrementAndGet() < 0, Duration.ofHours(1));
            }
        }
    }

    private static void inject(TestNode node, CmId id, Random random) {
        node.faults.inject(id, pick(random, List.of(EventType.values())), pick(random, List.of(0, 8, 10, 28, -110)));
    }

    private static void resumeAll(TestNode node) {
        node.arrivals.stream().filter(arrival -> arrival.waiting).toList().forEach(node::resume);
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
