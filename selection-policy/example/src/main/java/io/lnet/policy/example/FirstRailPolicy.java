package io.lnet.policy.example;

import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.api.policy.Selector;
import org.osgi.service.component.annotations.Component;

/** Stays on the first healthy rail, and spills over to the next only when it is out of credits. */
@Component
public final class FirstRailPolicy implements SelectionPolicy {
    @Override
    public String name() {
        return "first-rail";
    }

    @Override
    public Selector newSelector() {
        return FirstRailPolicy::select;
    }

    private static int select(Candidates candidates) {
        int first = candidates.firstOfBestStanding();
        for (int i = first; i < candidates.size(); i++) {
            if (candidates.compareStanding(i, first) == 0 && candidates.availableCredits(i) > 0) {
                return i;
            }
        }
        return first;
    }
}
