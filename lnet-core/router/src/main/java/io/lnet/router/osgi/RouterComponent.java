package io.lnet.router.osgi;

import io.lnet.api.io.Platform;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.LndAdministration;
import io.lnet.internal.admin.Management;
import io.lnet.internal.admin.Timekeeper;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.endpoint.Endpoint;
import io.lnet.internal.host.RouterPlatform;
import io.lnet.internal.observe.Observer;
import io.lnet.router.Router;
import io.lnet.router.platform.NativePlatform;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.component.annotations.ReferencePolicyOption;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a router while a configuration is published, and hands it the LNDs, policies and observers that come and go. */
@Component(service = {})
public final class RouterComponent {
    private static final Logger LOG = LoggerFactory.getLogger(RouterComponent.class);
    private static final int BROKEN_STATUS = 70;
    private static final int STOP_SECONDS = 10;

    private final BundleContext context;
    private final NativePlatform platform;
    private final Router router;
    private List<ServiceRegistration<?>> services = List.of();
    private final Map<ServiceReference<Lnd>, Lnd> lnds = new ConcurrentHashMap<>();
    private final Map<ServiceReference<SelectionPolicy>, SelectionPolicy> policies = new ConcurrentHashMap<>();
    private final Map<ServiceReference<Observer>, Observer> observers = new ConcurrentHashMap<>();
    private final SynchronousBundleListener frameworkStop = this::bundleChanged;
    private volatile boolean stopped;

    @Activate
    public RouterComponent(BundleContext context, @Reference RouterConfig config) {
        this.context = context;
        platform = NativePlatform.start("lnet", config);
        try {
            String data = context.getProperty("lnet.data");
            router = new Router(
                    platform,
                    config,
                    data == null ? null : Path.of(data, "state"),
                    Boolean.parseBoolean(context.getProperty("lnet.drained")));
        } catch (RuntimeException e) {
            // A component whose activation fails is never deactivated.
            platform.close();
            throw e;
        }
        router.timekeeper().watchLoops();
        exitIfBroken();
        context.addBundleListener(frameworkStop);
    }

    /** It follows the binding of the LNDs, so the NIs start while the tools do. Whoever reports the start waits for the last of these. */
    @Activate
    void activate() {
        services = List.of(
                context.registerService(
                        new String[] {Platform.class.getName(), RouterPlatform.class.getName()}, platform, null),
                context.registerService(Timekeeper.class, router.timekeeper(), null),
                context.registerService(LndAdministration.class, router.lnds(), null),
                context.registerService(Management.class, router.management(), null),
                context.registerService(Endpoint.class, router.endpoint(), null),
                context.registerService(Administration.class, router.administration(), null));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It only ever succeeds.
    private void exitIfBroken() {
        router.broken().thenAccept(cause -> {
            LOG.error("The router must be restarted: {}", cause);
            if (Boolean.parseBoolean(context.getProperty("lnet.exitOnFailure"))) {
                // An orderly stop would rely on the state that is broken.
                Runtime.getRuntime().halt(BROKEN_STATUS);
            }
        });
    }

    /**
     * It fetches the service itself, as {@link #addPolicy} does: when Felix SCR fetches one whose activation throws, it
     * keeps this component, and so the router's classes, for good.
     */
    @Reference(
            service = Lnd.class,
            cardinality = ReferenceCardinality.MULTIPLE,
            policy = ReferencePolicy.DYNAMIC,
            policyOption = ReferencePolicyOption.GREEDY)
    void addLnd(ServiceReference<Lnd> reference) {
        Bundle owner = reference.getBundle();
        Lnd lnd = owner == null ? null : context.getService(reference);
        if (owner != null && lnd != null) {
            lnds.put(reference, lnd);
            router.bind(lnd, owner.getVersion().toString());
        }
    }

    void removeLnd(ServiceReference<Lnd> reference) {
        release(reference, lnds, router::unbind);
    }

    @Reference(
            service = SelectionPolicy.class,
            cardinality = ReferenceCardinality.MULTIPLE,
            policy = ReferencePolicy.DYNAMIC,
            policyOption = ReferencePolicyOption.GREEDY)
    void addPolicy(ServiceReference<SelectionPolicy> reference) {
        SelectionPolicy policy = context.getService(reference);
        if (policy != null) {
            policies.put(reference, policy);
            router.bind(policy);
        }
    }

    void removePolicy(ServiceReference<SelectionPolicy> reference) {
        release(reference, policies, router::unbind);
    }

    @Reference(
            service = Observer.class,
            cardinality = ReferenceCardinality.MULTIPLE,
            policy = ReferencePolicy.DYNAMIC,
            policyOption = ReferencePolicyOption.GREEDY)
    void addObserver(ServiceReference<Observer> reference) {
        Observer observer = context.getService(reference);
        if (observer != null) {
            observers.put(reference, observer);
            router.bind(observer);
        }
    }

    void removeObserver(ServiceReference<Observer> reference) {
        release(reference, observers, router::unbind);
    }

    /** Waits, because the service's classes must not be needed once its bundle has stopped. */
    private <T> void release(
            ServiceReference<T> reference,
            Map<ServiceReference<T>, T> bound,
            Function<T, CompletableFuture<Void>> unbind) {
        T service = bound.remove(reference);
        if (service != null) {
            if (!stopped) {
                await(unbind.apply(service), service.getClass().getName());
            }
            context.ungetService(reference);
        }
    }

    /** The framework stops the LNDs' bundles before this one, and the neighbours can only be told through them. */
    private void bundleChanged(BundleEvent event) {
        if (event.getType() == BundleEvent.STOPPING && event.getBundle().getBundleId() == Constants.SYSTEM_BUNDLE_ID) {
            await(router.prepareToStop(), "The router");
        }
    }

    @Deactivate
    void deactivate() {
        context.removeBundleListener(frameworkStop);
        await(router.prepareToStop(), "The router");
        stopped = true;
        services.forEach(ServiceRegistration::unregister);
        await(router.close(), "The router");
        platform.close();
        LOG.info("The router has stopped");
    }

    private static void await(CompletableFuture<Void> closing, String what) {
        try {
            closing.get(STOP_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            LOG.error("{} did not stop cleanly", what, e);
        }
    }
}
