package io.lnet.lnetctl.command;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.policy.Choice;
import io.lnet.api.policy.Signals;
import io.lnet.internal.admin.Explanation;
import io.lnet.internal.admin.PolicyReport;
import io.lnet.internal.admin.Selection;
import io.lnet.internal.admin.SelectionException;
import io.lnet.internal.config.UdspRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Gives fixed answers, and notes what it is told to choose. */
final class RecordedSelection implements Selection {
    final List<String> choices = new ArrayList<>();
    List<UdspRule> rules = List.of();

    @Override
    public CompletableFuture<PolicyReport> policies() {
        return CompletableFuture.completedFuture(new PolicyReport(
                new PolicyReport.Use(null, "health-credits"),
                Map.of(NetId.parse("tcp"), new PolicyReport.Use("mine", "fallback")),
                List.of(new PolicyReport.Policy("mine", false, PolicyReport.State.SET_ASIDE, "it threw X: \"y\"", 2))));
    }

    @Override
    public CompletableFuture<Void> choose(String policy, NetId net) {
        if (!policy.equals("mine")) {
            return CompletableFuture.failedFuture(new SelectionException("the known ones are mine"));
        }
        choices.add(policy + " on " + net);
        return CompletableFuture.allOf();
    }

    @Override
    public CompletableFuture<Explanation> explain(Nid destination) {
        Signals rail = Signals.idle("10.0.0.1@tcp")
                .plusQueued(2, 300)
                .withDevice(21, 25_000)
                .withLastUse(7);
        Explanation.Step step = new Explanation.Step(
                Choice.LOCAL_NI, "mine", List.of(new Explanation.Candidate(rail, "weight 3")), rail.nid());
        return CompletableFuture.completedFuture(
                new Explanation(destination, rail.nid(), Nid.parse("10.0.0.9@tcp"), List.of(step)));
    }

    @Override
    public List<UdspRule> udsp() {
        return rules;
    }
}
