package io.lnet.fuzz;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.lnd.o2ib.wire.Hello;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.lnd.o2ib.wire.Reject;
import io.lnet.testkit.sim.RawListener;
import io.lnet.testkit.sim.RawPeer;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * An o2ib peer sends anything as its handshake and its messages, over sound iWARP. The router must answer with well-formed
 * messages only, get over it, and leak nothing.
 */
final class O2iblndTarget implements Target {
    private static final String ADDRESS = "127.0.2.9";
    private static final Nid PEER = Nid.parse(ADDRESS + "@o2ib");
    private static final int PORT = 987;
    private static final long STAMP = 777;

    /** A byte counts a write in these, so that three writes fill a pipe's worth. */
    private static final int UNIT_BYTES = 200;

    private enum Action {
        /** With the router's stamp filled in. */
        SEND,
        SEND_AS_IS,
        /** With the stamp, and the cookie of one of the router's messages. */
        RESPOND,
        WRITE,
        DIAL,
        ACCEPT,
        REJECT,
        BE_SENT_TO,
        WAIT,
        RELOAD
    }

    private final List<O2ibLink> links = new ArrayList<>();
    private int sourcePort = 1023;

    @Override
    public boolean accepts(byte[] input) {
        try (Site site = new Site()) {
            site.add(Site.HONEST_TCP);
            boolean accepted;
            try (RawListener listener = RawPeer.listen(site.network, SimulatedNetwork.address(ADDRESS, PORT))) {
                for (Script.Step<Action> step : Script.read(input, Action.values())) {
                    take(site, listener, step.action(), step.data());
                    links.forEach(O2ibLink::receive);
                }
                accepted = !links.isEmpty() && links.getLast().isOpen();
                links.forEach(O2ibLink::close);
            }
            site.assertRouterRecovers(Site.HONEST_O2IB);
            return accepted;
        }
    }

    private void take(Site site, RawListener listener, Action action, byte[] data) {
        int number = Script.byteAt(data, 0);
        switch (action) {
            case SEND -> onLink(link -> link.send(link.stamped(data)));
            case SEND_AS_IS -> onLink(link -> link.send(data));
            case RESPOND -> onLink(link -> link.respond(number, Script.from(data, 1)));
            case WRITE ->
                onLink(link -> link.write(
                        (Script.byteAt(data, 1) + 250 * Script.byteAt(data, 2)) * UNIT_BYTES, number * UNIT_BYTES));
            case DIAL ->
                links.add(O2ibLink.dialled(
                        RawPeer.connect(
                                site.network,
                                SimulatedNetwork.address(ADDRESS, sourcePort--),
                                SimulatedNetwork.address("127.0.2.1", PORT)),
                        data));
            case ACCEPT, REJECT -> {
                if (listener.pending() > 0) {
                    links.add(O2ibLink.answered(listener.accept(), action == Action.ACCEPT, data));
                }
            }
            case BE_SENT_TO ->
                site.router.send(
                        PEER,
                        Workload.of(Operation.MIXED, number * 40).withCount(2).withConcurrency(2));
            case WAIT -> site.network.advance(Duration.ofMillis(number * 50L));
            case RELOAD -> site.router.reload(NetType.O2IB);
        }
    }

    private void onLink(Consumer<O2ibLink> action) {
        if (!links.isEmpty()) {
            action.accept(links.getLast());
        }
    }

    @Override
    public List<byte[]> seeds() {
        Lnet direct = new Lnet(PEER, Site.ROUTER_O2IB);
        Lnet routed = new Lnet(PEER, Site.HONEST_TCP);
        ByteOrder order = ByteOrder.LITTLE_ENDIAN;
        byte[] latest = {0};
        byte[] done = frame(FrameType.PUT_DONE, order, frame -> frame.status(4800));
        return List.of(
                new Script()
                        .then(Action.DIAL, hello(FrameType.CONNREQ, ByteOrder.BIG_ENDIAN))
                        .then(Action.SEND, immediate(ByteOrder.BIG_ENDIAN, routed.put(20)))
                        .then(Action.SEND, immediate(ByteOrder.BIG_ENDIAN, direct.push(Nid.parse("127.0.2.10@o2ib"))))
                        .bytes(),
                new Script()
                        .then(Action.DIAL, hello(FrameType.CONNREQ, order))
                        .then(Action.SEND, request(FrameType.PUT_REQ, routed.put(4800), frame -> frame.cookie(42)))
                        .then(Action.WRITE, new byte[] {24, 0})
                        .then(Action.RELOAD)
                        .then(Action.RESPOND, latest, done)
                        .bytes(),
                new Script()
                        .then(Action.DIAL, hello(FrameType.CONNREQ, order))
                        .then(Action.SEND, request(FrameType.GET_REQ, direct.get(5000), O2iblndTarget::sink))
                        .then(Action.SEND, immediate(order, routed.get(5000)))
                        .then(Action.RESPOND, latest, frame(FrameType.PUT_ACK, order, O2iblndTarget::sink))
                        .bytes(),
                new Script()
                        .then(Action.DIAL, hello(FrameType.CONNREQ, order))
                        .then(
                                Action.SEND,
                                request(FrameType.PUT_REQ, routed.putHeader(150_000), frame -> frame.cookie(42)))
                        .then(Action.WRITE, new byte[] {(byte) 250, 0, 0})
                        .then(Action.WRITE, new byte[] {(byte) 250, 0, 1})
                        .then(Action.WRITE, new byte[] {(byte) 250, 0, 2})
                        .then(Action.RESPOND, latest, frame(FrameType.PUT_DONE, order, frame -> frame.status(150_000)))
                        .bytes(),
                new Script()
                        .then(Action.BE_SENT_TO, new byte[] {120})
                        .then(Action.REJECT, reject())
                        .then(Action.WAIT, new byte[] {25})
                        .then(Action.ACCEPT, hello(FrameType.CONNACK, order))
                        .then(Action.WRITE, new byte[] {24, 0})
                        .then(Action.RESPOND, latest, frame(FrameType.GET_DONE, order, frame -> frame.status(4800)))
                        .then(Action.RESPOND, new byte[] {1}, frame(FrameType.PUT_NAK, order, frame -> frame.status(0)))
                        .bytes());
    }

    private static byte[] hello(FrameType type, ByteOrder order) {
        return new Hello(type, Frame.VERSION, PEER.value(), STAMP, Site.ROUTER_O2IB.value(), 0, Limits.of(8, 257))
                .encode(order, false);
    }

    private static byte[] reject() {
        return new Reject(Frame.VERSION, Reject.Reason.CONN_STALE, STAMP, Limits.of(8, 257))
                .encode(ByteOrder.LITTLE_ENDIAN);
    }

    private static void sink(Frame frame) {
        frame.descriptor(5, 2).fragment(0, 0x1000, 4096).fragment(1, 0x8000, 4096);
    }

    private static byte[] immediate(ByteOrder order, byte[] message) {
        byte[] bytes = frame(FrameType.IMMEDIATE, order, frame -> frame.length(Frame.LNET_HEADER_AT + message.length));
        System.arraycopy(message, 0, bytes, Frame.LNET_HEADER_AT, message.length);
        return bytes;
    }

    private static byte[] request(FrameType type, byte[] message, Consumer<Frame> body) {
        byte[] bytes = frame(type, ByteOrder.LITTLE_ENDIAN, body);
        System.arraycopy(message, 0, bytes, Frame.LNET_HEADER_AT, Header.BYTES);
        return bytes;
    }

    private static byte[] frame(FrameType type, ByteOrder order, Consumer<Frame> body) {
        byte[] bytes = new byte[Frame.MAX_BYTES];
        Frame frame = new Frame()
                .start(MemorySegment.ofArray(bytes), 0, type, order)
                .source(PEER.value(), STAMP)
                .destination(Site.ROUTER_O2IB.value(), 0);
        body.accept(frame);
        return Arrays.copyOf(bytes, frame.length());
    }
}
