package io.lnet.network.site;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.PortalHandler;
import io.lnet.internal.endpoint.Target;
import io.lnet.router.Router;
import java.util.ArrayDeque;
import java.util.function.IntConsumer;

/**
 * Sends PUTs as a Lustre node does through its gateway: in one line, whatever their destinations, eight at a time. This
 * project's own nodes would let the messages for one destination pass those for another.
 */
final class SendQueue {
    static final int PORTAL = 8;
    private static final int PEER_CREDITS = 8;

    private record Put(Nid to, int bytes, IntConsumer onAck) {}

    private final Router node;
    private final Buffer memory;
    private final ArrayDeque<Put> waiting = new ArrayDeque<>();
    private int inProgress;
    private int received;

    /** The node also takes such PUTs. Nothing reads the payloads, so they all share one buffer. */
    SendQueue(Router node, Buffer memory) {
        this.node = node;
        this.memory = memory;
        node.endpoint().serve(PORTAL, new PortalHandler() {
            @Override
            public Buffer match(Header request) {
                return part(request.payloadLength());
            }

            @Override
            public void completed(Header request, Buffer buffer, int errno, int length) {
                received += errno == 0 ? 1 : 0;
            }
        });
    }

    Router node() {
        return node;
    }

    /** How many PUTs have come to this node. */
    int received() {
        return received;
    }

    void send(Nid to, int count, int bytes) {
        for (int i = 0; i < count; i++) {
            waiting.add(new Put(to, bytes, null));
        }
        pump();
    }

    /** It waits its turn, and the listener gets the error number of its ACK. */
    void sendAcknowledged(Nid to, int bytes, IntConsumer onAck) {
        waiting.add(new Put(to, bytes, onAck));
        pump();
    }

    private void pump() {
        while (inProgress < PEER_CREDITS && !waiting.isEmpty()) {
            Put put = waiting.remove();
            boolean acknowledged = put.onAck != null;
            inProgress += acknowledged ? 0 : 1;
            node.endpoint().put(new Target(put.to, PORTAL, 0, 0), 0, part(put.bytes), acknowledged, (errno, length) -> {
                if (acknowledged) {
                    put.onAck.accept(errno);
                } else if (errno == 0) {
                    inProgress--;
                    pump();
                }
            });
        }
    }

    private Buffer part(int bytes) {
        return new Buffer(memory.slab(), 0, bytes);
    }
}
