package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Thousands of tcp peers on one selector, since a whole {@link Node} for each would take threads of its own. Nothing moves
 * unless a thread is in {@link #runUntil}, and only one thread at a time may use a crowd.
 */
final class Crowd implements AutoCloseable {
    private static final int POLL_MS = 20;
    private static final int READ_BYTES = 1 << 18;
    private static final int SPARE_DESCRIPTORS = 500;

    final ByteBuffer input = ByteBuffer.allocateDirect(READ_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    final ByteBuffer payload = ByteBuffer.allocateDirect(Header.MTU);
    final Header header = new Header();
    final Selector selector;
    long bytesRead;
    private final List<CrowdPeer> peers = new ArrayList<>();
    private final ArrayDeque<CrowdSocket> unflushed = new ArrayDeque<>();
    private final int port;
    private boolean closed;

    Crowd(int acceptPort) throws IOException {
        port = acceptPort;
        selector = Selector.open();
    }

    /** Fails now, rather than minutes into a run, if this process and the router may not have so many sockets. */
    static void requireDescriptors(int sockets) throws IOException {
        Matcher limit =
                Pattern.compile("Max open files +(\\d+)").matcher(Files.readString(Path.of("/proc/self/limits")));
        if (limit.find() && Long.parseLong(limit.group(1)) < sockets + SPARE_DESCRIPTORS) {
            throw new Failure("this part needs " + (sockets + SPARE_DESCRIPTORS) + " descriptors, and 'ulimit -Hn' is "
                    + limit.group(1));
        }
    }

    /** Starts to connect a new peer, from a loopback address of its own, with one connection or Lustre's three. */
    CrowdPeer add(Nid gateway, int connections) throws IOException {
        return add(gateway, LoopbackNids.next(gateway.net()), connections);
    }

    private CrowdPeer add(Nid gateway, Nid nid, int connections) throws IOException {
        CrowdPeer peer = new CrowdPeer(this, nid, gateway);
        peers.add(peer);
        peer.connect(port, connections);
        return peer;
    }

    /** Adds peers, and returns once the router has discovered each of them. */
    List<CrowdPeer> join(Nid gateway, int count, int connections) throws IOException {
        return join(gateway, LoopbackNids.next(gateway.net(), count), connections);
    }

    List<CrowdPeer> join(Nid gateway, List<Nid> nids, int connections) throws IOException {
        List<CrowdPeer> joining = new ArrayList<>();
        AtomicInteger joined = new AtomicInteger();
        for (Nid nid : nids) {
            CrowdPeer peer = add(gateway, nid, connections);
            peer.introduce(joined::incrementAndGet);
            joining.add(peer);
            poll();
        }
        runUntil(() -> joined.get() == nids.size(), nids.size() + " peers joining");
        return joining;
    }

    CrowdPeer join(Nid gateway) throws IOException {
        return join(gateway, 1, 1).getFirst();
    }

    void runFor(Duration time) {
        long startNs = System.nanoTime();
        runUntil(() -> System.nanoTime() - startNs >= time.toNanos(), "a pause");
    }

    void runUntil(BooleanSupplier done, String what) {
        long startNs = System.nanoTime();
        while (!done.getAsBoolean()) {
            if (System.nanoTime() - startNs > Waits.LIMIT.toNanos()) {
                throw Waits.timeout(what, Waits.LIMIT);
            }
            turn(true);
        }
    }

    /** Does what can be done at once. */
    void poll() {
        turn(false);
    }

    void flushLater(CrowdSocket socket) {
        unflushed.addLast(socket);
    }

    private synchronized void turn(boolean mayWait) {
        if (closed) {
            throw new Failure("the run has ended");
        }
        try {
            while (!unflushed.isEmpty()) {
                unflushed.removeFirst().flush();
            }
            Consumer<SelectionKey> serve = key -> ((CrowdSocket) key.attachment()).onReady();
            if (mayWait) {
                selector.select(serve, POLL_MS);
            } else {
                selector.selectNow(serve);
            }
        } catch (IOException e) {
            throw new Failure("the crowd cannot wait for its sockets", e);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        selector.close();
        for (CrowdPeer peer : peers) {
            peer.close();
        }
    }
}
