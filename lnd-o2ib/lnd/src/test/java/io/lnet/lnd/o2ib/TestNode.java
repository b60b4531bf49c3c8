package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalSettings;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.Platform;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.testkit.faults.FaultyProvider;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The LND on one simulated host, under a stand-in for the router that records all that it is told. */
final class TestNode implements LndHost, LocalNi {
    final SimulatedPlatform platform;
    final FaultyProvider faults = new FaultyProvider(new IwarpProvider());
    final O2ibLnd lnd = new O2ibLnd();
    final Nid nid;
    final List<TestMessage> sends = new ArrayList<>();
    final List<TestMessage> arrivals = new ArrayList<>();
    final List<Nid> downReports = new ArrayList<>();
    final List<String> losses = new ArrayList<>();
    NiConfig config;
    GlobalSettings global = GlobalSettings.DEFAULT;
    boolean fatal;

    /** Changes an arrival before the LND sees it. */
    Consumer<TestMessage> onArrival = arrival -> {};

    private final SimulatedNetwork network;
    private final List<Slab> payloads = new ArrayList<>();
    private LndDriver driver;
    private NiDriver ni;

    TestNode(SimulatedNetwork network, int loops, Nid nid) {
        this.network = network;
        this.nid = nid;
        platform = network.addHost(loops);
        config = NiConfig.of(nid).withLndTunable("provider", "iwarp");
        lnd.bind(faults);
    }

    TestNode with(String tunable, Object value) {
        config = config.withLndTunable(tunable, value.toString());
        return this;
    }

    TestNode peerCredits(int credits) {
        config = config.withTunables(new NiTunables(180, credits, 0, 256));
        return this;
    }

    TestNode infiniBand() {
        faults.poseAsInfiniBand();
        return this;
    }

    TestNode start() {
        ni = network.call(platform.control(), () -> {
            driver = driver == null ? lnd.attach(this) : driver;
            return driver.start(this);
        });
        network.runUntilIdle();
        return this;
    }

    /** Returns the counters as the NI left them. */
    Map<String, Long> stop() {
        if (ni == null) {
            return Map.of();
        }
        NiDriver stopping = ni;
        ni = null;
        network.run(platform.control(), stopping::stopListening);
        AtomicInteger closed = new AtomicInteger();
        for (EventLoop loop : platform.loops()) {
            loop.execute(() -> stopping.lane(loop.index()).close(closed::incrementAndGet));
        }
        network.runUntil(() -> closed.get() == platform.loops().size(), Duration.ofSeconds(6));
        network.run(platform.control(), stopping::close);
        return stopping.counters();
    }

    void stopAndCheckThatNothingLeaked() {
        Map<String, Long> counters = stop();
        assertThat(Stream.of("peers", "connections", "transmits", "buffers_awaiting_flush"))
                .allMatch(gauge -> counters.getOrDefault(gauge, 0L) == 0);
        assertThat(sends).allMatch(message -> message.ends == 1 && message.holds == 0);
        assertThat(arrivals).allMatch(message -> message.waiting || (message.ends == 1 && message.holds == 0));
        assertThat(faults.openHandles()).isEmpty();
        assertThat(faults.doubleReleases()).isZero();
        assertThat(platform.memory().liveSlabs()).isEqualTo(payloads.size());
    }

    long counter(String name) {
        return ni.counters().getOrDefault(name, 0L);
    }

    Map<String, String> tunables() {
        return ni.tunables();
    }

    /** Sends, and runs what can happen at once. */
    TestMessage put(Nid to, int bytes) {
        TestMessage message = startPut(to, bytes);
        network.runUntilIdle();
        return message;
    }

    TestMessage startPut(Nid to, int bytes) {
        TestMessage message = new TestMessage(new Header().asPut(1, sends.size(), 0, 0, bytes), to);
        giveMemory(message, bytes, true);
        return send(message);
    }

    TestMessage get(Nid to, int sinkBytes) {
        TestMessage message = new TestMessage(new Header().asGet(1, sends.size(), 0, sinkBytes), to);
        message.directGet = true;
        giveMemory(message, sinkBytes, false);
        send(message);
        network.runUntilIdle();
        return message;
    }

    private TestMessage send(TestMessage message) {
        message.header.source(nid).destination(message.neighbour);
        sends.add(message);
        EventLoop loop = loopOf(message.neighbour);
        Lane lane = ni.lane(loop.index());
        loop.execute(() -> lane.send(message));
        return message;
    }

    TestMessage await(TestMessage message) {
        network.runUntil(() -> message.ends > 0, Duration.ofMinutes(5));
        network.runUntilIdle();
        return message;
    }

    void resume(TestMessage arrival) {
        arrival.waiting = false;
        EventLoop loop = loopOf(arrival.neighbour);
        network.run(loop, () -> ni.lane(loop.index()).resume(arrival));
    }

    private void giveMemory(TestMessage message, int bytes, boolean filled) {
        message.length = bytes;
        if (bytes > 0) {
            message.slab = platform.memory().allocate(TestMessage.OFFSET + (long) bytes);
            payloads.add(message.slab);
            message.fill(filled ? bytes : 0);
        }
    }

    @Override
    public Platform platform() {
        return platform;
    }

    @Override
    public EventLoop loopOf(Nid neighbour) {
        return platform.loops()
                .get(Math.floorMod(neighbour.address(), platform.loops().size()));
    }

    @Override
    public GlobalSettings global() {
        return global;
    }

    @Override
    public Nid nid() {
        return nid;
    }

    @Override
    public NiConfig config() {
        return config;
    }

    @Override
    public HostInterface device() {
        return platform.interfaces().byAddress(nid.ipAddress()).orElseThrow();
    }

    @Override
    public LaneHost laneHost(int loopIndex) {
        return new Host(platform.loops().get(loopIndex));
    }

    @Override
    public void setFatal(boolean value) {
        fatal = value;
    }

    @Override
    public void lost(String causeAndRemedy) {
        losses.add(causeAndRemedy);
    }

    private final class Host implements LaneHost {
        private final EventLoop loop;

        Host(EventLoop loop) {
            this.loop = loop;
        }

        @Override
        public void survived(Throwable bug) {
            throw new AssertionError(bug);
        }

        @Override
        public EventLoop loop() {
            return loop;
        }

        @Override
        public Message arrive(Nid neighbour, Header header, long token) {
            return arrival(new Header().copyFrom(header), neighbour, token, false);
        }

        @Override
        public Message arriveDirectGet(Nid neighbour, Header header, long token) {
            return arrival(new Header().copyFrom(header), neighbour, token, true);
        }

        private Message arrival(Header header, Nid neighbour, long token, boolean directGet) {
            assertThat(loopOf(neighbour).inLoop()).isTrue();
            TestMessage message = new TestMessage(header, neighbour);
            message.token = token;
            message.directGet = directGet;
            giveMemory(message, directGet ? header.sinkLength() : header.payloadLength(), directGet);
            onArrival.accept(message);
            arrivals.add(message);
            return message;
        }

        @Override
        public void received(Message message, int errno, HealthStatus status) {
            end((TestMessage) message, true, errno, status);
        }

        @Override
        public void sent(Message message, int errno, HealthStatus status) {
            end((TestMessage) message, false, errno, status);
        }

        @Override
        public void sentAndFilled(Message directGet, int replyLength) {
            ((TestMessage) directGet).replyLength = replyLength;
            sent(directGet, 0, HealthStatus.OK);
        }

        private void end(TestMessage message, boolean arrival, int errno, HealthStatus status) {
            assertThat(!nid.is(message.header.source()))
                    .as("it ended as an arrival")
                    .isEqualTo(arrival);
            assertThat(errno == 0).isEqualTo(status == HealthStatus.OK);
            assertThat(++message.ends).isOne();
            message.errno = errno;
            message.status = status;
            message.endedNs = loop.nowNs();
        }

        @Override
        public Runnable hold(Message held) {
            TestMessage message = (TestMessage) held;
            assertThat(message.ends).isZero();
            message.holds++;
            return () -> assertThat(--message.holds).isZero();
        }

        @Override
        public void neighbourDown(Nid neighbour) {
            downReports.add(neighbour);
        }
    }
}
