package io.lnet.router.policy;

import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.Selector;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The policy in force on one loop, behind a guard. Only that loop may call. */
public final class LoopPolicy {
    private static final Logger LOG = LoggerFactory.getLogger(LoopPolicy.class);

    private final Selector fallback = new FallbackSelector();
    private Selector selector = fallback;
    private String name = "";

    /** A valid index, whatever the policy does. */
    public int select(Candidates candidates) {
        try {
            int index = selector.select(candidates);
            if (index >= 0 && index < candidates.size()) {
                return index;
            }
            LOG.error("Policy {} is set aside: it chose index {} of {}", name, index, candidates.size());
        } catch (RuntimeException | LinkageError e) {
            LOG.error("Policy {} is set aside: it threw", name, e);
        }
        useFallback();
        return fallback.select(candidates);
    }

    void use(String policyName, Selector replacement) {
        name = policyName;
        selector = replacement;
    }

    void useFallback() {
        use("", fallback);
    }
}
