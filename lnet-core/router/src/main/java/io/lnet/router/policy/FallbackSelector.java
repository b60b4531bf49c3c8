package io.lnet.router.policy;

import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.Selector;

/** Serves when no policy does: even turns among the healthiest. */
final class FallbackSelector implements Selector {
    @Override
    public int select(Candidates candidates) {
        int best = 0;
        for (int i = 1; i < candidates.size(); i++) {
            int order = Integer.compare(candidates.health(best), candidates.health(i));
            if (order < 0 || (order == 0 && candidates.lastUse(i) < candidates.lastUse(best))) {
                best = i;
            }
        }
        return best;
    }
}
