package io.lnet.karaf;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.util.tracker.ServiceTracker;

/**
 * Stops the framework on SIGTERM or SIGINT, once Karaf has installed its boot features. Karaf's own handler pulls the
 * framework from under the installer, and leaves SIGINT to end the process with nothing stopped. A second SIGINT
 * still does that, for when the boot or the stop hangs.
 */
final class StopSignals {
    private static final String BOOT_FINISHED = "org.apache.karaf.features.BootFinished";
    private static final long PATIENCE_MILLIS = 60_000;

    private static final int INTERRUPTED_STATUS = 130;

    private StopSignals() {}

    /** By reflection, because the compiler allows no mention of {@code sun.misc.Signal} without a warning. */
    static void handle(BundleContext context) throws ReflectiveOperationException {
        BundleContext framework =
                context.getBundle(Constants.SYSTEM_BUNDLE_LOCATION).getBundleContext();
        ClassLoader jdk = ClassLoader.getPlatformClassLoader();
        Class<?> signal = jdk.loadClass("sun.misc.Signal");
        Class<?> handler = jdk.loadClass("sun.misc.SignalHandler");
        AtomicBoolean asked = new AtomicBoolean();
        // The JVM gives each signal a thread of its own, so this may wait.
        InvocationHandler stop = (self, method, arguments) -> {
            if (!asked.getAndSet(true)) {
                stopAfterBoot(framework);
            } else if ("SIGINT".equals(String.valueOf(arguments[0]))) {
                Runtime.getRuntime().halt(INTERRUPTED_STATUS);
            }
            return null;
        };
        Object stopping = Proxy.newProxyInstance(jdk, new Class<?>[] {handler}, stop);
        for (String name : List.of("TERM", "INT")) {
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), stopping);
        }
    }

    private static void stopAfterBoot(BundleContext framework) throws InterruptedException, BundleException {
        try {
            ServiceTracker<Object, Object> boot = new ServiceTracker<>(framework, BOOT_FINISHED, null);
            boot.open(true);
            boot.waitForService(PATIENCE_MILLIS);
            framework.getBundle().stop();
        } catch (IllegalStateException stoppedAlready) {
            // Something else has stopped it.
        }
    }
}
