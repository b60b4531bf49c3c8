package io.lnet.router.forward;

import io.lnet.internal.admin.PingInfo;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Decides whether one neighbour may send under other nodes' NIDs. A gateway may, and so may a node that has once said that it
 * forwards, since it goes on doing so while it drains. Only the neighbour's loop may call.
 */
final class SourceCheck {
    /** A refusal is not kept for longer, since a node may turn routing on at any time. */
    private static final long REFUSED_NS = TimeUnit.SECONDS.toNanos(1);

    /** The answer comes behind all that the neighbour had queued, so its connection cannot be left unread meanwhile. */
    private static final int MAX_WAITING = 4096;

    private static final int MAX_WAITING_BULK = 256;
    private static final int ATTEMPTS = 3;

    private final RouterLoop loop;
    private final PeerNi neighbour;
    private final List<Transit> waiting = new ArrayList<>();
    private boolean forwards;
    private boolean asking;
    private long refusedUntilNs;

    SourceCheck(RouterLoop loop, PeerNi neighbour) {
        this.loop = loop;
        this.neighbour = neighbour;
    }

    /** Whether the message's source is beyond doubt. If not, its neighbour is asked whether it forwards. */
    static boolean passes(Transit message) {
        PeerNi sender = message.sender();
        return message.header.source().is(sender.nid())
                || sender.peer().isGateway()
                || Links.of(message.home, sender).sourceCheck().knowsOrAsks(message);
    }

    private boolean knowsOrAsks(Transit message) {
        PingInfo said = neighbour.lastAnswer();
        forwards |= said != null && said.routing();
        if (!forwards && !asking && loop.events().nowNs() >= refusedUntilNs) {
            asking = true;
            ask(message.arrivalNi(), ATTEMPTS);
        }
        // Holding scarce buffers could keep the answer out, and a real router's first messages must not be lost.
        return forwards
                || (asking && refusedUntilNs == 0 && !loop.cacheFor(message).hasPlenty());
    }

    private void ask(Ni ni, int attempts) {
        loop.upcalls.ping(
                ni,
                neighbour,
                info -> loop.events().execute(() -> {
                    if (info == null && attempts > 1) {
                        ask(ni, attempts - 1);
                    } else {
                        answered(info != null && info.routing());
                    }
                }));
    }

    /** Keeps a message that did not pass until the answer comes, or returns false if it is to be dropped now. */
    boolean hold(Transit message) {
        return asking
                && waiting.size() < (message.isBulk() ? MAX_WAITING_BULK : MAX_WAITING)
                && loop.cacheFor(message).hasPlenty()
                && waiting.add(message);
    }

    private void answered(boolean answer) {
        asking = false;
        forwards = answer;
        refusedUntilNs = loop.events().nowNs() + REFUSED_NS;
        List<Transit> decided = List.copyOf(waiting);
        waiting.clear();
        decided.forEach(loop.forwarding()::forward);
    }
}
