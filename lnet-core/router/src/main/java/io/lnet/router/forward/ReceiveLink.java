package io.lnet.router.forward;

import io.lnet.api.lnd.Lane;
import io.lnet.router.table.Ni;

/** The arrivals from one neighbour on one NI that have a buffer, and whose payload is still to come. */
final class ReceiveLink extends Link {
    ReceiveLink(RouterLoop loop, Links links, Ni ni) {
        super(loop, links, ni);
    }

    @Override
    long progress(Lane lane) {
        return lane.receiveProgress(neighbour.nid());
    }

    /** The neighbour may still be sending to another NI. */
    @Override
    void releaseCredit(Transit message) {
        message.releaseBufferCredit();
    }
}
