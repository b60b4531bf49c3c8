package io.lnet.reload;

import io.lnet.api.NetType;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.internal.admin.LndAdministration;
import io.lnet.internal.admin.LndStatus;
import io.lnet.internal.admin.Reload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.apache.felix.framework.FrameworkFactory;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceEvent;
import org.osgi.framework.ServiceListener;
import org.osgi.framework.launch.Framework;

/** A real Felix, with a stand-in for the router that only notes which LND serves: the first, until told otherwise. */
final class Container implements LndAdministration, AutoCloseable {
    static final String REFUSING_VERSION = "9.0.0";

    private final Framework felix;
    private Lnd serving;

    /** All the code of an LND bundle. */
    public static final class Activator implements BundleActivator {
        @Override
        public void start(BundleContext context) {
            context.registerService(
                    Lnd.class, new Inert(context.getBundle().getVersion().toString()), null);
        }

        @Override
        public void stop(BundleContext context) {}
    }

    private record Inert(String version) implements Lnd {
        @Override
        public NetType netType() {
            return NetType.TCP;
        }

        @Override
        public LndDriver attach(LndHost host) {
            throw new UnsupportedOperationException();
        }
    }

    Container(Path base) throws BundleException {
        felix = new FrameworkFactory()
                .newFramework(Map.of(
                        Constants.FRAMEWORK_STORAGE,
                        base.resolve("cache").toString(),
                        Constants.FRAMEWORK_BOOTDELEGATION,
                        "io.lnet.*",
                        Constants.FRAMEWORK_BUNDLE_PARENT,
                        Constants.FRAMEWORK_BUNDLE_PARENT_APP,
                        Constants.FRAMEWORK_SYSTEMPACKAGES,
                        "org.osgi.framework",
                        "felix.service.urlhandlers",
                        "false",
                        "karaf.base",
                        base.toString()));
        felix.init();
        ServiceListener binder = event -> {
            if (event.getType() == ServiceEvent.REGISTERED
                    && context().getService(event.getServiceReference()) instanceof Lnd lnd
                    && serving == null) {
                serving = lnd;
            }
        };
        context().addServiceListener(binder);
        felix.start();
    }

    static byte[] jar(String version) throws IOException {
        Manifest manifest = new Manifest();
        Attributes headers = manifest.getMainAttributes();
        headers.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        headers.putValue(Constants.BUNDLE_MANIFESTVERSION, "2");
        headers.putValue(Constants.BUNDLE_SYMBOLICNAME, "lnd");
        headers.putValue(Constants.BUNDLE_VERSION, version);
        headers.putValue(Constants.BUNDLE_ACTIVATOR, Activator.class.getName());
        headers.putValue(Constants.PROVIDE_CAPABILITY, "osgi.service;objectClass=" + Lnd.class.getName());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new JarOutputStream(bytes, manifest).close();
        return bytes.toByteArray();
    }

    BundleContext context() {
        return felix.getBundleContext();
    }

    String servingVersion() {
        return ((Inert) serving).version();
    }

    @Override
    public CompletableFuture<Reload> force(Lnd successor) {
        return replace(successor);
    }

    @Override
    public Runnable watchFailures(BiConsumer<Lnd, String> watcher) {
        return () -> {};
    }

    @Override
    public CompletableFuture<Reload> replace(Lnd successor) {
        if (((Inert) successor).version().equals(REFUSING_VERSION)) {
            return CompletableFuture.failedFuture(new HandoverException("it refuses"));
        }
        String before = servingVersion();
        serving = successor;
        return CompletableFuture.completedFuture(
                new Reload(Instant.EPOCH, before, servingVersion(), 0, 0, Duration.ZERO));
    }

    @Override
    public CompletableFuture<Boolean> serves(Lnd lnd) {
        return CompletableFuture.completedFuture(lnd.equals(serving));
    }

    @Override
    public CompletableFuture<List<LndStatus>> lnds() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() throws BundleException {
        felix.stop();
        try {
            felix.waitForStop(0);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
