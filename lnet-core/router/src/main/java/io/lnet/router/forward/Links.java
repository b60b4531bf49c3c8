package io.lnet.router.forward;

import io.lnet.router.table.Backlog;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PathQuality;
import io.lnet.router.table.PeerNi;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One neighbour's links, each made when it is first used. Only the neighbour's loop may call, except as a {@link Backlog}. */
final class Links implements Backlog {
    final PeerNi neighbour;
    long lostMessagesNs = PeerNi.NEVER;

    private final RouterLoop loop;

    /** Replaced and never changed, since other loops look up the paths. */
    private volatile List<SendLink> sending = List.of();

    private List<ReceiveLink> receiving = List.of();
    private volatile boolean stoppedTaking;
    private @Nullable SenderPacing pacing;
    private @Nullable SourceCheck sourceCheck;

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

    SenderPacing pacing() {
        if (pacing == null) {
            pacing = new SenderPacing(loop.events());
        }
        return pacing;
    }

    SourceCheck sourceCheck() {
        if (sourceCheck == null) {
            sourceCheck = new SourceCheck(loop, neighbour);
        }
        return sourceCheck;
    }

    List<SendLink> sending() {
        return sending;
    }

    SendLink sendingBy(Ni ni) {
        SendLink link = find(sending, ni);
        if (link == null) {
            link = new SendLink(loop, this, ni);
            sending = plus(sending, link);
        }
        return link;
    }

    ReceiveLink receivingOn(Ni ni) {
        ReceiveLink link = find(receiving, ni);
        if (link == null) {
            link = new ReceiveLink(loop, this, ni);
            receiving = plus(receiving, link);
        }
        return link;
    }

    @Override
    public boolean hasStoppedTaking() {
        return stoppedTaking;
    }

    @Override
    public PathQuality pathFrom(Ni ni) {
        SendLink link = find(sending, ni);
        WatchedPath path = link == null ? null : link.knownPath();
        return path == null ? PathQuality.UNKNOWN : path.quality;
    }

    boolean hasPathGoodAfter(long timeNs) {
        for (int i = 0; i < sending.size(); i++) {
            WatchedPath path = sending.get(i).knownPath();
            if (path != null && path.wasGoodAfter(timeNs)) {
                return true;
            }
        }
        return false;
    }

    void rerouteQueued() {
        sending.forEach(SendLink::rerouteQueued);
    }

    boolean anySendMoves() {
        for (int i = 0; i < sending.size(); i++) {
            if (sending.get(i).hasSendsInProgress() && sending.get(i).isMoving()) {
                return true;
            }
        }
        return false;
    }

    /** When it was last heard, unless it has just lost messages: what a dead node had sent is read as buffers come free. */
    long signOfLifeNs(long nowNs) {
        boolean hasJustLost = lostMessagesNs != PeerNi.NEVER && nowNs - lostMessagesNs < Link.REMEMBERED_NS;
        return hasJustLost ? PeerNi.NEVER : neighbour.heardNs();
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

    private static <T extends Link> List<T> plus(List<T> links, T link) {
        return Stream.concat(links.stream().filter(old -> !old.ni.isRetired() || !old.isIdle()), Stream.of(link))
                .toList();
    }
}
