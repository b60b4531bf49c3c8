package io.lnet.router.forward;

import io.lnet.router.table.Backlog;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One neighbour's links, each made when it is first used. Only the neighbour's loop may call. */
final class Links implements Backlog {
    final PeerNi neighbour;

    private final RouterLoop loop;
    private final List<SendLink> sending = new ArrayList<>(1);
    private final List<ReceiveLink> receiving = new ArrayList<>(1);
    private volatile boolean stoppedTaking;

    private Links(RouterLoop loop, PeerNi neighbour) {
        this.loop = loop;
        this.neighbour = neighbour;
    }

    static Links of(RouterLoop loop, PeerNi neighbour) {
        if (neighbour.backlog() instanceof Links links) {
            return links;
        }
        Links links = new Links(loop, neighbour);
        neighbour.backlog(links);
        return links;
    }

    SendLink sendingBy(Ni ni) {
        SendLink link = find(sending, ni);
        return link != null ? link : add(sending, new SendLink(loop, this, ni));
    }

    ReceiveLink receivingOn(Ni ni) {
        ReceiveLink link = find(receiving, ni);
        return link != null ? link : add(receiving, new ReceiveLink(loop, this, ni));
    }

    @Override
    public boolean hasStoppedTaking() {
        return stoppedTaking;
    }

    boolean anySendMoves() {
        for (int i = 0; i < sending.size(); i++) {
            if (sending.get(i).hasSendsInProgress() && sending.get(i).isMoving()) {
                return true;
            }
        }
        return false;
    }

    /** A link has moved. */
    void moved() {
        if (stoppedTaking) {
            review();
        }
    }

    /** A link has stalled, or stopped. */
    void review() {
        boolean any = false;
        boolean all = true;
        for (int i = 0; i < sending.size(); i++) {
            SendLink link = sending.get(i);
            any |= link.hasStopped();
            all &= link.hasStopped() || link.isIdle();
        }
        stoppedTaking = any && all;
    }

    private static <T extends Link> @Nullable T find(List<T> links, Ni ni) {
        for (int i = 0; i < links.size(); i++) {
            if (links.get(i).ni == ni) {
                return links.get(i);
            }
        }
        return null;
    }

    private static <T extends Link> T add(List<T> links, T link) {
        links.removeIf(old -> old.ni.isRetired() && old.isIdle());
        links.add(link);
        return link;
    }
}
