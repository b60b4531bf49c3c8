package io.lnet.testkit.invariants;

import io.lnet.testkit.sim.SimulatedNetwork;
import java.io.PrintStream;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The trace of one run, and its first violation. A violation is kept, not thrown: the code under test would catch it. */
public final class Journal {
    private static final long MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;
    private static final double NS_PER_SECOND = 1e9;

    private final SimulatedNetwork network;
    private final @Nullable PrintStream out;
    private final long startNs;
    private long hash;
    private @Nullable Violation first;

    /** With a stream, each event is also printed. */
    public Journal(SimulatedNetwork network, @Nullable PrintStream out) {
        this.network = network;
        this.out = out;
        startNs = network.nowNs();
    }

    /** Adds an event to the trace, with its time and its place among the steps. */
    public void record(long event, Supplier<String> text) {
        mix(event);
        mix(network.nowNs());
        mix(network.steps());
        print(text);
    }

    public void record(String text) {
        record(text.hashCode(), () -> text);
    }

    /** Shows a line that is no part of the trace. */
    public void print(Supplier<String> text) {
        if (out != null) {
            out.printf(Locale.ROOT, "%11.6f %s%n", (network.nowNs() - startNs) / NS_PER_SECOND, text.get());
        }
    }

    public boolean isPrinted() {
        return out != null;
    }

    public long traceHash() {
        return hash;
    }

    public void violated(Invariant invariant, String detail) {
        violated(new Violation(invariant, detail, null));
    }

    public void violated(Violation violation) {
        print(() -> "VIOLATED " + violation.getMessage());
        if (first == null) {
            first = violation;
        }
    }

    /** Throws the first violation, if there was one. */
    public void check() {
        if (first != null) {
            throw first;
        }
    }

    private void mix(long value) {
        hash = Long.rotateLeft((hash ^ value) * MULTIPLIER, Integer.SIZE - 1);
    }
}
