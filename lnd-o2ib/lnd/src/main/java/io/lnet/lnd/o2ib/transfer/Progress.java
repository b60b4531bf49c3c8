package io.lnet.lnd.o2ib.transfer;

import io.lnet.api.io.EventLoop;
import io.lnet.lnd.o2ib.connection.Connection;
import io.lnet.lnd.o2ib.connection.Peer;
import io.lnet.lnd.o2ib.connection.Transmit;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.verbs.QueuePair;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Tells the router whether the payloads under way with a peer are moving.
 * A request that the peer has not answered is not.
 *
 * <p>An adapter shows nothing between a post and its completion, and a busy one serves all its queue pairs in turn. So there
 * a payload counts as moving for as long as the link would need for all that is under way on it. Dead peers add to that
 * sum too, so it holds only shortly after the peer was heard, or as far as the transfers that do end bear it out.
 */
public final class Progress {
    /** The slowest RDMA link in use, for a device that does not tell its speed. */
    private static final int ASSUMED_MBPS = 10_000;

    private static final long NS_PER_BYTE_AT_ONE_MBPS = 8000;
    private static final long HEARD_LATELY_NS = TimeUnit.MILLISECONDS.toNanos(300);

    private final List<Transmit> transmits;
    private final EventLoop loop;
    private final int speedMbps;
    private final int lanes;
    private long countedAtNs = -1;
    private long linkTimeNs;
    private long lastTransferNs;
    private long lastTransferEndNs;

    public Progress(List<Transmit> transmits, EventLoop loop, int speedMbps, int lanes) {
        this.transmits = transmits;
        this.loop = loop;
        this.speedMbps = speedMbps > 0 ? speedMbps : ASSUMED_MBPS;
        this.lanes = lanes;
    }

    /** Notes how long a transmit took that has come to its end. */
    void ended(Transmit transmit) {
        if (transmit.fragments > 0 || awaitsPayload(transmit)) {
            lastTransferEndNs = loop.nowNs();
            lastTransferNs = lastTransferEndNs - transmit.queuedNs;
        }
    }

    public long ofSends(Peer peer) {
        long sum = 0;
        for (int i = 0; i < peer.connections.size(); i++) {
            if (peer.connections.get(i).canSend()) {
                sum += ofSends(peer.connections.get(i));
            }
        }
        return sum;
    }

    /** Answers to the peer's own requests do not count: it may be sending while it takes nothing. */
    private long ofSends(Connection connection) {
        QueuePair queuePair = connection.queuePair();
        Transmit oldest = connection.active.find(Progress::sendsPayload);
        long delivered = queuePair.bytesDelivered();
        if (delivered == QueuePair.BYTES_UNKNOWN) {
            return oldest == null ? 0 : timeOnTheLink(oldest);
        }
        long taken = oldest != null ? delivered : Math.min(delivered, connection.requestsEndAt);
        return taken + (answerIsBehindAPayload(connection) ? queuePair.bytesReceived() : 0);
    }

    /** The peer writes into a sink before it answers a request that was posted later. */
    private static boolean answerIsBehindAPayload(Connection connection) {
        Transmit first = connection.active.find(each -> awaitsPayload(each) || each.type == FrameType.PUT_REQ);
        return first != null
                && awaitsPayload(first)
                && connection.active.find(each -> each.type == FrameType.PUT_REQ) != null;
    }

    /** What this end sends counts too, since the PUT_ACK that the peer waits for may be behind it. */
    public long ofArrivals(Peer peer) {
        long sum = 0;
        for (int i = 0; i < peer.connections.size(); i++) {
            Connection connection = peer.connections.get(i);
            Transmit oldest = connection.active.find(Progress::awaitsPayload);
            if (oldest != null || connection.uncredited.find(Progress::awaitsPayload) != null) {
                QueuePair queuePair = connection.queuePair();
                if (queuePair.bytesReceived() != QueuePair.BYTES_UNKNOWN) {
                    sum += queuePair.bytesReceived() + queuePair.bytesDelivered();
                } else if (oldest != null) {
                    sum += timeOnTheLink(oldest);
                }
            }
        }
        return sum;
    }

    private static boolean sendsPayload(Transmit transmit) {
        return transmit.isSending() && (transmit.fragments > 0 || transmit.type == FrameType.IMMEDIATE);
    }

    private static boolean awaitsPayload(Transmit transmit) {
        return transmit.type == FrameType.PUT_ACK;
    }

    /** Follows the clock until the payload is due, and is 0 from then on. */
    long timeOnTheLink(Transmit transmit) {
        long nowNs = loop.nowNs();
        if (countedAtNs != nowNs) {
            countedAtNs = nowNs;
            // Peers are spread evenly, so each other lane has about as much under way.
            linkTimeNs = bytesUnderWay() * lanes * NS_PER_BYTE_AT_ONE_MBPS / speedMbps;
        }
        long ageNs = nowNs - transmit.queuedNs;
        boolean othersTakeAsLong = ageNs < 2 * lastTransferNs && nowNs - lastTransferEndNs < HEARD_LATELY_NS;
        boolean heardLately = nowNs - transmit.connection().lastHeardNs < HEARD_LATELY_NS;
        return ageNs < linkTimeNs && (heardLately || othersTakeAsLong) ? nowNs : 0;
    }

    private long bytesUnderWay() {
        long sum = 0;
        for (int i = 0; i < transmits.size(); i++) {
            Transmit transmit = transmits.get(i);
            if (transmit.message != null && (sendsPayload(transmit) || awaitsPayload(transmit))) {
                sum += transmit.message.length();
            }
        }
        return sum;
    }
}
