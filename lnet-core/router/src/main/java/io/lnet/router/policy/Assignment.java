package io.lnet.router.policy;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which policy serves each net; a net without one has the fallback. The control loop publishes it whole.
 *
 * @param term rises with each change, and so tells a policy's own notes and sends from its predecessor's
 */
public record Assignment(long term, List<NetPolicy> policies) {
    /** No assignment that has a policy has this term. */
    public static final long NO_TERM = 0;

    static final Assignment NONE = new Assignment(NO_TERM, List.of());

    /** The policy of the net with that {@link io.lnet.api.NetId#value()}. */
    public record NetPolicy(int net, ApprovedPolicy approved) {}

    public @Nullable ApprovedPolicy policyOf(int net) {
        for (int i = 0; i < policies.size(); i++) {
            NetPolicy entry = policies.get(i);
            if (entry.net == net) {
                return entry.approved.isDismissed() ? null : entry.approved;
            }
        }
        return null;
    }
}
