package io.lnet.testkit.lnd;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalSettings;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.Platform;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.Inheritable;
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
import io.lnet.api.message.MessageType;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs one LND on a simulated host, and records all that it reports. A real router would hide what an LND's tests are
 * about: it resends, pings of its own accord, and does not tell its callers the health status.
 */
public class FakeRouter implements LndHost {
    public final SimulatedPlatform platform;
    public final List<RecordedMessage> sends = new ArrayList<>();
    public final List<RecordedMessage> arrivals = new ArrayList<>();
    public final List<Nid> downReports = new ArrayList<>();
    public final List<String> losses = new ArrayList<>();
    public GlobalSettings global = GlobalSettings.DEFAULT;
    public boolean fatal;

    /** Changes an arrival before the LND sees it. */
    public Consumer<RecordedMessage> onArrival = arrival -> {};

    protected final SimulatedNetwork network;
    private final Lnd first;
    private final List<StartedNi> nis = new ArrayList<>();
    private int payloadSlabs;
    private @Nullable LndDriver driver;

    public FakeRouter(SimulatedNetwork network, int loops, Lnd lnd) {
        this.network = network;
        this.platform = network.addHost(loops);
        this.first = lnd;
    }

    /** Starts an NI whose configuration names its NID. The first NI is used for sends. */
    public NiDriver start(NiConfig config) {
        StartedNi ni = new StartedNi(config);
        ni.driver = network.call(platform.control(), () -> {
            driver = driver == null ? first.attach(this) : driver;
            return driver.start(ni);
        });
        platform.loops().forEach(loop -> ni.lanes.add(ni.driver().lane(loop.index())));
        nis.add(ni);
        network.runUntilIdle();
        return ni.driver();
    }

    public boolean hasNi() {
        return !nis.isEmpty();
    }

    public NiDriver ni() {
        return nis.getFirst().driver();
    }

    public void stop(NiDriver stopping) {
        StartedNi ni = nis.stream()
                .filter(each -> each.driver().equals(stopping))
                .findFirst()
                .orElseThrow();
        network.run(platform.control(), stopping::stopListening);
        nis.remove(ni);
        List<EventLoop> closed = new ArrayList<>();
        platform.loops()
                .forEach(loop -> loop.execute(() -> ni.lanes.get(loop.index()).close(() -> closed.add(loop))));
        network.runUntil(() -> closed.size() == ni.lanes.size(), Duration.ofSeconds(6));
        network.run(platform.control(), stopping::close);
    }

    public void stopAndCheckForLeaks() {
        while (hasNi()) {
            stop(ni());
        }
        if (driver != null) {
            network.run(platform.control(), driver::close);
            driver = null;
        }
        assertThat(sends).allMatch(message -> message.ends == 1 && message.holds == 0);
        assertThat(arrivals).allMatch(message -> message.waiting || (message.ends == 1 && message.holds == 0));
        assertThat(platform.openListeners()).isZero();
        assertThat(lndSlabs()).isZero();
    }

    /** Hands everything over to the successor, in the order of {@link Inheritable}. */
    public void replaceLnd(Lnd successor) {
        EventLoop control = platform.control();
        Handover ofDriver = network.call(control, Objects.requireNonNull(driver)::suspend);
        List<Handover> ofNis = nis.stream()
                .map(ni -> network.call(control, ni.driver()::suspend))
                .toList();
        List<List<Handover>> ofLanes = nis.stream()
                .map(ni -> platform.loops().stream()
                        .map(loop -> network.call(loop, ni.lanes.get(loop.index())::suspend))
                        .toList())
                .toList();
        // The first result is dropped, as it is when another part refuses.
        inherit(successor, ofDriver, ofNis, ofLanes);
        LndDriver inherited = inherit(successor, ofDriver, ofNis, ofLanes);
        for (StartedNi ni : nis) {
            platform.loops().forEach(loop -> commit(loop, ni.lanes.get(loop.index())));
        }
        commit(control, inherited);
        nis.forEach(ni -> commit(control, ni.driver()));
        driver = inherited;
    }

    private LndDriver inherit(Lnd successor, Handover ofDriver, List<Handover> ofNis, List<List<Handover>> ofLanes) {
        LndDriver inherited = network.call(platform.control(), () -> successor.inherit(this, ofDriver));
        for (int i = 0; i < nis.size(); i++) {
            StartedNi ni = nis.get(i);
            Handover ofNi = ofNis.get(i);
            ni.driver = network.call(platform.control(), () -> inherited.inherit(ni, ofNi));
            for (EventLoop loop : platform.loops()) {
                Handover ofLane = ofLanes.get(i).get(loop.index());
                ni.lanes.set(loop.index(), network.call(loop, () -> ni.driver().inherit(loop.index(), ofLane)));
            }
        }
        return inherited;
    }

    private void commit(EventLoop loop, Inheritable part) {
        network.call(loop, () -> {
            part.commit();
            return part;
        });
    }

    public long counter(String name) {
        return ni().counters().getOrDefault(name, 0L);
    }

    /** How many slabs the LND has. */
    public int lndSlabs() {
        return platform.memory().liveSlabs() - payloadSlabs;
    }

    /** A PUT that is still to be {@linkplain #sendLater sent}. */
    public RecordedMessage newPut(Nid to, int bytes) {
        return newSend(new Header().asPut(1, sends.size(), 0, 0, bytes), to, bytes);
    }

    private RecordedMessage newSend(Header header, Nid to, int bytes) {
        RecordedMessage message =
                new RecordedMessage(header.source(nis.getFirst().nid()).destination(to), to);
        message.directGet = header.type() == MessageType.GET;
        giveMemory(message, bytes, !message.directGet);
        sends.add(message);
        return message;
    }

    /** Sends them in one task of the loop, when the network next runs. They are for one neighbour. */
    public void sendLater(List<RecordedMessage> batch) {
        Nid to = batch.getFirst().neighbour;
        loopOf(to).execute(() -> batch.forEach(laneOf(to)::send));
    }

    public RecordedMessage startPut(Nid to, int bytes) {
        RecordedMessage message = newPut(to, bytes);
        sendLater(List.of(message));
        return message;
    }

    /** Sends, and runs what can happen at once. */
    public RecordedMessage put(Nid to, int bytes) {
        RecordedMessage message = startPut(to, bytes);
        network.runUntilIdle();
        return message;
    }

    /** The same for a direct GET. */
    public RecordedMessage get(Nid to, int sinkBytes) {
        RecordedMessage message = newSend(new Header().asGet(1, sends.size(), 0, sinkBytes), to, sinkBytes);
        sendLater(List.of(message));
        network.runUntilIdle();
        return message;
    }

    public RecordedMessage await(RecordedMessage message) {
        network.runUntil(() -> message.ends > 0, Duration.ofMinutes(5));
        network.runUntilIdle();
        return message;
    }

    public void resume(RecordedMessage arrival) {
        network.run(loopOf(arrival.neighbour), () -> {
            arrival.waiting = false;
            laneOf(arrival.neighbour).resume(arrival);
        });
    }

    /** Calls the lane that owns the neighbour. */
    public <T> T askLane(Nid neighbour, Function<Lane, T> question) {
        return network.call(loopOf(neighbour), () -> question.apply(laneOf(neighbour)));
    }

    private Lane laneOf(Nid neighbour) {
        return nis.getFirst().lanes.get(loopOf(neighbour).index());
    }

    private void giveMemory(RecordedMessage message, int bytes, boolean filled) {
        message.length = bytes;
        if (bytes > 0) {
            message.slab = platform.memory().allocate(RecordedMessage.OFFSET + (long) bytes);
            payloadSlabs++;
            message.fill(filled ? bytes : 0);
        }
    }

    @Override
    public Platform platform() {
        return platform;
    }

    @Override
    public EventLoop loopOf(Nid neighbour) {
        return loopAfter(neighbour, 0);
    }

    @Override
    public EventLoop loopAfter(Nid neighbour, int places) {
        return platform.loops()
                .get(Math.floorMod(
                        (long) neighbour.digest() + places, platform.loops().size()));
    }

    @Override
    public GlobalSettings global() {
        return global;
    }

    protected HostInterface deviceOf(Nid nid) {
        return platform.interfaces().byAddress(nid.ipAddress()).orElseThrow();
    }

    private final class StartedNi implements LocalNi {
        private final NiConfig config;
        private final List<Lane> lanes = new ArrayList<>();
        private @Nullable NiDriver driver;

        StartedNi(NiConfig config) {
            this.config = config;
        }

        NiDriver driver() {
            return Objects.requireNonNull(driver);
        }

        @Override
        public Nid nid() {
            return Objects.requireNonNull(config.nid());
        }

        @Override
        public NiConfig config() {
            return config;
        }

        @Override
        public HostInterface device() {
            return deviceOf(nid());
        }

        @Override
        public LaneHost laneHost(int loopIndex) {
            return new Recorder(platform.loops().get(loopIndex));
        }

        @Override
        public void setFatal(boolean value) {
            fatal = value;
        }

        @Override
        public void lost(String causeAndRemedy) {
            losses.add(causeAndRemedy);
        }
    }

    private final class Recorder implements LaneHost {
        private final EventLoop loop;

        Recorder(EventLoop loop) {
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
        public Message arrive(Nid neighbour, Header header, long token) throws ProtocolViolation {
            return arrival(new Header().copyFrom(header), neighbour, token, false);
        }

        @Override
        public Message arriveDirectGet(Nid neighbour, Header header, long token) throws ProtocolViolation {
            return arrival(new Header().copyFrom(header), neighbour, token, true);
        }

        private Message arrival(Header header, Nid neighbour, long token, boolean directGet) throws ProtocolViolation {
            header.validate();
            assertThat(loopOf(neighbour).inLoop()).isTrue();
            RecordedMessage message = new RecordedMessage(header, neighbour);
            message.token = token;
            message.isArrival = true;
            message.directGet = directGet;
            giveMemory(message, directGet ? header.sinkLength() : header.payloadLength(), directGet);
            onArrival.accept(message);
            arrivals.add(message);
            return message;
        }

        @Override
        public void received(Message message, int errno, HealthStatus status) {
            end((RecordedMessage) message, true, errno, status);
        }

        @Override
        public void sent(Message message, int errno, HealthStatus status) {
            end((RecordedMessage) message, false, errno, status);
        }

        @Override
        public void sentAndFilled(Message directGet, int replyLength) {
            ((RecordedMessage) directGet).replyLength = replyLength;
            sent(directGet, 0, HealthStatus.OK);
        }

        private void end(RecordedMessage message, boolean arrival, int errno, HealthStatus status) {
            assertThat(message.isArrival).as("it ended as an arrival").isEqualTo(arrival);
            assertThat(errno == 0).isEqualTo(status == HealthStatus.OK);
            assertThat(message.waiting).as("it ended while it waited").isFalse();
            assertThat(++message.ends).isOne();
            message.errno = errno;
            message.status = status;
            message.endedNs = loop.nowNs();
        }

        @Override
        public Runnable hold(Message held) {
            RecordedMessage message = (RecordedMessage) held;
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
