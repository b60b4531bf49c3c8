package io.lnet.router.handover;

import io.lnet.api.lnd.Handover;

/** How much a handover holds. */
public record HandoverCounts(int connections, int transfers) {
    public static final HandoverCounts NOTHING = new HandoverCounts(0, 0);

    public static HandoverCounts in(Handover handover) {
        return new HandoverCounts(handover.connectionCount(), new HandoverResources(handover).messageCount());
    }

    public HandoverCounts plus(HandoverCounts other) {
        return new HandoverCounts(connections + other.connections, transfers + other.transfers);
    }
}
