package io.lnet.policy.roundrobin;

import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.PolicySettings;
import io.lnet.api.policy.Selector;

/** Lets an interface finish its turn, and then starts that of the longest unused. */
final class RoundRobinSelector implements Selector {
    /** The note of how many messages an unfinished turn has had. */
    private static final int TAKEN = 0;

    private final PolicySettings<Integer> messagesPerTurn;

    RoundRobinSelector(PolicySettings<Integer> messagesPerTurn) {
        this.messagesPerTurn = messagesPerTurn;
    }

    @Override
    public int select(Candidates candidates) {
        int best = 0;
        for (int i = 1; i < candidates.size(); i++) {
            if (compare(candidates, i, best) < 0) {
                best = i;
            }
        }
        long[] notes = candidates.notes(best);
        if (++notes[TAKEN] >= messagesPerTurn.get()) {
            notes[TAKEN] = 0;
        }
        return best;
    }

    private static int compare(Candidates candidates, int a, int b) {
        int order = candidates.compareStanding(a, b);
        if (order == 0) {
            order = Long.compare(candidates.notes(b)[TAKEN], candidates.notes(a)[TAKEN]);
        }
        return order != 0 ? order : Long.compare(candidates.lastUse(a), candidates.lastUse(b));
    }
}
