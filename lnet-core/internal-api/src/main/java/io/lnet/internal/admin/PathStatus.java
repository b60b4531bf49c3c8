package io.lnet.internal.admin;

import io.lnet.api.Nid;
import java.time.Duration;

/**
 * The path from one local NI to one peer NI.
 *
 * @param segments those sent so far. On an adapter, these and the retransmissions only give the port's rate of errors
 * @param roundTrip like the MTU and the segment size, zero if unknown
 * @param segmentBytes the largest TCP segment that both ends allow
 * @param idle the time since a message was last given to the path
 * @param stalled for how long it has had messages under way, and moved nothing
 * @param unconnected for how long it has been trying to connect
 * @param unansweredMessages those forwarded to the peer NI since that last sent one to be forwarded
 * @param unanswered the time since the first of those
 */
public record PathStatus(
        Nid local,
        Nid peer,
        int health,
        long segments,
        long retransmissions,
        long unacknowledgedBytes,
        int timeoutsInARow,
        Duration roundTrip,
        int mtu,
        int segmentBytes,
        Duration idle,
        Duration stalled,
        Duration unconnected,
        long unansweredMessages,
        Duration unanswered) {
    /** More than the headers of IPv6 and TCP with their options. */
    private static final int MAX_HEADER_BYTES = 120;

    /** Above this, as on loopback, TCP's window limits a segment. */
    private static final int LARGEST_ETHERNET_MTU = 10_000;

    /** Whether the peer asks for smaller packets than this end would send. */
    public boolean hasSmallerPeerMtu() {
        return segmentBytes > 0 && mtu <= LARGEST_ETHERNET_MTU && segmentBytes < mtu - MAX_HEADER_BYTES;
    }

    /** Whether it has had a message within a minute. What is known of others is stale. */
    public boolean isInUse() {
        return idle.toSeconds() < 60 || stalled.isPositive();
    }
}
