package io.lnet.bench;

import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.EventLoop;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.host.RouterPlatform;
import io.lnet.router.Router;
import io.lnet.testkit.sim.SimulatedNetwork;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How much of what RDMA peers send is zeroed first, and what that costs. The router is the real one, beneath an LND that
 * moves no bytes and ends its transfers in a random order.
 */
final class ScrubBench implements Lnd, LndDriver {
    private static final int IN_FLIGHT = 64;
    private static final int MESSAGES = 8192;
    private static final Nid SERVER = Nid.parse("127.0.2.9@o2ib2");

    private final SimulatedNetwork network = new SimulatedNetwork(988);
    private final Random random = new Random(988);
    private final List<Runnable> underWay = new ArrayList<>();
    private final List<Nid> senders;
    private final Map<NetId, Port> ports = new HashMap<>();
    private long zeroedBytes;
    private int started;
    private int forwarded;

    private record Round(double percentZeroed, double microsecondsEach) {}

    private ScrubBench(int senderCount) {
        senders = LoopbackNids.next(NetId.parse("o2ib1"), senderCount);
    }

    static List<Figure> run(BenchOptions options) {
        List<Figure> figures = new ArrayList<>();
        for (int senders : List.of(8, 10_000)) {
            List<Round> rounds = new ScrubBench(senders).measure(options.rounds());
            figures.add(Figure.of("zeroed, of " + senders + " senders' bytes", "%", rounds, Round::percentZeroed));
            figures.add(Figure.of("CPU with " + senders + " senders", "µs/MiB", rounds, Round::microsecondsEach));
        }
        return figures;
    }

    private List<Round> measure(int rounds) {
        RouterPlatform host = network.addHost(1);
        Router router = new Router(
                host,
                RouterConfig.of(NiConfig.of(Nid.parse("127.0.1.1@o2ib1")), NiConfig.of(Nid.parse("127.0.2.1@o2ib2")))
                        .withRouting(true)
                        .with(GlobalKey.DISCOVERY, 0));
        router.bind(this);
        network.await(router.administration().started());
        host.loops()
                .getFirst()
                .execute(() -> IntStream.range(0, IN_FLIGHT).forEach(i -> arriveAfter(senders.get(i % 8))));
        network.runUntilIdle();
        List<Round> measured = Stream.generate(() -> round(host.loops().getFirst()))
                .limit(rounds)
                .toList();
        network.close();
        return measured;
    }

    private Round round(EventLoop loop) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long startNs = threads.getCurrentThreadCpuTime();
        zeroedBytes = 0;
        forwarded = 0;
        while (forwarded < MESSAGES) {
            loop.execute(underWay.remove(random.nextInt(underWay.size())));
            network.runUntilIdle();
        }
        return new Round(
                100.0 * zeroedBytes / MESSAGES / Header.MTU,
                (threads.getCurrentThreadCpuTime() - startNs) / 1e3 / MESSAGES);
    }

    /** Eight senders each keep eight messages in flight. More than eight take turns. */
    private void arriveAfter(Nid last) {
        Nid sender = senders.size() == 8 ? last : senders.get(started++ % senders.size());
        Port port = Objects.requireNonNull(ports.get(sender.net()));
        Header header =
                new Header().asPut(8, 0, 0, 0, Header.MTU).source(sender).destination(SERVER);
        try {
            Message message = port.host.arrive(sender, header, 0);
            if (!message.isWaiting()) {
                port.resume(message);
            }
        } catch (ProtocolViolation e) {
            throw new Failure("the router refused a PUT", e);
        }
    }

    @Override
    public NetType netType() {
        return NetType.O2IB;
    }

    @Override
    public LndDriver attach(LndHost host) {
        return this;
    }

    @Override
    public NiDriver start(LocalNi ni) {
        Port port = new Port(ni.laneHost(0));
        ports.put(ni.nid().net(), port);
        return port;
    }

    @Override
    public void close() {}

    private final class Port implements NiDriver, Lane {
        private final LaneHost host;

        Port(LaneHost host) {
            this.host = host;
        }

        @Override
        public void resume(Message message) {
            zeroedBytes += message.scrub();
            underWay.add(() -> host.received(message, 0, HealthStatus.OK));
        }

        @Override
        public void send(Message message) {
            Nid sender = message.header().source().toNid();
            underWay.add(() -> {
                host.sent(message, 0, HealthStatus.OK);
                forwarded++;
                underWay.add(() -> arriveAfter(sender));
            });
        }

        @Override
        public Lane lane(int loopIndex) {
            return this;
        }

        @Override
        public Map<String, String> tunables() {
            return Map.of();
        }

        @Override
        public Map<String, Long> counters() {
            return Map.of();
        }

        @Override
        public void stopListening() {}

        @Override
        public void close() {}

        @Override
        public void close(Runnable whenClosed) {
            whenClosed.run();
        }
    }
}
