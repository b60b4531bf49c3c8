package io.lnet.network.limits;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.message.Header;
import io.lnet.internal.admin.Statistics;
import io.lnet.internal.config.RouterConfig;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.router.Router;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Thousands of tcp peers of one router on a simulated network. It prints what became of them. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is a whole array.
final class Crowd {
    private static final Nid ROUTER = Nid.parse("127.0.0.1@tcp");
    private static final int HELLO_BYTES = 56;
    private static final int FRAME_BYTES = 24 + Header.BYTES;
    private static final int CONNECTION_TYPES = 3;

    private final SimulatedNetwork network = new SimulatedNetwork(988);
    private final SimulatedPlatform peers = network.addHost(1);
    private final MemorySegment scratch = Arena.ofAuto().allocate(1024);
    private final Router router;

    private Crowd(RouterConfig config) {
        network.shortTransfers(false);
        SimulatedPlatform host = network.addHost(4);
        router = new Router(host, config);
        router.bind(new TcpLnd());
        network.await(router.administration().started());
    }

    public static void main(String[] arguments) {
        RouterConfig config = RouterConfig.of(NiConfig.of(ROUTER));
        if (arguments[0].equals("connect")) {
            new Crowd(config).connectAtOnce(10_000);
        } else {
            new Crowd(config.with(GlobalKey.MAX_PEER_NIDS, 2000).with(GlobalKey.MAX_HANDSHAKES, 1000)).flood();
        }
    }

    /** Every socket is inside its handshake before the first gets through. Then each peer pings. */
    private void connectAtOnce(int count) {
        List<StreamSocket> sockets = new ArrayList<>();
        for (int i = 0; i < count * CONNECTION_TYPES; i++) {
            sockets.add(dial(peer(i / CONNECTION_TYPES), 1023 - i % CONNECTION_TYPES));
        }
        network.runUntilIdle();
        sockets.forEach(socket -> write(socket, request()));
        network.advance(Duration.ofSeconds(1));
        for (int i = 0; i < sockets.size(); i++) {
            write(sockets.get(i), hello(peer(i / CONNECTION_TYPES), 1 + i % CONNECTION_TYPES));
        }
        for (int i = 0; i < count; i++) {
            write(sockets.get(i * CONNECTION_TYPES), ping(peer(i)));
        }
        network.runUntilIdle();
        long answered = sockets.stream()
                .filter(socket -> read(socket) > HELLO_BYTES + FRAME_BYTES)
                .count();
        System.out.println(counters().get("connections") + " connections, " + answered + " pings answered");
    }

    /** Silent sockets, and pings from sources that do not exist, ten times a second. Then a real peer comes. */
    private void flood() {
        StreamSocket forger = join(peer(0));
        for (int round = 0; round < 100; round++) {
            for (int i = 0; i < 200; i++) {
                dial(peer(round * 200 + i), 512);
            }
            for (int i = 0; i < 2000; i++) {
                write(forger, ping(peer(1 + round * 2000 + i)));
            }
            network.advance(Duration.ofMillis(100));
        }
        Nid real = Nid.parse("127.200.0.1@tcp");
        StreamSocket socket = join(real);
        write(socket, ping(real));
        network.runUntilIdle();
        Statistics statistics = network.await(router.administration().statistics());
        System.out.println("answered: " + (read(socket) > HELLO_BYTES + FRAME_BYTES));
        System.out.println("dropped: " + statistics.drop().count());
        System.out.println("over the limit: " + counters().get("handshakes_over_limit"));
    }

    private Map<String, Long> counters() {
        return network.await(router.administration().nis()).getFirst().lndCounters();
    }

    private static Nid peer(int number) {
        return Nid.of(NetId.parse("tcp"), 0x7F01_0000 + number);
    }

    private StreamSocket join(Nid peer) {
        StreamSocket socket = dial(peer, 1023);
        network.runUntilIdle();
        write(socket, request());
        write(socket, hello(peer, 1));
        network.runUntilIdle();
        return socket;
    }

    private StreamSocket dial(Nid from, int port) {
        InetSocketAddress source = new InetSocketAddress(from.ipAddress(), port);
        InetSocketAddress target = new InetSocketAddress(ROUTER.ipAddress(), 988);
        return network.call(peers.control(), () -> peers.sockets().connect(source, target));
    }

    private void write(StreamSocket socket, ByteBuffer bytes) {
        scratch.copyFrom(MemorySegment.ofArray(bytes.array()));
        IoVector vector = new IoVector(1).add(scratch, 0, bytes.capacity());
        if (network.call(peers.control(), () -> socket.write(vector)) != bytes.capacity()) {
            throw new AssertionError("the router has closed a connection, or does not read it");
        }
    }

    private int read(StreamSocket socket) {
        return network.call(peers.control(), () -> socket.read(new IoVector(1).add(scratch, 0, 1024)));
    }

    private static ByteBuffer request() {
        return bytes(16).putInt(0xACCE7100).putInt(1).putLong(ROUTER.value());
    }

    private static ByteBuffer hello(Nid from, int type) {
        return bytes(HELLO_BYTES)
                .putInt(0, 0x45726963)
                .putInt(4, 3)
                .putLong(8, from.value())
                .putInt(24, Header.LUSTRE_PID)
                .putLong(32, 7)
                .putInt(48, type);
    }

    private static ByteBuffer ping(Nid source) {
        ByteBuffer frame = bytes(FRAME_BYTES).putInt(0, 0xC1);
        new Header()
                .asGet(0, Long.MIN_VALUE, 0, 272)
                .source(source)
                .destination(ROUTER)
                .writeTo(MemorySegment.ofArray(frame.array()), FRAME_BYTES - Header.BYTES);
        return frame;
    }

    private static ByteBuffer bytes(int length) {
        return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    }
}
