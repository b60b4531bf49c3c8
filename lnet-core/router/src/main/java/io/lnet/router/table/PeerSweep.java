package io.lnet.router.table;

import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Makes room in a peer table that is nearly full, so that a flood of NIDs does not shut later peers out. */
public final class PeerSweep {
    private static final long RECENT_NS = TimeUnit.MINUTES.toNanos(5);
    private static final long REST_NS = TimeUnit.SECONDS.toNanos(10);

    /** The time is copied, since it may change during the sort. */
    private record Candidate(Peer peer, long heardNs) {}

    private final PeerTable table;
    private long notBeforeNs;

    public PeerSweep(PeerTable table) {
        this.table = table;
    }

    /** On the control loop: forgets idle peers, first those never heard from and then the longest silent. */
    public void run(long nowNs) {
        if (table.size() < table.hearsayLimit() || nowNs < notBeforeNs) {
            return;
        }
        List<Candidate> candidates = table.all().stream()
                .map(PeerNi::peer)
                .distinct()
                .filter(peer -> !peer.isConfigured() && !peer.isGateway())
                .filter(peer -> peer.nis().stream().allMatch(PeerNi::isIdle))
                .map(peer -> new Candidate(peer, peer.heardNs()))
                .filter(each -> each.heardNs == PeerNi.NEVER || nowNs - each.heardNs > RECENT_NS)
                .sorted(Comparator.comparingLong(Candidate::heardNs))
                .toList();
        if (candidates.isEmpty()) {
            notBeforeNs = nowNs + REST_NS;
        }
        for (Candidate candidate : candidates) {
            if (table.size() <= table.hearsayLimit() / 2) {
                return;
            }
            table.forget(candidate.peer.nis());
        }
    }
}
