package io.lnet.internal.admin;

import java.util.List;

/**
 * How long things have taken since the router started. A loop reads its clock once for each batch of events, so what
 * happens within one batch takes no time.
 *
 * @param forwarding from a forwarded message's header until its send is complete
 * @param bufferWait from a forwarded message's header until it has a buffer credit and a buffer
 * @param creditWait for each send, until it has its peer's and its NI's credit
 * @param loopLag how late a timer that is due ten times a second ran on each loop, the control loop included
 */
public record Timings(Histogram forwarding, Histogram bufferWait, Histogram creditWait, Histogram loopLag) {
    /**
     * Durations, by size.
     *
     * @param counts one for each upper bound, not cumulative, and a last one for what is longer
     */
    public record Histogram(List<Long> upperBoundsNs, List<Long> counts, double sumSeconds) {}
}
