package io.lnet.bench;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Header;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Completion;
import io.lnet.internal.endpoint.PortalHandler;
import io.lnet.internal.endpoint.Target;
import java.util.concurrent.CompletableFuture;

/** A {@link Node} that sends single PUTs to any NID, and takes any. Payloads mean nothing, so they all share a buffer. */
final class PutNode {
    private static final int PORTAL = 60;

    private final Node node;
    private final Nid gateway;
    private final Slab slab;

    PutNode(Node node, Nid gateway) {
        this.node = node;
        this.gateway = gateway;
        slab = Waits.result(node.endpoint().memory().allocateForPayloads(2L * Header.MTU), "a node's memory");
        Buffer sink = new Buffer(slab, Header.MTU, Header.MTU);
        node.endpoint().serve(PORTAL, new PortalHandler() {
            @Override
            public Buffer match(Header request) {
                return sink;
            }

            @Override
            public void completed(Header request, Buffer buffer, int errno, int length) {}
        });
    }

    Nid nid() {
        return node.nid();
    }

    CompletableFuture<?> pingGateway() {
        return node.ping(gateway);
    }

    /** Completes when the target has acknowledged every byte. */
    CompletableFuture<?> put(Nid target, int bytes) {
        CompletableFuture<Void> acknowledged = new CompletableFuture<>();
        send(target, bytes, true, (errno, length) -> {
            if (errno == 0 && length == bytes) {
                acknowledged.complete(null);
            } else {
                acknowledged.completeExceptionally(
                        new Failure(length + " of " + bytes + " bytes arrived: " + Errno.describe(errno)));
            }
        });
        return acknowledged;
    }

    /** Asks for no ACK, and so completes when the gateway has taken the message. */
    void handOver(Nid target, int bytes, Completion taken) {
        send(target, bytes, false, taken);
    }

    private void send(Nid target, int bytes, boolean acknowledged, Completion completion) {
        node.endpoint().put(new Target(target, PORTAL, 0, 0), 0, new Buffer(slab, 0, bytes), acknowledged, completion);
    }
}
