package io.lnet.internal.admin;

/** A running router's timings. */
@FunctionalInterface
public interface Timekeeper {
    /** Any thread may call. It answers even while a loop hangs, and may miss the latest events. */
    Timings timings();
}
