package io.lnet.bench;

import io.lnet.api.message.Header;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Completion;
import io.lnet.internal.endpoint.PortalHandler;
import io.lnet.internal.endpoint.Target;
import io.lnet.testkit.traffic.Rpcs;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Lustre write requests of 16 jobs and their replies between two nodes, without the data, so that each is accounted in full. */
final class RpcFlow {
    private static final int REQUEST_PORTAL = 6;
    private static final int REPLY_PORTAL = 4;
    private static final int IN_FLIGHT = 64;
    private static final int JOBS = 16;
    private static final int BEHIND_AN_EARLY_REPLY = 224;
    private static final Completion IGNORED = (errno, length) -> {};

    private final Node client;
    private final Node server;
    private final List<Buffer> requests = new ArrayList<>();
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong answered = new AtomicLong();
    private volatile boolean running;

    private record Portal(Buffer sink, Consumer<Header> onArrival) implements PortalHandler {
        @Override
        public Buffer match(Header request) {
            return sink;
        }

        @Override
        public void completed(Header request, Buffer buffer, int errno, int length) {
            onArrival.accept(request);
        }
    }

    RpcFlow(Node client, Node server) {
        this.client = client;
        this.server = server;
        for (int job = 0; job < JOBS; job++) {
            requests.add(holding(client, Rpcs.request(Rpcs.WRITE, "job." + job, 1000 + job, Header.MTU)));
        }
        Buffer reply = holding(server, Rpcs.reply());
        server.endpoint()
                .serve(
                        REQUEST_PORTAL,
                        new Portal(
                                holding(server, new byte[4096]),
                                request -> server.endpoint()
                                        .put(
                                                new Target(
                                                        client.nid(),
                                                        REPLY_PORTAL,
                                                        request.matchBits(),
                                                        BEHIND_AN_EARLY_REPLY),
                                                0,
                                                reply,
                                                false,
                                                IGNORED)));
        client.endpoint().serve(REPLY_PORTAL, new Portal(holding(client, new byte[4096]), header -> {
            if (running) {
                request();
            }
            answered.incrementAndGet();
        }));
    }

    private static Buffer holding(Node node, byte[] bytes) {
        Buffer buffer = new Buffer(node.endpoint().memory().allocate(bytes.length), 0, bytes.length);
        MemorySegment.copy(bytes, 0, buffer.memory(), ValueLayout.JAVA_BYTE, 0, bytes.length);
        return buffer;
    }

    private void request() {
        long id = sent.incrementAndGet();
        client.endpoint()
                .put(
                        new Target(server.nid(), REQUEST_PORTAL, id << 6, 0),
                        0,
                        requests.get((int) (id % JOBS)),
                        false,
                        IGNORED);
    }

    /** Keeps requests in flight for that time, and returns how many were answered. */
    long run(Duration time) {
        long before = answered.get();
        running = true;
        for (int i = 0; i < IN_FLIGHT; i++) {
            request();
        }
        Waits.pause(time);
        running = false;
        long count = answered.get() - before;
        Waits.until(() -> answered.get() == sent.get(), "the last replies");
        return count;
    }
}
