package io.lnet.karaf;

import java.util.Map;
import java.util.function.Supplier;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Header;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.hooks.weaving.WeavingHook;

/** Installs the mends. They must be there before the rest of Karaf loads, and so before Declarative Services run. */
@Header(name = Constants.BUNDLE_ACTIVATOR, value = "${@class}")
public final class Activator implements BundleActivator {
    @Override
    public void start(BundleContext context) throws ReflectiveOperationException {
        context.registerService(WeavingHook.class, new SubjectWeaver(), null);
        // Commands learn their user from this service, so they need not import this bundle.
        Supplier<@Nullable Subject> subject = Subjects::current;
        context.registerService(
                Supplier.class.getName(), subject, FrameworkUtil.asDictionary(Map.of("supplies", "subject")));
        if (Boolean.parseBoolean(context.getProperty("lnet.handleSignals"))) {
            StopSignals.handle(context);
        }
    }

    @Override
    public void stop(BundleContext context) {
        // The framework unregisters the services.
    }
}
