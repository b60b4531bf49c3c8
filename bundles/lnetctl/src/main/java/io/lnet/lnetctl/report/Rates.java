package io.lnet.lnetctl.report;

/** Turns two readings of a counter into a rate per second. */
public record Rates(long elapsedNs) {
    private static final double SECOND_NS = 1e9;

    /** A counter that has fallen was reset in between, and has counted from zero. */
    public double of(long before, long after) {
        return elapsedNs <= 0 ? 0 : (after < before ? after : after - before) * SECOND_NS / elapsedNs;
    }
}
