package io.lnet.testkit.sim;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Owns the clock and the seed, and picks which loop takes the next step. */
final class Scheduler {
    private static final long START_NS = TimeUnit.SECONDS.toNanos(1000);
    private static final int MAX_STEPS_WITHOUT_PROGRESS = 2_000_000;
    private static final int MAX_STEPS_IN_AN_INSTANT = 50_000_000;

    private final long seed;
    private final SplittableRandom random;
    private final List<SimulatedLoop> busy = new ArrayList<>();
    private final TreeSet<Alarm> alarms =
            new TreeSet<>(Comparator.comparingLong(Alarm::dueNs).thenComparingLong(Alarm::order));
    private long nowNs = START_NS;
    private long alarmsMade;
    private long steps;
    private int stepsWithoutProgress;
    private @Nullable SimulatedLoop current;
    private @Nullable AssertionError unreported;

    /** Something that the network itself does at a set time, on no loop. */
    record Alarm(long dueNs, long order, Runnable action) {}

    Scheduler(long seed) {
        this.seed = seed;
        random = new SplittableRandom(seed);
    }

    long nowNs() {
        return nowNs;
    }

    long steps() {
        return steps;
    }

    SplittableRandom random() {
        return random;
    }

    @Nullable
    SimulatedLoop current() {
        return current;
    }

    Alarm at(long dueNs, Runnable action) {
        Alarm alarm = new Alarm(Math.max(dueNs, nowNs), alarmsMade++, action);
        alarms.add(alarm);
        return alarm;
    }

    void cancel(Alarm alarm) {
        alarms.remove(alarm);
    }

    void wake(SimulatedLoop loop) {
        if (!busy.contains(loop)) {
            busy.add(loop);
        }
    }

    void noteProgress() {
        stepsWithoutProgress = 0;
    }

    AssertionError failure(String message, @Nullable Throwable cause) {
        return new AssertionError(message + " (seed " + seed + ")", cause);
    }

    /** A broken contract. It is remembered, so that the test fails even if the code under test catches it. */
    AssertionError misuse(String message) {
        AssertionError error = failure(message, null);
        if (current != null && unreported == null) {
            unreported = error;
        }
        return error;
    }

    /** Returns whether the condition held before the deadline passed. */
    boolean run(BooleanSupplier condition, long deadlineNs) {
        if (current != null) {
            throw misuse("the network cannot be run from inside " + current);
        }
        int stepsInThisInstant = 0;
        noteProgress();
        while (!condition.getAsBoolean()) {
            if (!alarms.isEmpty() && alarms.first().dueNs() <= nowNs) {
                alarms.removeFirst().action().run();
            } else if (!busy.isEmpty()) {
                SimulatedLoop loop = busy.get(random.nextInt(busy.size()));
                if (++stepsWithoutProgress > MAX_STEPS_WITHOUT_PROGRESS) {
                    throw failure(loop + " spins: it stays busy, but no byte moves and no time passes", null);
                }
                if (++stepsInThisInstant > MAX_STEPS_IN_AN_INSTANT) {
                    throw failure("traffic never pauses, so no time passes; give an address a delay", null);
                }
                step(loop);
            } else if (nowNs < deadlineNs) {
                nowNs = alarms.isEmpty()
                        ? deadlineNs
                        : Math.min(deadlineNs, alarms.first().dueNs());
                stepsInThisInstant = 0;
                noteProgress();
            } else {
                return false;
            }
        }
        return true;
    }

    private void step(SimulatedLoop loop) {
        current = loop;
        steps++;
        try {
            if (!loop.step()) {
                busy.remove(loop);
            }
        } catch (RuntimeException | Error e) {
            unreported = null;
            throw failure("a task on " + loop + " threw " + e, e);
        } finally {
            current = null;
        }
        AssertionError swallowed = unreported;
        if (swallowed != null) {
            unreported = null;
            throw swallowed;
        }
    }
}
