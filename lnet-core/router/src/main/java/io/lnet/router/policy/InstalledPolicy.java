package io.lnet.router.policy;

import io.lnet.api.policy.PolicyNames;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.api.policy.Selector;
import io.lnet.internal.admin.PolicyReport;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An installed policy, and whether it may serve. Only the control loop may call. */
final class InstalledPolicy {
    private static final Logger LOG = LoggerFactory.getLogger(InstalledPolicy.class);

    private final SelectionPolicy policy;
    private PolicyReport.State state = PolicyReport.State.ON_TRIAL;
    private String reason = "";
    private @Nullable ApprovedPolicy approved;
    private CompletableFuture<Boolean> trial = new CompletableFuture<>();

    // The trial's thread writes these, since even asking for a name runs the policy's code.
    private volatile @Nullable String name;
    private volatile boolean isDefault;
    private volatile boolean trialThreadBusy;

    InstalledPolicy(SelectionPolicy policy) {
        this.policy = policy;
    }

    @SuppressWarnings("ReferenceEquality") // equals() would be the policy's code.
    boolean isOf(SelectionPolicy other) {
        return policy == other;
    }

    /** Its class's name, until it has told its own. */
    String name() {
        String told = name;
        return told != null ? told : policy.getClass().getName();
    }

    boolean isDefault() {
        return isDefault;
    }

    String reason() {
        return reason;
    }

    /** Null unless it may serve. */
    @Nullable
    ApprovedPolicy approved() {
        return approved;
    }

    boolean mayTurnOutToBe(String wanted) {
        return state == PolicyReport.State.ON_TRIAL && (name == null || wanted.equals(name));
    }

    /** Completes on the control loop, with whether it passed. */
    CompletableFuture<Boolean> trial() {
        return trial;
    }

    /** A thread that hangs cannot be ended, so a policy gets no second one. */
    boolean mayBeTriedAgain() {
        return approved == null && state != PolicyReport.State.ON_TRIAL && !trialThreadBusy;
    }

    void startTrial(Sandbox sandbox, int loops, Runnable onVerdict) {
        CompletableFuture<Boolean> verdict = new CompletableFuture<>();
        trial = verdict;
        state = PolicyReport.State.ON_TRIAL;
        reason = "";
        trialThreadBusy = true;
        sandbox.run(
                () -> examine(loops),
                passed -> {
                    state = PolicyReport.State.READY;
                    approved = passed;
                    onVerdict.run();
                    verdict.complete(true);
                },
                fault -> {
                    LOG.error("Policy {} is refused: in its trial {}{}", name(), fault.reason(), fault.trace());
                    state = PolicyReport.State.REFUSED;
                    reason = "in its trial " + fault.reason();
                    onVerdict.run();
                    verdict.complete(false);
                });
    }

    void setAside(String why) {
        state = PolicyReport.State.SET_ASIDE;
        reason = why;
        approved = null;
    }

    PolicyReport.Policy status(long setAsideCount) {
        return new PolicyReport.Policy(name(), isDefault, state, reason, setAsideCount);
    }

    private ApprovedPolicy examine(int loops) {
        try {
            String told = PolicyNames.check(policy.name());
            name = told;
            isDefault = policy.isDefault();
            Trial.run(newSelector());
            return new ApprovedPolicy(
                    policy,
                    told,
                    Stream.generate(this::newSelector).limit(loops).toList());
        } finally {
            trialThreadBusy = false;
        }
    }

    private Selector newSelector() {
        return Objects.requireNonNull(policy.newSelector(), "newSelector() returned null");
    }
}
