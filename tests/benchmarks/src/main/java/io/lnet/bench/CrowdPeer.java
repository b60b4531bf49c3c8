package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.internal.admin.PingInfo;
import io.lnet.router.discovery.PingCodec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A multi-rail node with one NID, which answers pings, acknowledges PUTs, and sends all on its first connection. */
final class CrowdPeer {
    private static final long PING_BITS = 0x8000_0000_0000_0000L;
    private static final int PING_BYTES = PingCodec.bytesFor(16);
    private static final int PORTAL = 9;

    private static final int SMALL_RECEIVE_BYTES = 128 << 10;

    private final Crowd crowd;
    private final Nid nid;
    private final Nid gateway;
    private final List<CrowdSocket> sockets = new ArrayList<>();
    private final Map<Long, Runnable> awaited = new HashMap<>();
    private long lastCookie;
    private int greetings;
    private Runnable whenConnected = () -> {};

    CrowdPeer(Crowd crowd, Nid nid, Nid gateway) {
        this.crowd = crowd;
        this.nid = nid;
        this.gateway = gateway;
    }

    Nid nid() {
        return nid;
    }

    Nid gateway() {
        return gateway;
    }

    /** The types that follow CONTROL are BULK_IN and BULK_OUT. */
    void connect(int port, int connections) throws IOException {
        for (int i = 0; i < connections; i++) {
            sockets.add(new CrowdSocket(crowd, this, port, SocklndBytes.CONTROL + i));
        }
    }

    /** Does what Lustre does once it has connected to a gateway: it pings, and then pushes its own NIDs. */
    void introduce(Runnable done) {
        whenConnected = () -> ping(() -> {
            ByteBuffer self = describeSelf();
            request(new Header().asPut(0, PING_BITS, 0, 0, self.remaining()), gateway, self, done);
        });
    }

    void ping(Runnable answered) {
        request(new Header().asGet(0, PING_BITS, 0, PING_BYTES), gateway, crowd.payload.slice(0, 0), answered);
    }

    void put(Nid target, int bytes, Runnable acknowledged) {
        request(new Header().asPut(PORTAL, 0, 0, 0, bytes), target, crowd.payload.slice(0, bytes), acknowledged);
    }

    /** The requests that have not been answered. */
    int unanswered() {
        return awaited.size();
    }

    /** A peer that does not read is stalled once its socket's buffers are full. */
    void reading(boolean reads) {
        sockets.forEach(socket -> socket.reading(reads));
    }

    /** The kernel would otherwise let it grow until it holds a whole backlog, which the router then never sees. */
    void keepReceiveBufferSmall() throws IOException {
        for (CrowdSocket socket : sockets) {
            socket.fixReceiveBuffer(SMALL_RECEIVE_BYTES);
        }
    }

    void greeted() {
        if (++greetings == sockets.size()) {
            whenConnected.run();
        }
    }

    void arrived(Header header) {
        if (!header.destination().is(nid)) {
            throw new Failure(nid + " received " + header);
        }
        switch (header.type()) {
            case PUT -> {
                if (header.hasHandle()) {
                    Header ack = new Header().asAck(header.matchBits(), header.payloadLength());
                    respond(header, ack, crowd.payload.slice(0, 0));
                }
            }
            case GET -> {
                ByteBuffer self = describeSelf();
                respond(header, new Header().asReply(self.remaining()), self);
            }
            case ACK, REPLY -> {
                Runnable answered = awaited.remove(header.handleObject());
                if (answered == null) {
                    throw new Failure(nid + " awaited no " + header);
                }
                answered.run();
            }
        }
    }

    void close() throws IOException {
        for (CrowdSocket socket : sockets) {
            socket.close();
        }
    }

    private void request(Header header, Nid target, ByteBuffer payload, Runnable answered) {
        awaited.put(++lastCookie, answered);
        send(header.handle(nid.value(), lastCookie).destination(target), payload);
    }

    private void respond(Header request, Header response, ByteBuffer payload) {
        send(response.handle(request.handleInterface(), request.handleObject()).destination(request.source()), payload);
    }

    private void send(Header header, ByteBuffer payload) {
        sockets.getFirst().send(header.source(nid), payload);
    }

    private ByteBuffer describeSelf() {
        return ByteBuffer.wrap(describe(nid));
    }

    /** What a node with that one NID answers to a ping. */
    static byte[] describe(Nid only) {
        return PingCodec.encode(new PingInfo(true, true, false, 1, List.of(new PingInfo.Ni(only, true))));
    }
}
