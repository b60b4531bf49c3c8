package io.lnet.selftest.lst;

import io.lnet.api.Nid;
import java.time.Duration;

/**
 * Whom to call, and how.
 *
 * @param source the local NI to call from, or {@link Nid#ANY}
 */
record Destination(Nid node, Nid source, Duration timeout) {}
