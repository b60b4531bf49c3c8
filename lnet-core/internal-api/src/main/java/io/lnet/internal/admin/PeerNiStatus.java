package io.lnet.internal.admin;

import io.lnet.api.Nid;

/**
 * One NID of a peer.
 *
 * @param queuedBytes in the messages to it that hold or await a send credit
 */
public record PeerNiStatus(
        Nid nid,
        boolean up,
        Credits sendCredits,
        Credits bufferCredits,
        long queuedBytes,
        Traffic traffic,
        Health health) {}
