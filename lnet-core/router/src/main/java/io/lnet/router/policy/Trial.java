package io.lnet.router.policy;

import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.Choice;
import io.lnet.api.policy.SampleCandidates;
import io.lnet.api.policy.Selector;
import io.lnet.api.policy.Signals;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.IntStream;

/** Puts a selector through made-up choices of every shape, before the policy sees a real one. */
final class Trial {
    private static final int[] SIZES = {2, 3, 8, 16};
    private static final int[] LENGTHS = {0, 1, 4096, Header.MTU};
    private static final int SENDS = 16;
    private static final int IN_FLIGHT = 4;
    private static final long STEP_NS = 100_000;
    private static final List<Signals> IDLE = IntStream.rangeClosed(1, SIZES[SIZES.length - 1])
            .mapToObj(host -> Signals.idle("192.0.2." + host + "@tcp"))
            .toList();

    private Trial() {}

    /** Throws what the selector throws, or an {@link IndexOutOfBoundsException} for a bad answer. */
    static void run(Selector selector) {
        for (Choice choice : Choice.values()) {
            for (int size : SIZES) {
                drive(
                        selector,
                        new SampleCandidates(
                                choice,
                                IntStream.range(0, size).mapToObj(Trial::idle).toList()));
                drive(
                        selector,
                        new SampleCandidates(
                                choice,
                                IntStream.range(0, size)
                                        .mapToObj(Trial::troubled)
                                        .toList()));
            }
        }
    }

    private static void drive(Selector selector, SampleCandidates candidates) {
        HealthStatus[] statuses = HealthStatus.values();
        ArrayDeque<SampleCandidates.Send> inFlight = new ArrayDeque<>();
        for (int i = 0; i < SENDS + IN_FLIGHT; i++) {
            if (i < SENDS) {
                inFlight.add(candidates.send(selector, LENGTHS[i % LENGTHS.length]));
            }
            if (i >= IN_FLIGHT) {
                candidates.complete(selector, inFlight.remove(), statuses[(i - IN_FLIGHT) % statuses.length]);
            }
            // Real sends, too, may end before the clock has moved.
            candidates.advance(i <= IN_FLIGHT ? 0 : STEP_NS);
        }
    }

    private static Signals idle(int index) {
        return IDLE.get(index);
    }

    /** Out of credits, and some without any health. */
    private static Signals troubled(int index) {
        int queued = 256 + index;
        return idle(index)
                .withStanding(index / 2 % 3 * 500, index % 5 == 4 ? 0 : Candidates.UNSET_PRIORITY, index % 4 == 2)
                .withDevice(10 + index % 2 * 11, index % 3 * 100_000)
                .plusQueued(queued, (long) queued * Header.MTU)
                .withLastUse(index);
    }
}
