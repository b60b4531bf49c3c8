package io.lnet.verbs;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Releases handles that no LND took over. A failure is logged, since the rest must still go. */
final class Abandonment {
    private static final Logger LOG = LoggerFactory.getLogger(Abandonment.class);

    /** One of DiSNI's calls, some of which declare any exception. */
    @FunctionalInterface
    interface Release {
        void run() throws Exception;
    }

    private Abandonment() {}

    static void destroy(CmId id) {
        if (id.getQp() != null) {
            release("a queue pair", id::destroyQP);
        }
        release("a connection id", id::destroyId);
    }

    static void release(String what, Release release) {
        try {
            release.run();
        } catch (Exception | LinkageError e) {
            // A provider whose bundle has gone may be unable to load a class.
            LOG.warn("Cannot release {} that no LND took over: {}", what, e.toString());
        }
    }
}
