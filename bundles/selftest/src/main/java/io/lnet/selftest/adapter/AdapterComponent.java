package io.lnet.selftest.adapter;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.internal.host.RouterPlatform;
import io.lnet.internal.selftest.AdapterSelftest;
import io.lnet.verbs.VerbsProvider;
import java.net.Inet4Address;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferencePolicy;

/** Offers {@link AdapterTrial} for the verbs providers that run. */
@Component(service = AdapterSelftest.class)
public final class AdapterComponent implements AdapterSelftest {
    private final RouterPlatform platform;
    private final AtomicBoolean running = new AtomicBoolean();

    @Reference(policy = ReferencePolicy.DYNAMIC)
    volatile List<VerbsProvider> providers = List.of();

    @Activate
    public AdapterComponent(@Reference RouterPlatform platform) {
        this.platform = platform;
    }

    @Override
    public CompletableFuture<Report> run(String provider, Inet4Address address) {
        Optional<VerbsProvider> found =
                providers.stream().filter(each -> each.name().equals(provider)).findFirst();
        if (found.isEmpty()) {
            return CompletableFuture.failedFuture(
                    new ErrnoException("find the verbs provider " + provider, Errno.ENODEV));
        }
        if (running.getAndSet(true)) {
            return CompletableFuture.failedFuture(new ErrnoException("start a second test of an adapter", Errno.EBUSY));
        }
        return CompletableFuture.supplyAsync(() -> AdapterTrial.run(platform, found.get(), address), platform::runApart)
                .whenComplete((report, failure) -> running.set(false));
    }
}
