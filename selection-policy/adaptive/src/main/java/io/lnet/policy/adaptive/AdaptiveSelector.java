package io.lnet.policy.adaptive;

import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.Outcome;
import io.lnet.api.policy.PolicySettings;
import io.lnet.api.policy.Selector;

/**
 * Chooses the least expected completion time: a rail's measured time for each byte, times the bytes that would be ahead.
 * Rails of much the same speed count as equal, so that noise cannot starve one, and share by their queues.
 */
final class AdaptiveSelector implements Selector {
    /** A loss may cost a retransmission timeout of 200 ms. A rail that loses 5% has already lost health. */
    private static final double NS_PER_LOSS_IN_A_THOUSAND = 200_000;

    private final PolicySettings<Tuning> settings;
    private final Rail rail = new Rail();

    AdaptiveSelector(PolicySettings<Tuning> settings) {
        this.settings = settings;
    }

    @Override
    public int select(Candidates candidates) {
        int best = choose(candidates, settings.get());
        rail.at(candidates.notes(best)).chosen(candidates.nowNs());
        return best;
    }

    @Override
    public void completed(Outcome outcome) {
        rail.at(outcome.notes()).completed(outcome, settings.get());
    }

    private int choose(Candidates candidates, Tuning tuning) {
        long nowNs = candidates.nowNs();
        int leader = candidates.firstOfBestStanding();
        double fastest = fastestNsPerByte(candidates, leader);
        int best = leader;
        double bestNs = Double.POSITIVE_INFINITY;
        for (int i = leader; i < candidates.size(); i++) {
            if (candidates.compareStanding(i, leader) != 0) {
                continue;
            }
            rail.at(candidates.notes(i));
            boolean slow = rail.nsPerByte() > tuning.slowFactor() * fastest;
            rail.judge(slow, nowNs);
            if (rail.isDueForProbe(nowNs, candidates.messageBytes(), tuning)) {
                return i;
            }
            // The buffers below are taken to be full: a slow rail's are, as soon as it is used.
            long bytes = candidates.queuedBytes(i)
                    + (candidates.queuedCredits(i) + 1L) * Rail.OVERHEAD_BYTES
                    + candidates.messageBytes()
                    + tuning.bufferBytes();
            // A rail that has stopped ends no send, and so gives no measurement.
            double expectedNs = Math.max((slow ? rail.nsPerByte() : fastest) * bytes, (double) rail.stalledNs(nowNs))
                    + candidates.lossPerMille(i) * NS_PER_LOSS_IN_A_THOUSAND;
            if (expectedNs < bestNs || (expectedNs == bestNs && candidates.lastUse(i) < candidates.lastUse(best))) {
                best = i;
                bestNs = expectedNs;
            }
        }
        return best;
    }

    /** Until a rail is measured, it counts as one of the fastest but sets no standard. */
    private double fastestNsPerByte(Candidates candidates, int leader) {
        double fastest = Double.POSITIVE_INFINITY;
        for (int i = leader; i < candidates.size(); i++) {
            if (candidates.compareStanding(i, leader) == 0
                    && rail.at(candidates.notes(i)).isMeasured()) {
                fastest = Math.min(fastest, rail.nsPerByte());
            }
        }
        return Double.isFinite(fastest) ? fastest : 1;
    }
}
