package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Header;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.lnd.o2ib.connect.Handles;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.lnd.o2ib.wire.Hello;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.lnd.o2ib.wire.Reject;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import io.lnet.testkit.support.Bytes;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.ConnParam;
import io.lnet.verbs.Device;
import io.lnet.verbs.EventChannel;
import io.lnet.verbs.EventHandler;
import io.lnet.verbs.QpInitAttr;
import io.lnet.verbs.QueuePair;
import io.lnet.verbs.Teardown;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** A peer with no protocol logic: it does over verbs exactly what the test says, one connection at a time. */
final class ScriptedPeer implements EventHandler {
    static final int MEMORY_BYTES = 2 * Header.MTU;
    private static final int RECEIVES = 600;

    final Nid nid;
    long stamp = 777;
    ByteOrder order = ByteOrder.LITTLE_ENDIAN;
    int sourcePort;

    /** What the peer's writes read, and what its sinks cover. */
    final Slab memory;

    /** Connect requests that are not yet answered. */
    final Deque<CmEvent> requests = new ArrayDeque<>();

    /** If set, refuses each request at once. */
    Reject standingReject;

    int requestCount;

    private final InetAddress address;
    private final SimulatedNetwork network;
    private final SimulatedPlatform platform;
    private final EventLoop loop;
    private final Slab receives;
    private final Deque<Frame> inbox = new ArrayDeque<>();
    private final Deque<byte[]> inboxBytes = new ArrayDeque<>();
    private final List<CmEvent> events = new ArrayList<>();
    private final IbvWC[] batch = {new IbvWC()};
    private final IbvPd domain;
    private final EventChannel channel;
    private final CompletionQueue completions;
    private CmId id;
    private Hello remote;
    private byte[] lastBytes;

    ScriptedPeer(SimulatedNetwork network, Nid nid) {
        this(network, nid, nid.ipAddress());
    }

    /** One that is seen at another address than its NID's. */
    ScriptedPeer(SimulatedNetwork network, Nid nid, InetAddress address) {
        this.address = address;
        this.network = network;
        this.nid = nid;
        platform = network.addHost(1);
        loop = platform.control();
        memory = platform.memory().allocate(MEMORY_BYTES);
        receives = platform.memory().allocate((long) RECEIVES * Frame.MAX_BYTES);
        Device device = network.call(loop, () -> new IwarpProvider().open(platform, (Inet4Address) address));
        domain = network.call(loop, device::allocPd);
        channel = network.call(loop, () -> device.createEventChannel(loop));
        completions = network.call(loop, () -> device.createCQ(loop));
        act(() -> {
            channel.handler(this);
            completions.onReady(this::poll);
        });
    }

    private void act(Teardown.Step action) {
        network.call(loop, () -> {
            action.run();
            return true;
        });
        network.runUntilIdle();
    }

    ScriptedPeer listen() {
        act(() -> {
            CmId listener = channel.createId(RdmaCm.RDMA_PS_TCP);
            listener.bindAddr(new InetSocketAddress(nid.ipAddress(), 987));
            listener.listen(16);
        });
        return this;
    }

    Hello request(Nid to, int depth) {
        return new Hello(FrameType.CONNREQ, Frame.VERSION, nid.value(), stamp, to.value(), 0, Limits.of(depth, 257));
    }

    /** Dials and sends the first message, and returns the CONNACK. */
    Hello connect(Nid to, int depth) {
        Hello ack = connectSilently(to, depth);
        send(FrameType.NOOP, frame -> {});
        return ack;
    }

    Hello connectSilently(Nid to, int depth) {
        CmEvent outcome = dial(to, request(to, depth).encode(order, false));
        assertThat(outcome.type()).isEqualTo(EventType.RDMA_CM_EVENT_ESTABLISHED);
        remote = decode(outcome);
        return remote;
    }

    CmEvent dial(Nid to, byte[] privateData) {
        act(() -> {
            id = channel.createId(RdmaCm.RDMA_PS_TCP);
            id.resolveAddr(
                    new InetSocketAddress(address, sourcePort), new InetSocketAddress(to.ipAddress(), 987), 1000);
        });
        act(() -> id.resolveRoute(1000));
        act(() -> {
            createQueuePair();
            id.connect(new ConnParam(privateData));
        });
        return events.getLast();
    }

    Reject dialForReject(Nid to, byte[] privateData) {
        CmEvent outcome = dial(to, privateData);
        assertThat(outcome.type()).isEqualTo(EventType.RDMA_CM_EVENT_REJECTED);
        return Reject.decode(outcome.privateData());
    }

    /** The oldest request that is not yet answered. */
    Hello pending() {
        return decode(requests.getFirst());
    }

    void accept() {
        accept(ack(pending().limits()));
    }

    Hello ack(Limits limits) {
        Hello request = pending();
        return new Hello(
                FrameType.CONNACK,
                Frame.VERSION,
                nid.value(),
                stamp,
                request.sourceNid(),
                request.sourceStamp(),
                limits);
    }

    void accept(Hello ack) {
        remote = pending();
        id = requests.removeFirst().id();
        act(() -> {
            createQueuePair();
            id.accept(new ConnParam(ack.encode(order, true)));
        });
    }

    void reject(byte[] privateData) {
        CmId refused = requests.removeFirst().id();
        act(() -> {
            refused.reject(privateData);
            refused.destroyId();
        });
    }

    private void createQueuePair() throws IOException {
        QueuePair queuePair = id.createQP(domain, new QpInitAttr(completions, 1024, RECEIVES, 64));
        for (int i = 0; i < RECEIVES; i++) {
            queuePair.postRecv(i + 1L, receives, (long) i * Frame.MAX_BYTES, Frame.MAX_BYTES);
        }
    }

    void disconnect() {
        act(id::disconnect);
    }

    boolean isConnected() {
        return events.stream()
                .noneMatch(event -> event.id().equals(id) && event.type() == EventType.RDMA_CM_EVENT_DISCONNECTED);
    }

    void send(FrameType type, Consumer<Frame> body) {
        send(type, null, body);
    }

    void send(FrameType type, Header header, Consumer<Frame> body) {
        sendBytes(encode(type, header, body));
    }

    /** An IMMEDIATE gets the pattern as its payload. */
    byte[] encode(FrameType type, Header header, Consumer<Frame> body) {
        byte[] bytes = new byte[Frame.MAX_BYTES];
        Frame frame = new Frame()
                .start(MemorySegment.ofArray(bytes), 0, type, order)
                .source(nid.value(), stamp)
                .destination(remote.sourceNid(), remote.sourceStamp());
        if (header != null) {
            header.writeTo(MemorySegment.ofArray(bytes), Frame.LNET_HEADER_AT);
        }
        if (type == FrameType.IMMEDIATE) {
            int length = header.payloadLength();
            System.arraycopy(Bytes.pattern(length), 0, bytes, Frame.PAYLOAD_AT, length);
            frame.length(Frame.PAYLOAD_AT + length);
        }
        body.accept(frame);
        return Arrays.copyOf(bytes, frame.length());
    }

    void sendBytes(byte[] bytes) {
        Slab slab = platform.memory().allocate(Math.max(1, bytes.length));
        MemorySegment.copy(bytes, 0, slab.memory(), ValueLayout.JAVA_BYTE, 0, bytes.length);
        act(() ->
                assertThat(id.getQp().postSend(0, slab, 0, bytes.length, true)).isZero());
    }

    Header putHeader(int bytes) {
        return new Header().asPut(1, 0, 0, 0, bytes).source(nid).destination(new Nid(remote.sourceNid()));
    }

    Header getHeader(int bytes) {
        return new Header().asGet(1, 0, 0, bytes).source(nid).destination(new Nid(remote.sourceNid()));
    }

    void sendImmediate(int bytes) {
        send(FrameType.IMMEDIATE, putHeader(bytes), frame -> {});
    }

    /** Starts a PUT sequence and returns the PUT_ACK. */
    Frame requestPut(int bytes) {
        send(FrameType.PUT_REQ, putHeader(bytes), frame -> frame.cookie(42));
        return expect(FrameType.PUT_ACK);
    }

    void finish(FrameType type, long cookie, int status) {
        send(type, frame -> frame.cookie(cookie).status(status));
    }

    /** Writes that much of the pattern to the start of the frame's sink. */
    void write(Frame sink, int bytes) {
        MemorySegment.copy(Bytes.pattern(bytes), 0, memory.memory(), ValueLayout.JAVA_BYTE, 0, bytes);
        act(() -> id.getQp().postWrite(0, memory, 0, bytes, sink.fragmentAddress(0), sink.key(), true));
    }

    /** Describes a sink of those fragments, laid out backwards and with gaps. */
    Consumer<Frame> sink(int... lengths) {
        int key = network.call(loop, () -> (int) id.getQp().openKey(0, memory, 0, MEMORY_BYTES));
        long base = network.call(loop, () -> id.getQp().keyAddress(key));
        return frame -> {
            frame.descriptor(key, lengths.length);
            long end = MEMORY_BYTES;
            for (int i = 0; i < lengths.length; i++) {
                end -= lengths[i] + 16L;
                frame.fragment(i, base + end, lengths[i]);
            }
        };
    }

    /** What a {@link #sink} of those fragments holds. */
    byte[] gather(int... lengths) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        long end = MEMORY_BYTES;
        for (int length : lengths) {
            end -= length + 16L;
            out.writeBytes(memory.memory().asSlice(end, length).toArray(ValueLayout.JAVA_BYTE));
        }
        return out.toByteArray();
    }

    Frame expect(FrameType type) {
        assertThat(inbox.stream().map(Frame::type)).startsWith(type);
        lastBytes = inboxBytes.removeFirst();
        return inbox.removeFirst();
    }

    /** The bytes of the message that {@link #expect} last returned. */
    byte[] lastBytes() {
        return lastBytes;
    }

    List<Frame> takeAll() {
        List<Frame> all = List.copyOf(inbox);
        inbox.clear();
        inboxBytes.clear();
        return all;
    }

    private void poll() {
        while (completions.poll(batch) > 0) {
            IbvWC done = batch[0];
            if (done.getStatus() == 0 && done.getOpcode() == CompletionQueue.OPCODE_RECV) {
                byte[] bytes = receives.memory()
                        .asSlice((done.getWr_id() - 1) * Frame.MAX_BYTES, done.getByte_len())
                        .toArray(ValueLayout.JAVA_BYTE);
                try {
                    inbox.add(new Frame().read(MemorySegment.ofArray(bytes), 0, bytes.length));
                    inboxBytes.add(bytes);
                } catch (ProtocolViolation e) {
                    throw new AssertionError(e);
                }
            }
        }
    }

    private static Hello decode(CmEvent event) {
        try {
            return Hello.decode(event.privateData());
        } catch (ProtocolViolation e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public void onCmEvent(CmEvent event) {
        if (event.type() != EventType.RDMA_CM_EVENT_CONNECT_REQUEST) {
            events.add(event);
            return;
        }
        requestCount++;
        if (standingReject == null) {
            requests.add(event);
        } else {
            Handles.reject(event.id(), standingReject);
        }
    }

    @Override
    public void onQueuePairEvent(CmId about, AsyncEvent event) {}

    @Override
    public void onQueuePairRefused(CmId id, int errno) {
        throw new AssertionError("the scripted peer's queue pair was refused");
    }
}
