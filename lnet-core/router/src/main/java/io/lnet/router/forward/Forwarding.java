package io.lnet.router.forward;

import io.lnet.api.Errno;
import io.lnet.api.io.EventLoop;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.Mistakes;
import io.lnet.internal.config.TrafficRules;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;

/** Decides whether a message that has arrived whole may go on, and when. Only its home loop may call. */
final class Forwarding {
    private final Tables tables;
    private final Outbound outbound;
    private final RateLimiter limiter;

    Forwarding(Tables tables, EventLoop loop, Outbound outbound) {
        this.tables = tables;
        this.outbound = outbound;
        limiter = new RateLimiter(tables, loop, outbound);
    }

    void forward(Transit message) {
        if (!SourceCheck.passes(message)) {
            if (!Links.of(message.home, message.sender()).sourceCheck().hold(message)) {
                message.home.noteMistake(
                        Mistakes.Kind.FORGED_SOURCE, message.sender().nid(), message.header.source());
                refuse(message, DropReason.FORGED_SOURCE);
            }
        } else if (!tables.settings().hasRules()) {
            outbound.dispatch(message);
        } else if (hasAccess(message)) {
            limiter.forward(message);
        } else {
            message.home.noteMistake(
                    Mistakes.Kind.ACCESS_DENIED, message.header.source(), message.header.destination());
            refuse(message, DropReason.ACCESS_DENIED);
        }
    }

    void releaseLimited() {
        limiter.releaseAll();
    }

    /** Any node can say that it forwards, so only a configured gateway needs no access of its own. */
    private boolean hasAccess(Transit message) {
        TrafficRules rules = tables.settings().rules();
        int net = message.header.destination().netValue();
        PeerNi sender = message.sender();
        return rules.permits(message.header.source(), net)
                && (sender.peer().isGateway() || rules.permits(sender.nid(), net));
    }

    private void refuse(Transit message, DropReason reason) {
        message.countDropAtArrival();
        outbound.fail(message, Errno.EACCES, reason);
    }
}
