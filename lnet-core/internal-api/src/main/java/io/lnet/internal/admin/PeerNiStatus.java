package io.lnet.internal.admin;

import io.lnet.api.Nid;

/**
 * One NID of a peer.
 *
 * @param queuedBytes in the messages to it that hold or await a send credit
 * @param stalled whether it has messages to take, and takes none
 * @param server whether it has sent replies to Lustre RPCs
 */
public record PeerNiStatus(
        Nid nid,
        boolean up,
        Credits sendCredits,
        Credits bufferCredits,
        long queuedBytes,
        Traffic traffic,
        Health health,
        boolean stalled,
        boolean server) {
    public boolean isAiling() {
        return !up || stalled || health.value() < Health.FULL;
    }

    /** The kernel's reference count: the table's own, and one for each credit that a message holds or awaits. */
    public int references() {
        return 1 + sendCredits.held() + bufferCredits.held();
    }
}
