package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalSettings;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.Platform;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.memory.Buffer;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import io.lnet.testkit.support.Bytes;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * The LND under a host that only records. A router would hide what the protocol's tables are about: it resends, pings of
 * its own accord, and does not tell its callers the health status.
 */
final class RecordingNode implements LndHost {
    private static final int SLAB_BYTES = 2 * Header.MTU;

    final SimulatedPlatform host;
    final SocketTap tap;
    final List<Transfer> sends = new ArrayList<>();
    final List<Transfer> arrivals = new ArrayList<>();
    final List<Nid> reportedDown = new ArrayList<>();
    GlobalSettings global = GlobalSettings.DEFAULT;
    boolean arrivalsWait;
    int bytesKept = Header.MTU;

    private final SimulatedNetwork network;
    private final LndDriver driver;
    private final List<NiDriver> nis = new ArrayList<>();
    private final List<Slab> slabs = new ArrayList<>();
    private int slabUsed = SLAB_BYTES + 1;

    RecordingNode(SimulatedNetwork network, int loops) {
        this.network = network;
        host = network.addHost(loops);
        tap = new SocketTap(host);
        driver = network.call(host.control(), () -> new TcpLnd().attach(this));
    }

    /** Starts an NI with tunables of the form {@code key=value}. The first one is used for sends. */
    NiDriver start(Nid nid, String... tunables) {
        NiConfig config = NiConfig.of(nid);
        for (String tunable : tunables) {
            config = config.withLndTunable(tunable.split("=", -1)[0], tunable.split("=", -1)[1]);
        }
        LocalNi ni = new Ni(nid, config);
        nis.add(network.call(host.control(), () -> driver.start(ni)));
        return nis.getLast();
    }

    void stop(NiDriver ni) {
        network.run(host.control(), ni::stopListening);
        List<EventLoop> closed = new ArrayList<>();
        host.loops()
                .forEach(loop -> network.run(loop, () -> ni.lane(loop.index()).close(() -> closed.add(loop))));
        assertThat(closed).isEqualTo(host.loops());
        network.run(host.control(), ni::close);
        nis.remove(ni);
    }

    void stopAndCheckForLeaks() {
        List.copyOf(nis).forEach(this::stop);
        network.run(host.control(), driver::close);
        assertThat(sends).allMatch(send -> send.status != null);
        assertThat(arrivals).allMatch(arrival -> arrival.status != null || arrival.waiting);
        assertThat(host.openSockets()).isZero();
        assertThat(host.openListeners()).isZero();
        assertThat(lndSlabs()).isZero();
    }

    int lndSlabs() {
        return host.memory().liveSlabs() - slabs.size();
    }

    Transfer send(Nid neighbour, int length) {
        Transfer send = sendLater(neighbour, length).getFirst();
        network.runUntilIdle();
        return send;
    }

    /** Sends in one task of the loop, when the network next runs. */
    List<Transfer> sendLater(Nid neighbour, int... lengths) {
        List<Transfer> batch = new ArrayList<>();
        for (int length : lengths) {
            Buffer payload = buffer(length);
            payload.memory().copyFrom(MemorySegment.ofArray(Bytes.pattern(length)));
            Header header = new Header().asPut(1, sends.size() + batch.size(), 0, 0, length);
            batch.add(new Transfer(header.destination(neighbour), neighbour, payload, 0));
        }
        sends.addAll(batch);
        Lane lane = laneOf(neighbour);
        loopOf(neighbour).execute(() -> batch.forEach(lane::send));
        return batch;
    }

    void resume(Transfer arrival) {
        network.run(loopOf(arrival.neighbour()), () -> {
            arrival.waiting = false;
            laneOf(arrival.neighbour()).resume(arrival);
        });
    }

    long counted(Counter counter) {
        return network.call(host.control(), () -> nis.getFirst().counters().get(counter.key()));
    }

    private Lane laneOf(Nid neighbour) {
        return nis.getFirst().lane(loopOf(neighbour).index());
    }

    private Buffer buffer(int length) {
        if (slabUsed + length > SLAB_BYTES) {
            slabs.add(host.memory().allocate(SLAB_BYTES));
            slabUsed = 0;
        }
        slabUsed += length;
        return new Buffer(slabs.getLast(), slabUsed - length, length);
    }

    @Override
    public Platform platform() {
        return tap.platform();
    }

    @Override
    public EventLoop loopOf(Nid neighbour) {
        return host.loops().get(Math.floorMod(neighbour.digest(), host.loops().size()));
    }

    @Override
    public GlobalSettings global() {
        return global;
    }

    private final class Ni implements LocalNi {
        private final Nid nid;
        private final NiConfig config;

        Ni(Nid nid, NiConfig config) {
            this.nid = nid;
            this.config = config;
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
            return new HostInterface("eth0", nid.ipAddress(), true, 0, -1);
        }

        @Override
        public LaneHost laneHost(int loopIndex) {
            return new Recorder(host.loops().get(loopIndex));
        }

        @Override
        public void setFatal(boolean fatal) {
            throw new AssertionError("the router follows a tcp NI's link");
        }

        @Override
        public void lost(String causeAndRemedy) {
            throw new AssertionError(causeAndRemedy);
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
        public Message arrive(Nid neighbour, Header read, long token) throws ProtocolViolation {
            assertThat(loopOf(neighbour).inLoop()).isTrue();
            Header header = new Header().copyFrom(read);
            header.validate();
            Transfer arrival =
                    new Transfer(header, neighbour, buffer(Math.min(bytesKept, header.payloadLength())), token);
            arrival.waiting = arrivalsWait;
            arrivals.add(arrival);
            return arrival;
        }

        @Override
        public void received(Message message, int errno, HealthStatus status) {
            ((Transfer) message).end(errno, status);
        }

        @Override
        public void sent(Message message, int errno, HealthStatus status) {
            ((Transfer) message).end(errno, status);
        }

        @Override
        public void neighbourDown(Nid neighbour) {
            reportedDown.add(neighbour);
        }

        @Override
        public Message arriveDirectGet(Nid neighbour, Header read, long token) {
            throw new AssertionError("only for RDMA");
        }

        @Override
        public void sentAndFilled(Message directGet, int replyLength) {
            throw new AssertionError("only for RDMA");
        }

        @Override
        public Runnable hold(Message message) {
            throw new AssertionError("only for RDMA");
        }
    }
}
