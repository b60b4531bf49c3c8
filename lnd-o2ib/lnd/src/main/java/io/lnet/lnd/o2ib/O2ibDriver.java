package io.lnet.lnd.o2ib;

import io.lnet.api.Errno;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.Setting;
import io.lnet.api.config.TunableReader;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.verbs.VerbsProvider;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The LND on one router: it finds each NI's provider and adapter. Only the control loop may call. */
final class O2ibDriver implements LndDriver {
    private static final Logger LOG = LoggerFactory.getLogger(O2ibDriver.class);
    private static final List<String> KNOWN_PROVIDERS = List.of(Tunables.DEFAULT_PROVIDER, "iwarp");

    private final O2ibLnd lnd;
    final LndHost host;
    final List<Adapter> adapters = new ArrayList<>();

    O2ibDriver(O2ibLnd lnd, LndHost host) {
        this.lnd = lnd;
        this.host = host;
    }

    @Override
    public NiDriver start(LocalNi local) throws NiUnavailableException {
        Tunables tunables = Tunables.read(local.config(), host);
        VerbsProvider provider = providerOf(local.config(), tunables.provider());
        InetSocketAddress address = new InetSocketAddress(local.nid().ipAddress(), tunables.port());
        O2ibNi ni = O2ibNi.start(host, local, tunables, adapterAt(provider, address, local.config()));
        if (!tunables.kernelOnly().isEmpty()) {
            LOG.warn(
                    "{}: {} ignores these LND tunables, which only the kernel has: {}",
                    tunables.kernelOnly().getFirst().origin(),
                    local.nid(),
                    tunables.kernelOnly().stream().map(Setting::key).collect(Collectors.joining(", ")));
        }
        return ni;
    }

    @Override
    public NiDriver inherit(LocalNi local, Handover ni) {
        return DriverFormat.inheritNi(this, local, ni);
    }

    @Override
    public Handover suspend() {
        lnd.detach(this);
        Handover saved = DriverFormat.suspend(this);
        adapters.forEach(adapter -> adapter.givenUp.complete(null));
        return saved;
    }

    @Override
    public void commit() {
        lnd.register(this);
        for (Adapter adapter : adapters) {
            adapter.attach();
            if (!lnd.providers().contains(adapter.provider())) {
                adapter.lose(notRunning(adapter.provider().name()));
            }
        }
    }

    private VerbsProvider providerOf(NiConfig config, String name) throws NiUnavailableException {
        Set<String> names = new LinkedHashSet<>(KNOWN_PROVIDERS);
        for (VerbsProvider provider : lnd.providers()) {
            if (provider.name().equals(name)) {
                return provider;
            }
            names.add(provider.name());
        }
        if (!KNOWN_PROVIDERS.contains(name)) {
            throw refuse(config, Tunables.PROVIDER, "'" + name + "' is not one of " + String.join(", ", names));
        }
        throw NiUnavailableException.awaitingBundle(notRunning(name));
    }

    private static String notRunning(String provider) {
        return "the " + provider + " verbs provider is not running; start the bundle io.lnet." + provider
                + ", or name another provider under 'lnd tunables'";
    }

    /** NIs of several nets may have one address, and then share its listener. */
    private Adapter adapterAt(VerbsProvider provider, InetSocketAddress address, NiConfig config)
            throws NiUnavailableException {
        adapters.removeIf(adapter -> adapter.givenUp.isDone());
        for (Adapter adapter : adapters) {
            if (adapter.isListening()
                    && adapter.provider().equals(provider)
                    && adapter.address().equals(address)) {
                adapter.checkPresent();
                return adapter;
            }
        }
        String where = address.getAddress().getHostAddress() + " port " + address.getPort();
        try {
            Adapter adapter = Adapter.open(host, provider, address);
            adapters.add(adapter);
            return adapter;
        } catch (IOException e) {
            switch (Handles.errnoOf(e)) {
                case Errno.EADDRINUSE ->
                    throw refuse(
                            config,
                            Tunables.SERVICE,
                            where + " is in use; stop the other router or unload ko2iblnd, or set another"
                                    + " 'service' under 'lnd tunables' on every node of the net");
                case Errno.EACCES, Errno.EPERM ->
                    throw refuse(
                            config,
                            Tunables.SERVICE,
                            "no right to bind " + where + "; run as root or with CAP_NET_BIND_SERVICE, or set a"
                                    + " 'service' above 1023 under 'lnd tunables' on every node of the net");
                default ->
                    throw NiUnavailableException.hostNotReady("cannot listen on " + where + " (" + e.getMessage()
                            + "); check the device and its address");
            }
        }
    }

    static ConfigException refuse(NiConfig config, String key, String cause) {
        Setting given = new TunableReader(config.lndTunables()).given(key);
        return new ConfigException(given == null ? config.origin() : given.origin(), key, cause);
    }

    /** Completes once this driver has none of the provider's devices. Any thread may call. */
    CompletableFuture<Void> providerLeft(VerbsProvider provider) {
        return CompletableFuture.completedFuture(provider)
                .thenComposeAsync(this::giveUpDevices, host.platform().control());
    }

    private CompletableFuture<Void> giveUpDevices(VerbsProvider provider) {
        List<Adapter> lost = adapters.stream()
                .filter(adapter -> adapter.provider().equals(provider))
                .toList();
        lost.forEach(adapter -> adapter.lose(notRunning(provider.name())));
        return CompletableFuture.allOf(
                lost.stream().map(adapter -> adapter.givenUp).toArray(CompletableFuture<?>[]::new));
    }

    @Override
    public void close() {
        adapters.forEach(Adapter::closeRemainingNis);
        adapters.clear();
        lnd.detach(this);
    }
}
