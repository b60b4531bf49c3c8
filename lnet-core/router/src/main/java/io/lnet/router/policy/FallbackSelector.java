package io.lnet.router.policy;

import io.lnet.api.policy.Candidates;

/** Serves when no policy does: even turns among the healthiest, within the UDSP rules. */
public final class FallbackSelector {
    private FallbackSelector() {}

    public static int select(Candidates candidates) {
        int best = 0;
        for (int i = 1; i < candidates.size(); i++) {
            int order = candidates.compareStanding(i, best);
            if (order < 0 || (order == 0 && candidates.lastUse(i) < candidates.lastUse(best))) {
                best = i;
            }
        }
        return best;
    }
}
