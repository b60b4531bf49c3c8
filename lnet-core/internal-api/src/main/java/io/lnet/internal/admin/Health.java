package io.lnet.internal.admin;

import io.lnet.api.message.HealthStatus;
import io.lnet.api.policy.Candidates;
import java.util.Map;

/**
 * The health of one local or peer NI.
 *
 * @param value from 0 to 1000
 * @param failures how often it was blamed, by status; a status that never occurred is absent
 * @param pingCount recovery pings sent since it was last heard from
 * @param nextPingSeconds the time until the next one, or 0 if none is due
 */
public record Health(int value, Map<HealthStatus, Long> failures, int pingCount, long nextPingSeconds) {
    /** The value of an interface that nothing is held against. */
    public static final int FULL = Candidates.FULL_HEALTH;
}
