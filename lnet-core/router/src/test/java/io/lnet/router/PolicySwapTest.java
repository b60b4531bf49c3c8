package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.PolicyNames;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.internal.admin.PolicyReport;
import io.lnet.internal.admin.SelectionException;
import io.lnet.internal.config.SelectionConfig;
import java.lang.ref.WeakReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicySwapTest extends RailsFixture {
    @Test
    void theDefaultServesUntilAnotherIsChosenAndAgainAfterwards() {
        startBoth();
        ScriptedPolicy last = ScriptedPolicy.last();
        last.isDefault = true;
        bind(ScriptedPolicy.first(), last);
        assertThat(sources(2)).containsOnly(NEAR[1]);
        choose("first");
        assertThat(sources(2)).containsOnly(NEAR[0]);
        choose(PolicyNames.DEFAULT);
        assertThat(sources(2)).containsOnly(NEAR[1]);
    }

    @Test
    void aNetsOwnPolicyOutranksTheNodes() {
        startBoth(config(NEAR[0], NEAR[1], ROUTER_IB), FAR);
        bind(ScriptedPolicy.first(), ScriptedPolicy.last());
        network.await(selection.choose("last", NetId.parse("tcp")));
        choose("first");

        assertThat(sources(2)).containsOnly(NEAR[1]);
        assertThat(report().nets().values())
                .containsExactly(new PolicyReport.Use("last", "last"), new PolicyReport.Use(null, "first"));
        network.await(selection.choose(PolicyNames.DEFAULT, NetId.parse("tcp")));
        assertThat(sources(2)).containsOnly(NEAR[0]);
    }

    @Test
    void aConfiguredPolicyIsTakenUpWhenItArrivesAndTheFallbackStandsIn() {
        startBoth(config(NEAR).withSelection(SelectionConfig.DEFAULT.withPolicy("last")), FAR);
        assertThat(report().node()).isEqualTo(new PolicyReport.Use("last", PolicyNames.FALLBACK));
        assertThat(sources(2)).containsExactlyInAnyOrder(NEAR);
        ScriptedPolicy last = ScriptedPolicy.last();
        bind(last);
        assertThat(sources(2)).containsOnly(NEAR[1]);
        network.await(near.router.unbind(last));
        assertThat(sources(2)).containsExactlyInAnyOrder(NEAR);
    }

    @Test
    void aPolicyCanBeChosenTheMomentItIsBound() {
        startBoth();
        near.router.bind(ScriptedPolicy.last());
        choose("last");

        assertThat(sources(2)).containsOnly(NEAR[1]);
    }

    @Test
    void anUnknownNameOrNetListsTheKnownOnesAndChangesNothing() {
        startBoth();
        bind(ScriptedPolicy.first());
        serveWith(ScriptedPolicy.last());

        assertThatThrownBy(() -> choose("best"))
                .cause()
                .isInstanceOf(SelectionException.class)
                .hasMessage("no policy is named 'best'; the known ones are first, last");
        assertThatThrownBy(() -> network.await(selection.choose("first", NetId.parse("tcp5"))))
                .hasMessageEndingWith("the local nets are tcp");
        assertThat(report().node()).isEqualTo(new PolicyReport.Use("last", "last"));
    }

    @Test
    void aNewerVersionReplacesTheOldOnlyIfItPassesItsTrial() {
        startBoth();
        serveWith(ScriptedPolicy.last());
        ScriptedPolicy broken = new ScriptedPolicy("last", candidates -> 0);
        broken.onTrial = Candidates::size;
        bind(broken);
        assertThat(sources(2)).containsOnly(NEAR[1]);
        bind(new ScriptedPolicy("last", candidates -> 0));
        assertThat(sources(2)).containsOnly(NEAR[0]);
    }

    @Test
    void aPolicyThatFailsItsTrialIsRefused() {
        startBoth();
        ScriptedPolicy policy = ScriptedPolicy.last();
        policy.onTrial = candidates -> (int) (100 / candidates.queuedBytes(0));
        bind(policy, new ScriptedPolicy("two words", candidates -> 0));

        assertThatThrownBy(() -> choose("last"))
                .hasMessageContaining("in its trial it threw java.lang.ArithmeticException");
        assertThat(report().policies()).hasSize(2).allMatch(each -> each.state() == PolicyReport.State.REFUSED);
        assertThat(report().node().chosen()).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "throws, it threw java.lang.StackOverflowError: a?b",
        "low, index -1 of 2",
        "high, index 2 of 2",
        "hears, it threw"
    })
    void aPolicyThatFailsInServiceIsSetAsideUntilItIsChosenAgain(String fault, String reason) {
        startBoth();
        ScriptedPolicy policy = ScriptedPolicy.last();
        serveWith(policy);
        switch (fault) {
            case "low" -> policy.inService = candidates -> -1;
            case "high" -> policy.inService = Candidates::size;
            case "hears" ->
                policy.onOutcome = outcome -> {
                    throw new IllegalStateException();
                };
            default ->
                policy.inService = candidates -> {
                    throw new StackOverflowError("a\nb");
                };
        }
        assertThat(sources(4)).hasSize(4).contains(NEAR);

        PolicyReport.Policy status = report().policies().getFirst();
        assertThat(status.state()).isEqualTo(PolicyReport.State.SET_ASIDE);
        assertThat(status.reason()).contains(reason);
        assertThat(status.setAsideCount()).isOne();
        policy.inService = candidates -> 1;
        policy.onOutcome = outcome -> {};
        choose("last");
        assertThat(sources(4)).containsOnly(NEAR[1]);
    }

    @Test
    void aRemovedPolicyIsLetGoEvenWhileItsSendsAreInProgress() {
        startBoth();
        WeakReference<SelectionPolicy> removed = serveStallAndRemove();
        System.gc();

        assertThat(removed.get()).isNull();
    }

    private WeakReference<SelectionPolicy> serveStallAndRemove() {
        SelectionPolicy policy = ScriptedPolicy.last();
        serveWith(policy);
        fabric.stall(FAR[1]);
        startPut();
        network.await(selection.explain(Nid.parse(FAR[0])));
        network.await(near.router.unbind(policy));
        return new WeakReference<>(policy);
    }
}
