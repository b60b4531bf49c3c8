package io.lnet.router.forward;

import io.lnet.api.NidView;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.Mistakes;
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

    /** These count among the node's own messages, which pings need too. A real one is sent again. */
    private static final int MAX_WAITING_PUSHES = 64;

    private static final int ATTEMPTS = 3;

    private final RouterLoop loop;
    private final PeerNi neighbour;
    private final List<Transit> waiting = new ArrayList<>();
    private long waitingBytes;
    private int waitingPushes;
    private boolean forwards;
    private boolean asking;
    private long refusedUntilNs;

    SourceCheck(RouterLoop loop, PeerNi neighbour) {
        this.loop = loop;
        this.neighbour = neighbour;
    }

    /**
     * Whether the source of a message that has arrived whole is beyond doubt. If not, the message is dropped, or is accepted
     * once its neighbour has said that it forwards.
     */
    static boolean admits(Transit message) {
        if (believes(message.home, message.sender(), message.header.source())) {
            return true;
        }
        Links.of(message.home, message.sender()).sourceCheck().askAbout(message);
        return false;
    }

    static boolean believes(RouterLoop loop, PeerNi sender, NidView source) {
        return source.is(sender.nid())
                || sender.peer().isGateway()
                || Links.of(loop, sender).sourceCheck().hasSaidThatItForwards();
    }

    private boolean hasSaidThatItForwards() {
        PingInfo said = neighbour.lastAnswer();
        forwards |= said != null && said.routing();
        return forwards;
    }

    private void askAbout(Transit message) {
        if (!asking && loop.events().nowNs() >= refusedUntilNs) {
            asking = true;
            ask(message.arrivalNi(), ATTEMPTS);
        }
        if (!asking || !hold(message)) {
            refuse(message);
        }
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

    /** A neighbour may hold only less than is still free, so that others leave room for a real router's first messages. */
    private boolean hold(Transit message) {
        HoldingMemory memory = loop.holding;
        boolean hasRoom = waiting.size() < MAX_WAITING
                && (message.forwarded ? waitingBytes < memory.freeBytes() : waitingPushes < MAX_WAITING_PUSHES);
        if (!hasRoom || !(refusedUntilNs == 0 ? memory.take(message) : memory.takeSuspect(message))) {
            return false;
        }
        waitingBytes += message.length;
        waitingPushes += message.forwarded ? 0 : 1;
        return waiting.add(message);
    }

    private void answered(boolean answer) {
        asking = false;
        forwards |= answer;
        refusedUntilNs = loop.events().nowNs() + REFUSED_NS;
        List<Transit> decided = List.copyOf(waiting);
        waiting.clear();
        waitingBytes = 0;
        waitingPushes = 0;
        for (Transit message : decided) {
            if (admits(message)) {
                loop.inbound().accept(message);
            }
        }
    }

    private void refuse(Transit message) {
        loop.noteMistake(Mistakes.Kind.FORGED_SOURCE, neighbour.nid(), message.header.source());
        loop.forwarding().refuse(message, DropReason.FORGED_SOURCE);
    }
}
