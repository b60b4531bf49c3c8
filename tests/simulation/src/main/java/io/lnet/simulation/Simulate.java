package io.lnet.simulation;

import io.lnet.testkit.invariants.Violation;
import io.lnet.testkit.sim.RecycledMemory;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;

/** {@code ./run simulate}: replays one seed with its whole trace, or runs a range and names those that fail. */
public final class Simulate {
    private static final String USAGE =
            "Usage: ./run simulate SEED | --seeds FROM..TO   (whole numbers from 0; TO is included)";
    private static final String NUMBER = "\\d{1,18}";
    private static final int PROGRESS_EVERY = 5000;

    private Simulate() {}

    public static void main(String[] arguments) {
        System.exit(run(List.of(arguments), System.out, System.err));
    }

    /** Returns the exit status: 1 if a seed fails, and 2 for bad arguments. */
    static int run(List<String> arguments, PrintStream out, PrintStream err) {
        if (arguments.size() == 1 && arguments.getFirst().matches(NUMBER)) {
            return replay(Long.parseLong(arguments.getFirst()), out);
        }
        if (arguments.size() == 2
                && arguments.getFirst().equals("--seeds")
                && arguments.getLast().matches(NUMBER + "\\.\\." + NUMBER)) {
            String[] ends = arguments.getLast().split("\\.\\.", -1);
            long from = Long.parseLong(ends[0]);
            long to = Long.parseLong(ends[1]);
            if (from <= to) {
                return sweep(from, to, out);
            }
        }
        err.println("'" + String.join(" ", arguments) + "' is neither a seed nor a range of seeds.");
        err.println(USAGE);
        return 2;
    }

    private static int replay(long seed, PrintStream out) {
        try (RecycledMemory memory = new RecycledMemory()) {
            Outcome outcome = Simulation.run(seed, memory, out);
            Violation violation = outcome.violation();
            if (violation != null) {
                violation.printStackTrace(out);
            }
            out.printf(
                    Locale.ROOT,
                    "Seed %d %s: %d messages, %d ended with an error, trace %016x%n",
                    seed,
                    violation == null ? "passed" : "FAILED",
                    outcome.messages(),
                    outcome.failed(),
                    outcome.traceHash());
            return violation == null ? 0 : 1;
        }
    }

    private static int sweep(long from, long to, PrintStream out) {
        long failures = 0;
        long messages = 0;
        long hash = 0;
        try (RecycledMemory memory = new RecycledMemory()) {
            for (long seed = from; seed <= to; seed++) {
                Outcome outcome = Simulation.run(seed, memory, null);
                messages += outcome.messages();
                hash = 31 * hash + outcome.traceHash();
                Violation violation = outcome.violation();
                if (violation != null) {
                    failures++;
                    out.println("./run simulate " + seed + "  # " + violation.getMessage());
                }
                if (seed == to || (seed - from + 1) % PROGRESS_EVERY == 0) {
                    out.printf(
                            Locale.ROOT,
                            "Seeds %d..%d: %d failed; %d messages, trace %016x%n",
                            from,
                            seed,
                            failures,
                            messages,
                            hash);
                }
            }
        }
        return failures == 0 ? 0 : 1;
    }
}
