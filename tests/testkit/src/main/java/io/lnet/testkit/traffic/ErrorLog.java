package io.lnet.testkit.traffic;

import io.lnet.internal.endpoint.Buffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Collects {@link Errors}. Any thread may call. */
final class ErrorLog {
    private static final int DESCRIBED = 10;

    private final Map<Fault, Long> counts = new EnumMap<>(Fault.class);
    private final List<String> first = new ArrayList<>();
    private final AtomicLong total = new AtomicLong();

    synchronized void add(Fault fault, boolean get, long tag, String detail) {
        counts.merge(fault, 1L, Long::sum);
        if (total.incrementAndGet() <= DESCRIBED) {
            first.add((get ? "GET " : "PUT ") + Tag.sequence(tag) + ": " + detail);
        }
    }

    /** Returns whether the payload is what the tag says, and notes it if not. */
    boolean checkPayload(boolean get, long tag, Buffer buffer, int length) {
        int mismatch = Payloads.firstMismatch(buffer, length, tag);
        if (mismatch != Payloads.INTACT) {
            add(Fault.CORRUPT, get, tag, "byte " + mismatch + " of " + length + " is wrong");
        }
        return mismatch == Payloads.INTACT;
    }

    long total() {
        return total.get();
    }

    synchronized Errors snapshot() {
        return new Errors(Collections.unmodifiableMap(new EnumMap<>(counts)), List.copyOf(first));
    }
}
