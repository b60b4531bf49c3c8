package io.lnet.reload;

import io.lnet.api.lnd.HandoverException;

/** Turns exceptions into text, since a stack trace would keep a failed LND's classes loaded. */
final class Causes {
    private static final int MAX_DEPTH = 16;

    private Causes() {}

    static String of(Throwable failure) {
        Throwable root = failure;
        for (int depth = 0; depth < MAX_DEPTH && root.getCause() != null; depth++) {
            root = root.getCause();
        }
        return root instanceof HandoverException ? String.valueOf(root.getMessage()) : root.toString();
    }
}
