package io.lnet.policy.weighted;

import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.PolicySettings;
import io.lnet.api.policy.Selector;

/**
 * Each message earns every rail its share of the bytes, and the rail that is owed most pays for the whole. So the turns
 * interleave, and a rail that was passed over for its health has no arrears to catch up on.
 */
final class WeightedSelector implements Selector {
    /** The note of its weight at the latest choice; 0 if it was passed over. */
    static final int WEIGHT = 0;

    /** The note of the bytes that it is owed, in units of {@link #PARTS_PER_BYTE}. */
    private static final int OWED = 1;

    private static final long PARTS_PER_BYTE = 1 << 16;

    /** What a message costs besides its payload, so that empty ones are shared too. */
    private static final int OVERHEAD_BYTES = 128;

    private final PolicySettings<Weights> settings;

    WeightedSelector(PolicySettings<Weights> settings) {
        this.settings = settings;
    }

    @Override
    public int select(Candidates candidates) {
        long totalWeight = noteWeights(candidates);
        long cost = (candidates.messageBytes() + OVERHEAD_BYTES) * PARTS_PER_BYTE;
        long earned = 0;
        long mostOwed = Long.MIN_VALUE;
        int best = 0;
        for (int i = 0; i < candidates.size(); i++) {
            long[] notes = candidates.notes(i);
            if (notes[WEIGHT] > 0) {
                long share = cost * notes[WEIGHT] / totalWeight;
                earned += share;
                notes[OWED] += share;
                if (notes[OWED] > mostOwed) {
                    mostOwed = notes[OWED];
                    best = i;
                }
            }
        }
        candidates.notes(best)[OWED] -= earned;
        return best;
    }

    /** Speeds count only if no candidate has a configured weight, and a link of unknown speed counts as the slowest. */
    private long noteWeights(Candidates candidates) {
        Weights weights = settings.get();
        boolean configured = false;
        int slowestMbps = Integer.MAX_VALUE;
        for (int i = 0; i < candidates.size(); i++) {
            configured |= weights.of(candidates.nid(i)) != Weights.NONE;
            if (candidates.speedMbps(i) > 0) {
                slowestMbps = Math.min(slowestMbps, candidates.speedMbps(i));
            }
        }
        int least = configured || slowestMbps == Integer.MAX_VALUE ? 1 : slowestMbps;
        int leader = candidates.firstOfBestStanding();
        long total = 0;
        for (int i = 0; i < candidates.size(); i++) {
            int weight = Math.max(least, configured ? weights.of(candidates.nid(i)) : candidates.speedMbps(i));
            long[] notes = candidates.notes(i);
            notes[WEIGHT] = candidates.compareStanding(i, leader) == 0 ? weight : 0;
            total += notes[WEIGHT];
        }
        return total;
    }
}
