package io.lnet.internal.admin;

import io.lnet.api.NidPattern;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.MessageType;
import java.time.Duration;
import java.util.Set;

/**
 * Drops or delays messages on purpose, to rehearse failures. It applies to arrivals, by the NIDs in their headers; a drop
 * rule with health errors fails sends instead.
 *
 * @param portals empty for all; an ACK or REPLY has none, so it matches only then
 * @param types empty for all
 * @param rate one in this many matching messages is hit, or 0 to go by the interval
 * @param interval one matching message is hit in each such time, or zero to go by the rate
 * @param latency of a delay rule
 * @param healthErrors the statuses that a send fails with, in turn
 */
public record FaultRule(
        Kind kind,
        NidPattern source,
        NidPattern destination,
        Set<Integer> portals,
        Set<MessageType> types,
        int rate,
        Duration interval,
        Duration latency,
        Set<HealthStatus> healthErrors) {
    public FaultRule {
        portals = Set.copyOf(portals);
        types = Set.copyOf(types);
        healthErrors = Set.copyOf(healthErrors);
        if (rate < 0 || interval.isNegative() || (rate > 0) == interval.isPositive()) {
            throw new IllegalArgumentException("a rule needs either a rate or an interval");
        }
        if ((kind == Kind.DELAY) != latency.isPositive()) {
            throw new IllegalArgumentException("a delay rule needs a latency, and a drop rule has none");
        }
        if (healthErrors.contains(HealthStatus.OK) || (kind == Kind.DELAY && !healthErrors.isEmpty())) {
            throw new IllegalArgumentException("only a drop rule has health errors, and OK is not one");
        }
    }

    /** What happens to a message that is hit. */
    public enum Kind {
        DROP,
        DELAY
    }
}
