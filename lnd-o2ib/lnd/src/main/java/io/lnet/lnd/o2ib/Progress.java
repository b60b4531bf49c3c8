package io.lnet.lnd.o2ib;

import io.lnet.api.io.EventLoop;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.verbs.QueuePair;
import java.util.List;

/**
 * Tells the router whether the payloads under way with a peer are moving. A request that the peer has not answered is not.
 * An adapter shows nothing between a post and its completion, so there a payload counts as moving for as long as the link
 * would need for all that is under way on it.
 */
final class Progress {
    /** The slowest RDMA link in use, for a device that does not tell its speed. */
    private static final int ASSUMED_MBPS = 10_000;

    private static final long NS_PER_BYTE_AT_ONE_MBPS = 8000;

    enum Direction {
        OUT,
        IN;

        /** Whether the payload of an active transmit is on the wire in this direction. */
        boolean carries(Transmit transmit) {
            return this == OUT
                    ? transmit.isSending() && (transmit.fragments > 0 || transmit.type == FrameType.IMMEDIATE)
                    : transmit.keyOpen;
        }

        long bytesMoved(QueuePair queuePair) {
            return this == OUT ? queuePair.bytesDelivered() : queuePair.bytesReceived();
        }
    }

    private final List<Transmit> transmits;
    private final EventLoop loop;
    private final int speedMbps;
    private final int lanes;
    private long countedAtNs = -1;
    private long linkTimeNs;

    Progress(List<Transmit> transmits, EventLoop loop, int speedMbps, int lanes) {
        this.transmits = transmits;
        this.loop = loop;
        this.speedMbps = speedMbps > 0 ? speedMbps : ASSUMED_MBPS;
        this.lanes = lanes;
    }

    /** The timeout is that from which the transmits' deadlines were set. */
    long of(Peer peer, Direction direction, long timeoutNs) {
        long sum = 0;
        for (int i = 0; i < peer.connections.size(); i++) {
            Connection connection = peer.connections.get(i);
            Transmit oldest = connection.active.first();
            while (oldest != null && !direction.carries(oldest)) {
                oldest = oldest.next;
            }
            if (oldest != null) {
                long bytes = direction.bytesMoved(connection.queuePair());
                sum += bytes == QueuePair.BYTES_UNKNOWN ? timeOnTheLink(oldest.deadlineNs - timeoutNs) : bytes;
            }
        }
        return sum;
    }

    /** Follows the clock until the payload is due, and is 0 from then on. */
    private long timeOnTheLink(long queuedNs) {
        long nowNs = loop.nowNs();
        if (countedAtNs != nowNs) {
            countedAtNs = nowNs;
            // Peers are spread evenly, so each other lane has about as much under way.
            linkTimeNs = bytesUnderWay() * lanes * NS_PER_BYTE_AT_ONE_MBPS / speedMbps;
        }
        return nowNs - queuedNs < linkTimeNs ? nowNs : 0;
    }

    private long bytesUnderWay() {
        long sum = 0;
        for (int i = 0; i < transmits.size(); i++) {
            Transmit transmit = transmits.get(i);
            if (transmit.message != null && (Direction.OUT.carries(transmit) || Direction.IN.carries(transmit))) {
                sum += transmit.message.length();
            }
        }
        return sum;
    }
}
