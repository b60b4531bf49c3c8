package io.lnet.router.local;

import io.lnet.api.Errno;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;
import io.lnet.router.forward.Transit;
import io.lnet.router.health.HealthRules;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The own PUTs and GETs that await an ACK or a REPLY. Any loop may call. */
public final class Responses {
    private static final int TRACK_GETS = 1;
    private static final int TRACK_PUTS = 2;

    private final Tables tables;
    private final HealthRules health;
    private final long interfaceCookie;
    private final AtomicLong cookies = new AtomicLong();
    private final AtomicLong timeouts = new AtomicLong();
    private final Map<Long, Operation> awaited = new ConcurrentHashMap<>();

    /** The cookie differs for each start of the node, so that an answer to an earlier one matches nothing. */
    public Responses(Tables tables, HealthRules health, long interfaceCookie) {
        this.tables = tables;
        this.health = health;
        this.interfaceCookie = interfaceCookie;
    }

    long nextCookie() {
        return cookies.incrementAndGet();
    }

    void await(Operation operation, Header request, long nowNs, long patienceNs) {
        operation.deadlineNs = nowNs + Math.min(patienceNs, tables.settings().transactionTimeoutNs());
        request.handle(interfaceCookie, operation.cookie);
        awaited.put(operation.cookie, operation);
    }

    /** True for the one caller that must end the response. */
    boolean claim(Operation operation) {
        return awaited.remove(operation.cookie) != null;
    }

    /** Takes an ACK or REPLY if something awaits it. */
    boolean accept(Transit response) {
        Header header = response.header();
        Operation operation = header.handleInterface() == interfaceCookie ? awaited.get(header.handleObject()) : null;
        MessageType answers = header.type() == MessageType.ACK ? MessageType.PUT : MessageType.GET;
        if (operation == null || operation.type != answers || !claim(operation)) {
            return false;
        }
        int length = Math.min(header.payloadLength(), operation.buffer.length());
        response.lend(operation, operation.buffer.slab(), operation.buffer.offset(), length);
        return true;
    }

    /** Fails what is overdue. All that is known of a lost response is the first hop, so that is blamed. */
    public void expire(long nowNs) {
        for (Operation operation : awaited.values()) {
            if (nowNs >= operation.deadlineNs && claim(operation)) {
                PeerNi nextHop = operation.nextHop;
                if (nextHop != null && isTracked(operation)) {
                    timeouts.incrementAndGet();
                    health.lowerPeer(nextHop);
                }
                operation.responseEnded(Errno.ETIMEDOUT, 0);
            }
        }
    }

    public void failAll() {
        for (Operation operation : awaited.values()) {
            if (claim(operation)) {
                operation.responseEnded(Errno.ESHUTDOWN, 0);
            }
        }
    }

    public int awaitedCount() {
        return awaited.size();
    }

    public void resetTimeoutCount() {
        timeouts.set(0);
    }

    public long timeoutCount() {
        return timeouts.get();
    }

    private boolean isTracked(Operation operation) {
        int tracking = tables.settings().global().get(GlobalKey.RESPONSE_TRACKING);
        return operation.portal == 0 || (tracking & (operation.type == MessageType.GET ? TRACK_GETS : TRACK_PUTS)) != 0;
    }
}
