package io.lnet.verbs;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Releases handles, each on its own loop. A failure is logged, since nothing more can be done and the rest must go. */
public final class Teardown {
    private static final Logger LOG = LoggerFactory.getLogger(Teardown.class);

    /** One of DiSNI's calls, some of which declare any exception. */
    @FunctionalInterface
    public interface Step {
        void run() throws Exception;
    }

    private Teardown() {}

    /** Ends a listener or a connection in any state. */
    public static void destroy(CmId id) {
        if (id.getQp() != null) {
            attempt("destroy a queue pair", id::destroyQP);
        }
        attempt("destroy a connection id", id::destroyId);
    }

    /** Takes the step. If it fails, the log says "Cannot" and the action. */
    public static void attempt(String action, Step step) {
        try {
            step.run();
        } catch (Exception | LinkageError e) {
            // A provider whose bundle has gone may be unable to load a class.
            LOG.warn("Cannot {}: {}", action, e.toString());
        }
    }
}
