package io.lnet.router.forward;

import io.lnet.api.Errno;
import io.lnet.api.io.EventLoop;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.Mistakes;
import io.lnet.internal.config.TrafficRules;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.util.ArrayDeque;

/** Decides whether a message that has arrived whole may go on, and when. Only its home loop may call. */
final class Forwarding {
    private final Tables tables;
    private final Outbound outbound;
    private final RateLimiter limiter;
    private final ArrayDeque<Transit> heldReplies = new ArrayDeque<>();
    private boolean holdsReplies;

    Forwarding(Tables tables, EventLoop loop, Outbound outbound) {
        this.tables = tables;
        this.outbound = outbound;
        limiter = new RateLimiter(tables, loop, outbound);
    }

    void forward(Transit message) {
        if (holdsReplies && RecentRpcs.isReply(message.header) && message.home.holding.take(message)) {
            heldReplies.addLast(message);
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

    boolean holdsReplies() {
        return holdsReplies;
    }

    void holdReplies(boolean hold) {
        holdsReplies = hold;
        while (!hold && !heldReplies.isEmpty()) {
            forward(heldReplies.removeFirst());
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

    void refuse(Transit message, DropReason reason) {
        message.countDropAtArrival();
        outbound.fail(message, Errno.EACCES, reason);
    }
}
