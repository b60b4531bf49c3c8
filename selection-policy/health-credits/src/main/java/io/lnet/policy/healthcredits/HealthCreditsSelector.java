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
        for (int i = 1; i < candidates.size(); i++) {
            if (compare(candidates, i, best, byNuma) < 0) {
                best = i;
            }
        }
        return best;
    }

    private static int compare(Candidates candidates, int a, int b, boolean byNuma) {
        int order = candidates.compareStanding(a, b);
        if (order == 0 && byNuma) {
            order = Integer.compare(candidates.numaDistance(a), candidates.numaDistance(b));
        }
        if (order == 0) {
            order = Integer.compare(candidates.availableCredits(b), candidates.availableCredits(a));
        }
        return order != 0 ? order : Long.compare(candidates.lastUse(a), candidates.lastUse(b));
    }
}
