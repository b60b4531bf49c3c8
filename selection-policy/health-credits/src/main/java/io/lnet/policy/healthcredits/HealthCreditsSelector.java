package io.lnet.policy.healthcredits;

import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.PolicySettings;
import io.lnet.api.policy.Selector;

/** Skips fatal NIs, then prefers health, UDSP, a shorter NUMA distance, more credits, and the longest unused. */
final class HealthCreditsSelector implements Selector {
    private final PolicySettings<Boolean> useNuma;

    HealthCreditsSelector(PolicySettings<Boolean> useNuma) {
        this.useNuma = useNuma;
    }

    @Override
    public int select(Candidates candidates) {
        boolean byNuma = useNuma.get();
        int best = 0;
        long bestStanding = Long.MAX_VALUE;
        long bestRank = 0;
        long bestUse = 0;
        // Each signal is read once, since the view has to fetch it from the interface.
        for (int i = 0, size = candidates.size(); i < size; i++) {
            long standing = candidates.standing(i);
            long distance = byNuma ? candidates.numaDistance(i) : 0;
            long rank = (distance << Integer.SIZE) - candidates.availableCredits(i);
            long use = candidates.lastUse(i);
            if (standing != bestStanding
                    ? standing < bestStanding
                    : rank != bestRank ? rank < bestRank : use < bestUse) {
                best = i;
                bestStanding = standing;
                bestRank = rank;
                bestUse = use;
            }
        }
        return best;
    }
}
