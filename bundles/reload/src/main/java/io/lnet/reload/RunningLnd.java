package io.lnet.reload;

import io.lnet.api.lnd.Lnd;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;

/** An LND service with its bundle. */
record RunningLnd(Bundle bundle, Lnd lnd) {
    /** In the order of installation. The router holds each service, so the objects outlive our use of them. */
    static List<RunningLnd> all(BundleContext context) {
        List<RunningLnd> all = new ArrayList<>();
        for (ServiceReference<Lnd> reference : references(context)) {
            Bundle bundle = reference.getBundle();
            // Asking for a service that the router did not get would activate a broken component once more.
            Lnd lnd = bundle == null || reference.getUsingBundles() == null ? null : context.getService(reference);
            if (bundle != null && lnd != null) {
                all.add(new RunningLnd(bundle, lnd));
                context.ungetService(reference);
            }
        }
        all.sort(Comparator.comparing(RunningLnd::bundle));
        return all;
    }

    private static List<ServiceReference<Lnd>> references(BundleContext context) {
        try {
            return List.copyOf(context.getServiceReferences(Lnd.class, null));
        } catch (InvalidSyntaxException e) {
            throw new IllegalStateException("there is no filter", e);
        }
    }
}
