package io.lnet.internal.admin;

/**
 * A stock of credits or buffers.
 *
 * @param available below zero by the number of messages that wait
 * @param min the lowest that {@code available} has been
 */
public record Credits(int max, int available, int min) {
    /** The messages that hold or await one. */
    public int held() {
        return max - available;
    }

    public Credits plus(Credits other) {
        return new Credits(max + other.max, available + other.available, min + other.min);
    }
}
