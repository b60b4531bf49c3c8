package io.lnet.policy.healthcredits;

import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.Selector;

/** Skips fatal NIs, then prefers health, priority, a shorter NUMA distance, more credits, and the longest unused. */
final class HealthCreditsSelector implements Selector {
    @Override
    public int select(Candidates candidates) {
        int best = 0;
        for (int i = 1; i < candidates.size(); i++) {
            if (compare(candidates, i, best) < 0) {
                best = i;
            }
        }
        return best;
    }

    private static int compare(Candidates candidates, int a, int b) {
        int order = Boolean.compare(candidates.isFatal(a), candidates.isFatal(b));
        if (order == 0) {
            order = Integer.compare(candidates.health(b), candidates.health(a));
        }
        if (order == 0) {
            order = Long.compare(candidates.priority(a), candidates.priority(b));
        }
        if (order == 0) {
            order = Integer.compare(candidates.numaDistance(a), candidates.numaDistance(b));
        }
        if (order == 0) {
            order = Integer.compare(candidates.availableCredits(b), candidates.availableCredits(a));
        }
        return order != 0 ? order : Long.compare(candidates.lastUse(a), candidates.lastUse(b));
    }
}
