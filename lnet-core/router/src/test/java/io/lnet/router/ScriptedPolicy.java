package io.lnet.router;

import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.Outcome;
import io.lnet.api.policy.SampleCandidates;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.api.policy.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** A policy that passes its trial quietly and then does what the test says. */
final class ScriptedPolicy implements SelectionPolicy {
    final List<String> heard = new ArrayList<>();
    boolean isDefault;
    ToIntFunction<Candidates> onTrial = candidates -> 0;
    ToIntFunction<Candidates> inService;
    Consumer<Outcome> onOutcome = outcome -> {};

    private final String name;

    ScriptedPolicy(String name, ToIntFunction<Candidates> inService) {
        this.name = name;
        this.inService = inService;
    }

    static ScriptedPolicy first() {
        return new ScriptedPolicy("first", candidates -> 0);
    }

    static ScriptedPolicy last() {
        return new ScriptedPolicy("last", candidates -> candidates.size() - 1);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean isDefault() {
        return isDefault;
    }

    @Override
    public Selector newSelector() {
        return new Selector() {
            private boolean serving;

            @Override
            public int select(Candidates candidates) {
                serving = !(candidates instanceof SampleCandidates);
                return (serving ? inService : onTrial).applyAsInt(candidates);
            }

            @Override
            public void completed(Outcome outcome) {
                if (serving) {
                    heard.add(outcome.choice() + " " + outcome.nid() + " " + outcome.status() + " " + outcome.bytes());
                    onOutcome.accept(outcome);
                }
            }
        };
    }
}
