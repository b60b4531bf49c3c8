package io.lnet.internal.admin;

import java.time.Duration;
import java.time.Instant;

/**
 * One handover from an LND to its successor.
 *
 * @param transfers messages that were part-way through the LND
 * @param pause from the first part's suspension until the last one's commit
 */
public record Reload(
        Instant when, String fromVersion, String toVersion, int connections, int transfers, Duration pause) {}
