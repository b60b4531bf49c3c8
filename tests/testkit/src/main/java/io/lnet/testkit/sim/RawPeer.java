package io.lnet.testkit.sim;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.SocketHandler;
import io.lnet.api.io.StreamSocket;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * One end of a connection that a test plays byte by byte, from a privileged host that has every loopback address. Each
 * method runs the network. It reads only when told to, so a test that does not read holds the other end back.
 */
public final class RawPeer implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(10);

    private final SimulatedNetwork network;
    private final SimulatedSocket socket;
    private final EventLoop loop;
    private final Queue<MemorySegment> unsent = new ArrayDeque<>();
    private long headSent;

    RawPeer(SimulatedNetwork network, StreamSocket socket) {
        this.network = network;
        this.socket = (SimulatedSocket) socket;
        loop = network.rawHost().control();
        network.run(loop, () -> {
            socket.attach(loop, new Flusher());
            socket.wantRead(false);
        });
    }

    /** Dials and waits for the outcome; a refusal shows in {@link #isClosed} and {@link #errno}. Port 0 picks any. */
    public static RawPeer connect(SimulatedNetwork network, InetSocketAddress local, InetSocketAddress remote) {
        SimulatedPlatform host = adopt(network, local);
        RawPeer peer = new RawPeer(
                network, network.call(host.control(), () -> host.sockets().connect(local, remote)));
        network.runUntil(() -> !peer.socket.isConnecting(), PATIENCE);
        network.runUntilIdle();
        return peer;
    }

    public static RawListener listen(SimulatedNetwork network, InetSocketAddress address) {
        return new RawListener(network, adopt(network, address), address);
    }

    public InetSocketAddress localAddress() {
        return socket.localAddress();
    }

    public InetSocketAddress remoteAddress() {
        return socket.remoteAddress();
    }

    /** Sends the bytes and runs until idle. What the other end has no room for follows when it does. */
    public RawPeer send(byte[] bytes) {
        unsent.add(Arena.ofAuto().allocateFrom(JAVA_BYTE, bytes));
        network.run(loop, () -> socket.wantWrite(true));
        return this;
    }

    /** The bytes given to {@link #send} that have not reached the other end's receive buffer. */
    public long undeliveredBytes() {
        network.runUntilIdle();
        return unsent.stream().mapToLong(MemorySegment::byteSize).sum()
                - headSent
                + network.call(loop, socket::unacknowledgedBytes);
    }

    /** Reads exactly this many bytes, letting time pass if need be. It fails the test if they do not come. */
    public byte[] read(int length) {
        MemorySegment bytes = Arena.ofAuto().allocate(length);
        for (int done = 0; done < length; ) {
            network.runUntil(() -> socket.unreadBytes() > 0 || socket.isEnded(), PATIENCE);
            IoVector rest = new IoVector(1).add(bytes, done, length - done);
            int count = network.call(loop, () -> socket.read(rest));
            if (count < 0) {
                throw new AssertionError("the connection ended after " + done + " of " + length + " bytes");
            }
            done += count;
        }
        return bytes.toArray(JAVA_BYTE);
    }

    /** Reads everything that comes without time passing. */
    public byte[] readAvailable() {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (int count = available(); count > 0; count = available()) {
            all.writeBytes(read(count));
        }
        return all.toByteArray();
    }

    /** The bytes in the receive buffer once the network is idle. */
    public int available() {
        network.runUntilIdle();
        return socket.unreadBytes();
    }

    /** Whether, once the network is idle, the other end's close or reset has arrived. Bytes may still be unread. */
    public boolean isClosed() {
        network.runUntilIdle();
        return socket.isEnded();
    }

    /** Why the connection broke, or 0 if it has not. */
    public int errno() {
        return socket.errno();
    }

    /** Closes with a reset. */
    public void reset() {
        socket.abort();
        close();
    }

    /** Closes in order. Bytes that did not fit in the send buffer are lost. */
    @Override
    public void close() {
        network.run(loop, socket::close);
    }

    private static SimulatedPlatform adopt(SimulatedNetwork network, InetSocketAddress address) {
        SimulatedPlatform host = network.rawHost();
        InetAddress ip = address.getAddress();
        if (!ip.isAnyLocalAddress() && host.interfaces().byAddress(ip).isEmpty()) {
            host.addInterface(ip.getHostAddress(), ip.getHostAddress());
        }
        return host;
    }

    private final class Flusher implements SocketHandler {
        @Override
        public void onReadable() {
            throw new AssertionError("a raw peer never asks to read");
        }

        @Override
        public void onWritable() {
            MemorySegment head = unsent.peek();
            if (head == null) {
                socket.wantWrite(false);
                return;
            }
            headSent +=
                    Math.max(0, socket.write(new IoVector(1).add(head, headSent, (int) (head.byteSize() - headSent))));
            if (headSent == head.byteSize()) {
                unsent.remove();
                headSent = 0;
            }
        }

        @Override
        public void onError(int errno) {
            unsent.clear();
            headSent = 0;
        }
    }
}
