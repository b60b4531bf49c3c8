package io.lnet.config.startup;

import org.osgi.framework.BundleContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What happens when the router cannot start. */
final class StartupFailure {
    private static final Logger LOG = LoggerFactory.getLogger(StartupFailure.class);

    private StartupFailure() {}

    static void report(BundleContext context, String message) {
        LOG.error("The router cannot start: {}", message);
        if (Boolean.parseBoolean(context.getProperty("lnet.exitOnFailure"))) {
            System.err.println(message);
            System.err.flush();
            // Not exit: the framework's shutdown hook would wait for the thread that is starting this bundle.
            Runtime.getRuntime().halt(1);
        }
    }
}
