package io.lnet.router.forward;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.PathSignals;
import io.lnet.api.lnd.Lane;
import io.lnet.internal.admin.PathStatus;
import io.lnet.router.table.PeerNi;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Reads the paths to many neighbours for a tool. Each takes system calls, so a loop reads only a few at a time. */
public final class PathSurvey {
    private static final int NEIGHBOURS_AT_A_TIME = 64;

    private PathSurvey() {}

    /** The control loop calls, and hands out each batch, so that a loop turns to its sockets in between. */
    public static CompletableFuture<List<PathStatus>> of(
            List<PeerNi> neighbours, List<RouterLoop> loops, EventLoop control) {
        List<PathStatus> all = new ArrayList<>();
        CompletableFuture<Void> done = CompletableFuture.allOf();
        for (RouterLoop loop : loops) {
            List<PeerNi> own = neighbours.stream()
                    .filter(each -> each.loop() == loop.events().index())
                    .toList();
            for (int first = 0; first < own.size(); first += NEIGHBOURS_AT_A_TIME) {
                List<PeerNi> batch = own.subList(first, Math.min(own.size(), first + NEIGHBOURS_AT_A_TIME));
                done = done.thenApplyAsync(next -> read(batch), loop.events()).thenAcceptAsync(all::addAll, control);
            }
        }
        return done.thenApply(last -> all);
    }

    private static List<PathStatus> read(List<PeerNi> neighbours) {
        return neighbours.stream()
                .flatMap(each -> each.backlog() instanceof Links links ? links.sending().stream() : Stream.empty())
                .filter(link -> !link.ni.isRetired())
                .map(PathSurvey::status)
                .toList();
    }

    private static PathStatus status(SendLink link) {
        long nowNs = link.loop.events().nowNs();
        PathReadings readings = link.readings();
        Lane lane = link.lane();
        // The watch needs all of a path's counts for its verdict.
        if (lane != null && !(link.pathWatched && link.hasOtherPath) && readings.mayBeStale(link.lastUsedNs)) {
            link.measure(lane, new PathSignals());
        }
        PeerNi peer = link.neighbour;
        return new PathStatus(
                link.ni.nid(),
                peer.nid(),
                peer.pathFrom(link.ni).health(),
                readings.segments,
                readings.retransmissions,
                readings.unacknowledgedBytes,
                readings.timeoutsInARow,
                Duration.ofNanos(readings.roundTripNs),
                readings.mtu,
                readings.segmentBytes,
                Duration.ofNanos(nowNs - link.lastUsedNs),
                Duration.ofNanos(link.hasStopped() && link.latest != null ? nowNs - link.silentSinceNs() : 0),
                Duration.ofNanos(link.unconnectedNs(nowNs)),
                peer.unansweredMessages(),
                Duration.ofNanos(peer.unansweredMessages() == 0 ? 0 : nowNs - peer.unansweredSinceNs()));
    }
}
