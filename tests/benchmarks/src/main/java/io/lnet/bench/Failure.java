package io.lnet.bench;

import java.util.Objects;

/** Ends a run. The message is all that the user sees. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Failure(String message) {
        super(message);
    }

    Failure(String message, Throwable cause) {
        super(message + ": " + Objects.requireNonNullElse(cause.getMessage(), cause.toString()), cause);
    }
}
