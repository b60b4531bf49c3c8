package io.lnet.reload;

import io.lnet.api.NetType;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.Lnd;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.hooks.bundle.CollisionHook;
import org.osgi.framework.hooks.weaving.WeavingHook;
import org.osgi.framework.namespace.PackageNamespace;
import org.osgi.framework.startlevel.BundleStartLevel;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;
import org.osgi.service.component.runtime.dto.ComponentDescriptionDTO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A new LND bundle on its way in. Its code runs on threads that can be left behind, since it may hang. */
final class IncomingBundle {
    /** The framework property that sets how long a bundle may take to start, and again to stop. */
    private static final String LIMIT_PROPERTY = "lnet.reload.activationSeconds";

    private static final Logger LOG = LoggerFactory.getLogger(IncomingBundle.class);
    private static final String DEFAULT_LIMIT = "10";
    private static final String CAUSED_BY = "\nCaused by: ";

    private final BundleContext context;
    private final ServiceComponentRuntime components;
    private final LndJar jar;
    private final String location;
    private @Nullable Bundle bundle;

    IncomingBundle(BundleContext context, ServiceComponentRuntime components, LndJar jar, String location) {
        this.context = context;
        this.components = components;
        this.jar = jar;
        this.location = location;
    }

    Bundle bundle() {
        return Objects.requireNonNull(bundle);
    }

    /** Only this one installation may repeat a name and a version, and only those of the LNDs that it is to replace. */
    void install(List<Bundle> predecessors) throws BundleException {
        CollisionHook twins = (operation, installer, collisions) -> {
            if (operation == CollisionHook.INSTALLING && installer.equals(context.getBundle())) {
                collisions.removeAll(predecessors);
            }
        };
        ServiceRegistration<CollisionHook> hook = context.registerService(CollisionHook.class, twins, null);
        try {
            bundle = context.installBundle(location, jar.open());
        } catch (BundleException e) {
            throw new HandoverException(jar + " cannot be installed: " + Causes.of(e));
        } finally {
            hook.unregister();
        }
        Bundle model = predecessors.isEmpty() ? context.getBundle() : predecessors.getFirst();
        bundle().adapt(BundleStartLevel.class)
                .setStartLevel(model.adapt(BundleStartLevel.class).getStartLevel());
    }

    /** Resolves, warms and starts it, but not so that it would start again after a restart. */
    Lnd activate(NetType type) throws InterruptedException {
        return guarded("start", () -> {
            resolve();
            prepareClasses();
            bundle().start(Bundle.START_TRANSIENT);
            Lnd published = published();
            if (published.netType() != type) {
                throw new HandoverException(jar + " is an LND for " + published.netType() + ", not for " + type);
            }
            return published;
        });
    }

    /** Whether it is gone. If not, it stays on trial, and goes at the next start. */
    boolean discard() throws InterruptedException {
        if (bundle == null) {
            return true;
        }
        try {
            return guarded("stop", () -> {
                bundle().uninstall();
                return true;
            });
        } catch (HandoverException e) {
            LOG.error("A refused LND stays installed until the router restarts: {}", e.getMessage());
            return false;
        }
    }

    private void resolve() {
        FrameworkWiring framework = context.getBundle(0).adapt(FrameworkWiring.class);
        if (framework.resolveBundles(List.of(bundle()))) {
            return;
        }
        requireOurContract();
        try {
            // Only this says what is missing.
            bundle().start(Bundle.START_TRANSIENT);
        } catch (BundleException e) {
            throw new HandoverException(jar + " does not resolve: " + withoutRepetition(e));
        }
    }

    private void requireOurContract() {
        String namespace = PackageNamespace.PACKAGE_NAMESPACE;
        String contract = Lnd.class.getPackageName();
        BundleCapability ours =
                FrameworkUtil.getBundle(Lnd.class)
                        .adapt(BundleRevision.class)
                        .getDeclaredCapabilities(namespace)
                        .stream()
                        .filter(export -> contract.equals(export.getAttributes().get(namespace)))
                        .findFirst()
                        .orElseThrow();
        for (BundleRequirement wanted : bundle().adapt(BundleRevision.class).getDeclaredRequirements(namespace)) {
            if (String.valueOf(wanted.getDirectives().get("filter")).contains("=" + contract + ")")
                    && !wanted.matches(ours)) {
                throw new HandoverException(
                        jar + " was built for another version of the LND contract. This router has " + contract + " "
                                + ours.getAttributes().get("version") + "; build the LND against its lnet-api");
            }
        }
    }

    /** Felix follows its explanation with the same requirement once more. */
    private static String withoutRepetition(BundleException unresolved) {
        return String.valueOf(unresolved.getMessage()).replaceFirst("(?s) Unresolved requirements:.*", "");
    }

    /** Otherwise the event loops would read, verify and link each class during the pause. */
    private void prepareClasses() throws ReflectiveOperationException {
        ServiceRegistration<WeavingHook> hook =
                context.registerService(WeavingHook.class, new LambdaLinker(bundle()), null);
        try {
            initialiseClasses();
        } finally {
            hook.unregister();
        }
    }

    private void initialiseClasses() throws ReflectiveOperationException {
        BundleWiring wiring = bundle().adapt(BundleWiring.class);
        int ownClasses = BundleWiring.LISTRESOURCES_LOCAL | BundleWiring.LISTRESOURCES_RECURSE;
        for (String path : wiring.listResources("/", "*.class", ownClasses)) {
            if (!path.contains("-")) {
                String name = path.substring(0, path.lastIndexOf('.')).replace('/', '.');
                LambdaLinker.link(Class.forName(name, true, wiring.getClassLoader()));
            }
        }
    }

    private Lnd published() {
        return RunningLnd.all(context).stream()
                .filter(one -> one.bundle().equals(bundle))
                .map(RunningLnd::lnd)
                .findFirst()
                .orElseThrow(() -> new HandoverException(jar + " did not start: " + componentFault()));
    }

    private String componentFault() {
        for (ComponentDescriptionDTO description : components.getComponentDescriptionDTOs(bundle())) {
            for (ComponentConfigurationDTO component : components.getComponentConfigurationDTOs(description)) {
                if (component.failure != null) {
                    return innermostCause(component.failure);
                }
                if (component.unsatisfiedReferences.length > 0) {
                    return "no service satisfies its reference '" + component.unsatisfiedReferences[0].name + "'";
                }
            }
        }
        return "it published no LND";
    }

    private static String innermostCause(String stackTrace) {
        int cause = stackTrace.lastIndexOf(CAUSED_BY);
        String rest = cause < 0 ? stackTrace : stackTrace.substring(cause + CAUSED_BY.length());
        return rest.lines().findFirst().orElse("");
    }

    private <T> T guarded(String verb, Callable<T> step) throws InterruptedException {
        Duration limit = Duration.ofSeconds(
                Long.parseLong(Objects.requireNonNullElse(context.getProperty(LIMIT_PROPERTY), DEFAULT_LIMIT)));
        AtomicReference<@Nullable T> result = new AtomicReference<>();
        AtomicReference<String> failure = new AtomicReference<>("");
        Thread thread = Thread.ofPlatform().name("lnet-reload-" + verb).daemon().start(() -> {
            try {
                result.set(step.call());
            } catch (HandoverException e) {
                failure.set(Causes.of(e));
            } catch (Exception | Error e) {
                failure.set(jar + " did not " + verb + ": " + Causes.of(e));
            }
        });
        if (!thread.join(limit)) {
            thread.interrupt();
            thread.join(limit.toMillis());
            throw new HandoverException(jar + " did not " + verb + " within " + limit.toSeconds() + " s");
        }
        T value = result.get();
        if (value == null) {
            throw new HandoverException(failure.get());
        }
        return value;
    }
}
