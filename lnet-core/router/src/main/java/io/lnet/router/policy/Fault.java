package io.lnet.router.policy;

import java.util.Arrays;
import java.util.stream.Collectors;

/**
 * What a policy did wrong, as text: a throwable would keep the policy's classes loaded for as long as a log holds it.
 *
 * @param trace lines for the log, each led by a line break; may be empty
 */
record Fault(String reason, String trace) {
    private static final int MAX_FRAMES = 12;
    private static final int MAX_LENGTH = 300;

    static Fault of(String reason) {
        return new Fault(reason, "");
    }

    static Fault at(String reason, StackTraceElement[] frames) {
        return new Fault(
                reason,
                Arrays.stream(frames)
                        .limit(MAX_FRAMES)
                        .map(frame -> "\n\tat " + frame)
                        .collect(Collectors.joining()));
    }

    static Fault thrown(Throwable thrown) {
        try {
            return at("it threw " + oneLine(thrown.toString()), thrown.getStackTrace());
        } catch (Throwable again) {
            // Those methods are the policy's code too.
            return of("it threw " + thrown.getClass().getName());
        }
    }

    private static String oneLine(String text) {
        return text.substring(0, Math.min(text.length(), MAX_LENGTH)).replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
    }
}
