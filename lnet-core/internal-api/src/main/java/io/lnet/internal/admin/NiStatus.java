package io.lnet.internal.admin;

import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A local NI.
 *
 * @param nid null while its interface has no address
 * @param reason why it is not up, or why its packets leave by another port, with the remedy; otherwise empty
 * @param numaNode of its device, or -1 if unknown
 */
public record NiStatus(
        NiConfig config,
        @Nullable Nid nid,
        @Nullable String interfaceName,
        State state,
        String reason,
        boolean fatal,
        int numaNode,
        Credits credits,
        Traffic traffic,
        Health health,
        Map<String, String> lndTunables,
        Map<String, Long> lndCounters) {
    /** Whether it carries traffic. */
    public enum State {
        UP,

        /** Started, but its link or device has failed. */
        DOWN,

        /** Not started; the router keeps trying. */
        PENDING
    }
}
