package io.lnet.internal.admin;

import io.lnet.api.message.HealthStatus;
import java.util.Map;

/**
 * The node's counters since it started. Lengths are payload bytes. {@code send} and {@code receive} count its own messages,
 * {@code route} those that it forwarded.
 *
 * @param messagesMax the sum of each loop's highest number of messages in use
 * @param responsesAwaited own PUTs and GETs whose response is outstanding
 * @param errors protocol violations in LNet headers
 * @param failures by status; one that never occurred is absent, as in {@code drops}
 */
public record Statistics(
        long messagesInUse,
        long messagesMax,
        long responsesAwaited,
        long errors,
        Volume send,
        Volume receive,
        Volume route,
        Volume drop,
        long resends,
        long successfulResends,
        long failedResends,
        long responseTimeouts,
        Map<HealthStatus, Long> failures,
        Map<DropReason, Long> drops) {
    /** Messages and their bytes. */
    public record Volume(long count, long length) {}
}
