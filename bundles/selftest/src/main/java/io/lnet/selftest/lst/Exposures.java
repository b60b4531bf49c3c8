package io.lnet.selftest.lst;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Completion;
import io.lnet.internal.endpoint.PortalHandler;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The buffers that calls have exposed for replies and bulks. Each is taken once, and only by the node that was called. */
final class Exposures implements PortalHandler {
    private final Transport transport;
    private final Map<Long, Exposure> byId = new ConcurrentHashMap<>();
    private long lastId;

    /** Whoever sets {@code claimed} decides its fate: the node by a match, or the call by withdrawing it. */
    private record Exposure(
            Nid node, MessageType access, Buffer buffer, Completion completion, AtomicBoolean claimed) {}

    /** The first id differs for each start, so that an answer to an earlier one matches nothing. */
    Exposures(Transport transport, long firstId) {
        this.transport = transport;
        this.lastId = firstId;
    }

    /** Returns the id by which the node can reach the buffer. */
    long expose(Nid node, MessageType access, Buffer buffer, Completion completion) {
        lastId++;
        byId.put(lastId, new Exposure(node, access, buffer, transport.onLoop(completion), new AtomicBoolean()));
        return lastId;
    }

    /** True if the buffer was still untouched, in which case its completion never comes. */
    boolean withdraw(long id) {
        Exposure exposure = byId.get(id);
        return exposure != null && !exposure.claimed().getAndSet(true) && byId.remove(id) != null;
    }

    @Override
    public @Nullable Buffer match(Header request) {
        Exposure exposure = byId.get(request.matchBits());
        if (exposure == null || request.type() != exposure.access() || request.offset() != 0) {
            return null;
        }
        Nid sender = request.source().toNid();
        boolean invited = transport.endpoint.isSameNode(exposure.node(), sender);
        return invited && !exposure.claimed().getAndSet(true) ? exposure.buffer() : null;
    }

    @Override
    public void completed(Header request, Buffer buffer, int errno, int length) {
        Objects.requireNonNull(byId.remove(request.matchBits())).completion().completed(errno, length);
    }
}
