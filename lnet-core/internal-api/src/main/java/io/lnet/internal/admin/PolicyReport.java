package io.lnet.internal.admin;

import io.lnet.api.NetId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The installed policies, by name, and which of them serve.
 *
 * @param nets every configured net, in order
 */
public record PolicyReport(Use node, Map<NetId, Use> nets, List<Policy> policies) {
    /**
     * The policy of the node or of one net.
     *
     * @param chosen by the administrator, or null
     * @param active the one that really selects, which may be {@link io.lnet.api.policy.PolicyNames#FALLBACK}
     */
    public record Use(@Nullable String chosen, String active) {}

    /**
     * One installed policy.
     *
     * @param reason why it was refused or set aside; otherwise empty
     * @param setAsideCount how often a policy of this name has been set aside since the router started
     */
    public record Policy(String name, boolean isDefault, State state, String reason, long setAsideCount) {}

    /** Whether a policy may serve. */
    public enum State {
        ON_TRIAL,
        READY,

        /** It failed its trial. */
        REFUSED,

        /** It passed its trial, and failed in service. */
        SET_ASIDE
    }
}
