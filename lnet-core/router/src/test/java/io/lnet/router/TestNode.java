package io.lnet.router;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;
import io.lnet.internal.admin.Credits;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PeerNiStatus;
import io.lnet.internal.admin.PeerStatus;
import io.lnet.internal.admin.PingInfo;
import io.lnet.internal.admin.RouteStatus;
import io.lnet.internal.admin.RoutingStatus;
import io.lnet.internal.admin.Statistics;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.PortalHandler;
import io.lnet.internal.endpoint.Target;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import io.lnet.testkit.support.Bytes;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A router with a portal that keeps what it is sent and serves a known pattern. */
final class TestNode {
    static final int PORTAL = 7;

    /** How an operation ended, and what its buffer then held. */
    static final class Outcome {
        final int errno;
        final byte[] bytes;

        Outcome(int errno, byte[] bytes) {
            this.errno = errno;
            this.bytes = bytes;
        }
    }

    final SimulatedPlatform platform;
    final Router router;
    final List<byte[]> received = new ArrayList<>();
    private final SimulatedNetwork network;

    TestNode(SimulatedNetwork network, SimulatedPlatform platform, Router router) {
        this.network = network;
        this.platform = platform;
        this.router = router;
        router.endpoint().serve(PORTAL, new PortalHandler() {
            // The match bits give the size of the buffer.
            @Override
            public Buffer match(Header request) {
                int size = (int) request.matchBits();
                return bufferOf(request.type() == MessageType.GET ? Bytes.pattern(size) : new byte[size]);
            }

            @Override
            public void completed(Header request, Buffer buffer, int errno, int length) {
                if (errno == 0 && request.type() == MessageType.PUT) {
                    received.add(bytesOf(buffer, request.offset() + length));
                }
            }
        });
    }

    CompletableFuture<Outcome> startPut(Target target, int size, boolean acknowledged) {
        CompletableFuture<Outcome> outcome = new CompletableFuture<>();
        Buffer payload = bufferOf(Bytes.pattern(size));
        router.endpoint()
                .put(target, 0, payload, acknowledged, (errno, length) -> end(outcome, errno, payload, length));
        return outcome;
    }

    CompletableFuture<Outcome> startPut(String nid, int size) {
        return startPut(new Target(Nid.parse(nid), PORTAL, size, 0), size, true);
    }

    /** Sends without asking for an ACK, and lets the network settle. */
    int post(String nid) {
        int errno = network.await(startPut(new Target(Nid.parse(nid), PORTAL, 8, 0), 8, false)).errno;
        network.runUntilIdle();
        return errno;
    }

    Outcome put(String nid, int size) {
        Outcome outcome = network.await(startPut(nid, size));
        network.runUntilIdle();
        return outcome;
    }

    Outcome get(Target target, int sinkSize) {
        CompletableFuture<Outcome> outcome = new CompletableFuture<>();
        Buffer sink = bufferOf(new byte[sinkSize]);
        router.endpoint().get(target, sink, (errno, length) -> end(outcome, errno, sink, length));
        return network.await(outcome);
    }

    Outcome get(String nid, int size) {
        return get(new Target(Nid.parse(nid), PORTAL, size, 0), size);
    }

    PingInfo ping(String nid) {
        return network.await(router.administration().ping(Nid.parse(nid), Duration.ofSeconds(2)));
    }

    Statistics statistics() {
        return network.await(router.administration().statistics());
    }

    Credits largePool() {
        return network.await(router.administration().routing()).loops().stream()
                .map(RoutingStatus.Pools::large)
                .reduce(Credits::plus)
                .orElseThrow();
    }

    List<NiStatus> nis() {
        return network.await(router.administration().nis());
    }

    NiStatus ni(String nid) {
        return nis().stream()
                .filter(ni -> Nid.parse(nid).equals(ni.nid()))
                .findFirst()
                .orElseThrow();
    }

    List<PeerStatus> peers() {
        return network.await(router.administration().peers());
    }

    PeerNiStatus peerNi(String nid) {
        return peers().stream()
                .flatMap(peer -> peer.nis().stream())
                .filter(ni -> ni.nid().equals(Nid.parse(nid)))
                .findFirst()
                .orElseThrow();
    }

    List<Boolean> routesUp() {
        network.runUntilIdle();
        return network.await(router.administration().routes()).stream()
                .map(RouteStatus::up)
                .toList();
    }

    private static void end(CompletableFuture<Outcome> outcome, int errno, Buffer buffer, int length) {
        if (!outcome.complete(new Outcome(errno, bytesOf(buffer, length)))) {
            throw new AssertionError("completed twice");
        }
    }

    private Buffer bufferOf(byte[] bytes) {
        Buffer buffer = new Buffer(platform.memory().allocate(bytes.length), 0, bytes.length);
        buffer.memory().copyFrom(MemorySegment.ofArray(bytes));
        return buffer;
    }

    private static byte[] bytesOf(Buffer buffer, int length) {
        return buffer.memory().asSlice(0, length).toArray(ValueLayout.JAVA_BYTE);
    }
}
