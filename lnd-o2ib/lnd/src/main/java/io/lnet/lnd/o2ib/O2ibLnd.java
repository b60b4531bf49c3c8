package io.lnet.lnd.o2ib;

import io.lnet.api.NetType;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.verbs.VerbsProvider;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.component.annotations.ReferencePolicyOption;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lustre's o2ib network driver, over whichever verbs providers are bound. Any thread may call. */
@Component(service = Lnd.class, immediate = true)
public final class O2ibLnd implements Lnd {
    private static final Logger LOG = LoggerFactory.getLogger(O2ibLnd.class);

    /** Twice the time that a queue pair has to flush. */
    private static final int RELEASE_SECONDS = 10;

    private final List<VerbsProvider> providers = new CopyOnWriteArrayList<>();
    private final List<O2ibDriver> drivers = new CopyOnWriteArrayList<>();

    @Reference(
            name = "providers",
            unbind = "unbindAndWait",
            cardinality = ReferenceCardinality.MULTIPLE,
            policy = ReferencePolicy.DYNAMIC,
            policyOption = ReferencePolicyOption.GREEDY)
    public void bind(VerbsProvider provider) {
        providers.add(provider);
    }

    /** The NIs that use the provider close, and wait for its successor. It completes once their devices are closed. */
    public CompletableFuture<Void> unbind(VerbsProvider provider) {
        providers.remove(provider);
        return CompletableFuture.allOf(
                drivers.stream().map(driver -> driver.providerLeft(provider)).toArray(CompletableFuture<?>[]::new));
    }

    /** Closing a device takes the provider's classes, which may not load once its bundle has stopped. */
    void unbindAndWait(VerbsProvider provider) {
        try {
            unbind(provider).get(RELEASE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            LOG.warn("The {} verbs provider stops before its NIs have closed: {}", provider.name(), e.toString());
        }
    }

    @Override
    public NetType netType() {
        return NetType.O2IB;
    }

    @Override
    public LndDriver attach(LndHost host) {
        O2ibDriver driver = new O2ibDriver(providers, drivers, host);
        drivers.add(driver);
        return driver;
    }

    @Override
    public boolean isReloadable() {
        return true;
    }

    @Override
    public LndDriver inherit(LndHost host, Handover handover) {
        O2ibDriver driver = new O2ibDriver(providers, drivers, host);
        driver.declare(O2ibLane.FORMAT.read(host.platform().control().nowNs(), handover));
        return driver;
    }
}
