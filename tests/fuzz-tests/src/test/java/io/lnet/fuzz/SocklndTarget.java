package io.lnet.fuzz;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.testkit.sim.RawListener;
import io.lnet.testkit.sim.RawPeer;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.support.Bytes;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A tcp peer sends anything, on connections that either end dialled. The router must get over it and leak nothing. */
final class SocklndTarget implements Target {
    private static final String ADDRESS = "127.0.1.9";
    private static final Nid PEER = Nid.parse(ADDRESS + "@tcp");
    private static final Nid IPV6_PEER = Nid.parse("fd00::9@tcp1");
    private static final int PORT = 988;

    private enum Action {
        SEND,
        SEND_ZEROS,
        DIAL,
        DIAL_IPV6,
        ANSWER,
        SWITCH,
        HANG_UP,
        BE_SENT_TO,
        WAIT,
        RELOAD
    }

    private final List<RawPeer> links = new ArrayList<>();
    private int sourcePort = 1023;

    @Override
    public boolean accepts(byte[] input) {
        try (Site site = new Site()) {
            site.add(Site.HONEST_O2IB);
            boolean accepted;
            try (RawListener listener = RawPeer.listen(site.network, SimulatedNetwork.address(ADDRESS, PORT))) {
                Script.read(input, Action.values()).forEach(step -> take(site, listener, step.action(), step.data()));
                accepted = !links.isEmpty() && links.stream().noneMatch(RawPeer::isClosed);
                links.forEach(RawPeer::close);
            }
            site.assertRouterRecovers(Site.HONEST_TCP);
            return accepted;
        }
    }

    private void take(Site site, RawListener listener, Action action, byte[] data) {
        int number = Script.byteAt(data, 0);
        switch (action) {
            case SEND -> send(data);
            case SEND_ZEROS -> send(new byte[number * 1024]);
            case DIAL -> dial(site, PEER, Site.ROUTER_TCP, data);
            case DIAL_IPV6 -> dial(site, IPV6_PEER, Site.ROUTER_IPV6, data);
            case ANSWER -> {
                if (listener.pending() > 0) {
                    links.add(listener.accept());
                    send(data);
                }
            }
            case SWITCH -> {
                if (!links.isEmpty()) {
                    links.add(links.remove(number % links.size()));
                }
            }
            case HANG_UP -> {
                if (!links.isEmpty()) {
                    links.removeLast().close();
                }
            }
            case BE_SENT_TO ->
                site.router.send(
                        PEER,
                        Workload.of(Operation.MIXED, number * 40).withCount(2).withConcurrency(2));
            case WAIT -> site.network.advance(Duration.ofMillis(number * 50L));
            case RELOAD -> site.router.reload(NetType.TCP);
        }
    }

    private void dial(Site site, Nid from, Nid to, byte[] data) {
        links.add(RawPeer.connect(
                site.network,
                new InetSocketAddress(from.ipAddress(), sourcePort--),
                new InetSocketAddress(to.ipAddress(), PORT)));
        send(data);
    }

    private void send(byte[] data) {
        if (!links.isEmpty() && data.length > 0) {
            links.getLast().send(data).readAvailable();
        }
    }

    @Override
    public List<byte[]> seeds() {
        Lnet direct = new Lnet(PEER, Site.ROUTER_TCP);
        Lnet routed = new Lnet(PEER, Site.HONEST_O2IB);
        List<byte[]> seeds = new ArrayList<>();
        for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
            int version = order == ByteOrder.BIG_ENDIAN ? 2 : 3;
            seeds.add(new Script()
                    .then(Action.DIAL, request(order), hello(order, version, 0))
                    .then(Action.SEND, frame(order, 0, direct.ping()), frame(order, 5, routed.put(30)))
                    .then(Action.RELOAD)
                    .then(Action.SEND, frame(order, 0, routed.get(5000)))
                    .bytes());
        }
        ByteOrder order = ByteOrder.LITTLE_ENDIAN;
        seeds.add(new Script()
                .then(Action.DIAL, request(order), hello(order, 3, 1))
                .then(Action.SEND, frame(order, 0, direct.push(Nid.parse("127.0.1.10@tcp"))))
                .then(Action.SEND, frame(order, 0, direct.ack()), frame(order, 0, direct.reply(8)))
                .bytes());
        seeds.add(new Script()
                .then(Action.BE_SENT_TO, new byte[] {120})
                .then(Action.ANSWER, hello(order, 3, 1))
                .then(Action.ANSWER, hello(order, 3, 3))
                .then(Action.ANSWER, hello(order, 3, 2))
                .then(Action.SWITCH, new byte[] {0})
                .then(Action.SEND, frame(order, 0, direct.put(9)), noop(order))
                .then(Action.WAIT, new byte[] {2})
                .bytes());
        seeds.add(new Script()
                .then(Action.DIAL, request(order), hello(order, 3, 0))
                .then(Action.SEND, frame(order, 0, routed.putHeader(130 * 1024)))
                .then(Action.SEND_ZEROS, new byte[] {100})
                .then(Action.RELOAD)
                .then(Action.SEND_ZEROS, new byte[] {30})
                .bytes());
        seeds.addAll(seedsOfVersion4());
        return seeds;
    }

    private static List<byte[]> seedsOfVersion4() {
        ByteOrder order = ByteOrder.LITTLE_ENDIAN;
        Lnet direct = new Lnet(IPV6_PEER, Site.ROUTER_IPV6);
        Lnet routed = new Lnet(IPV6_PEER, Site.HONEST_O2IB);
        Lnet toIpv6 = new Lnet(PEER, IPV6_PEER);
        byte[] largeRequest = ByteBuffer.allocate(8 + Nid.LARGE_BYTES)
                .order(order)
                .putInt(0xACCE7100)
                .putInt(2)
                .put(Site.ROUTER_IPV6.toLargeBytes())
                .array();
        return List.of(
                new Script()
                        .then(Action.DIAL_IPV6, largeRequest, largeHello(IPV6_PEER, Site.ROUTER_IPV6))
                        .then(
                                Action.SEND,
                                frame(order, 0, direct.enlarged(direct.push(Nid.parse("fd00::a@tcp1"), PEER))))
                        .then(Action.SEND, frame(order, 0, routed.enlarged(routed.put(9))))
                        .bytes(),
                new Script()
                        .then(Action.DIAL_IPV6, largeRequest, largeHello(IPV6_PEER, Site.ROUTER_IPV6))
                        .then(Action.DIAL, request(order), largeHello(PEER, Site.ROUTER_TCP))
                        .then(Action.SEND, frame(order, 0, toIpv6.enlarged(toIpv6.put(9))))
                        .bytes());
    }

    private static byte[] largeHello(Nid source, Nid destination) {
        return ByteBuffer.allocate(80)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(0x45726963)
                .putInt(4)
                .put(source.toLargeBytes())
                .put(destination.toLargeBytes())
                .putInt(12_345)
                .putLong(56, 7)
                .array();
    }

    private static byte[] request(ByteOrder order) {
        return ByteBuffer.allocate(16)
                .order(order)
                .putInt(0xACCE7100)
                .putInt(1)
                .putLong(Site.ROUTER_TCP.value())
                .array();
    }

    private static byte[] hello(ByteOrder order, int version, int type) {
        return ByteBuffer.allocate(56)
                .order(order)
                .putInt(0x45726963)
                .putInt(version)
                .putLong(PEER.value())
                .putLong(Site.ROUTER_TCP.value())
                .putInt(12_345)
                .putLong(32, 7)
                .putInt(48, type)
                .array();
    }

    private static byte[] frame(ByteOrder order, long cookie, byte[] message) {
        return Bytes.join(
                ByteBuffer.allocate(24)
                        .order(order)
                        .putInt(0xC1)
                        .putLong(8, cookie)
                        .array(),
                message);
    }

    private static byte[] noop(ByteOrder order) {
        return ByteBuffer.allocate(24).order(order).putInt(0xC0).array();
    }
}
