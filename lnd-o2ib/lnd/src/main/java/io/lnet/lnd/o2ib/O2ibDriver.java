package io.lnet.lnd.o2ib;

import io.lnet.api.Errno;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.lnd.o2ib.connect.Adapter;
import io.lnet.lnd.o2ib.connect.Handles;
import io.lnet.lnd.o2ib.state.Tunables;
import io.lnet.verbs.VerbsProvider;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The LND on one router: it finds each NI's provider and adapter. Only the control loop may call. */
final class O2ibDriver implements LndDriver, HandedOver {
    private static final List<String> KNOWN_PROVIDERS = List.of("rdma-core", "iwarp");

    private final List<VerbsProvider> providers;
    private final List<O2ibDriver> running;
    private final LndHost host;
    private final List<Adapter> adapters = new ArrayList<>();

    /** Both lists are the LND's, and change on any thread. This driver is on the second while it runs. */
    O2ibDriver(List<VerbsProvider> providers, List<O2ibDriver> running, LndHost host) {
        this.providers = providers;
        this.running = running;
        this.host = host;
    }

    @Override
    public NiDriver start(LocalNi local) throws NiUnavailableException {
        Tunables tunables = Tunables.read(local.config(), host);
        InetSocketAddress address = new InetSocketAddress(local.nid().ipAddress(), tunables.port());
        Adapter adapter = adapterAt(providerOf(tunables), address, tunables);
        long stamp = TimeUnit.NANOSECONDS.toMicros(host.platform().wallClockNs());
        O2ibNi ni = new O2ibNi(local, tunables, adapter, stamp, new ArrayList<>());
        ni.start();
        tunables.values().warnOfKernelOnly();
        return ni;
    }

    @Override
    public NiDriver inherit(LocalNi local, Handover handover) {
        HandoverFields saved = O2ibLane.FORMAT.read(host.platform().control().nowNs(), handover);
        Tunables tunables = Tunables.read(local.config(), host);
        InetSocketAddress address = new InetSocketAddress(local.nid().ipAddress(), tunables.port());
        for (Adapter adapter : adapters) {
            if (adapter.address().equals(address) && adapter.provider().name().equals(tunables.provider())) {
                // Each loop fills in its own lane.
                List<O2ibLane> lanes =
                        Arrays.asList(new O2ibLane[host.platform().loops().size()]);
                O2ibNi ni = new O2ibNi(local, tunables, adapter, saved.get(O2ibNi.STAMP), lanes);
                ni.declare(saved);
                adapter.adopt(ni);
                return ni;
            }
        }
        throw new HandoverException("the handover has no listener for " + local.nid());
    }

    /** An adapter that no longer listens is closed, or is closing itself after a failed start. */
    @Override
    public void declare(HandoverFields fields) {
        fields.parts("adapters", adapters.stream().filter(Adapter::isListening).toList(), saved -> {
            adapters.add(new Adapter(host, saved));
            return adapters.getLast();
        });
    }

    @Override
    public Handover suspend() {
        running.remove(this);
        adapters.stream().filter(Adapter::isListening).forEach(Adapter::detach);
        Handover saved = O2ibLane.FORMAT.write(host.platform().control().nowNs(), this);
        adapters.forEach(adapter -> adapter.givenUp.complete(null));
        return saved;
    }

    @Override
    public void commit() {
        running.add(this);
        for (Adapter adapter : adapters) {
            adapter.attach();
            if (!providers.contains(adapter.provider())) {
                adapter.lose(notRunning(adapter.provider().name()));
            }
        }
    }

    private VerbsProvider providerOf(Tunables tunables) throws NiUnavailableException {
        String name = tunables.provider();
        Set<String> names = new LinkedHashSet<>(KNOWN_PROVIDERS);
        for (VerbsProvider provider : providers) {
            if (provider.name().equals(name)) {
                return provider;
            }
            names.add(provider.name());
        }
        if (!KNOWN_PROVIDERS.contains(name)) {
            throw tunables.values()
                    .refuse(Tunables.PROVIDER, "'" + name + "' is not one of " + String.join(", ", names));
        }
        throw NiUnavailableException.awaitingBundle(notRunning(name));
    }

    private static String notRunning(String provider) {
        return "the " + provider + " verbs provider is not running; start the bundle io.lnet." + provider
                + ", or name another provider under 'lnd tunables'";
    }

    /** NIs of several nets may have one address, and then share its listener. */
    private Adapter adapterAt(VerbsProvider provider, InetSocketAddress address, Tunables tunables)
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
                    throw tunables.values()
                            .refuse(
                                    Tunables.SERVICE,
                                    where + " is in use; stop the other router or unload ko2iblnd, or set another"
                                            + " 'service' under 'lnd tunables' on every node of the net");
                case Errno.EACCES, Errno.EPERM ->
                    throw tunables.values()
                            .refuse(
                                    Tunables.SERVICE,
                                    "no right to bind " + where + "; run as root or with CAP_NET_BIND_SERVICE, or set a"
                                            + " 'service' above 1023 under 'lnd tunables' on every node of the net");
                default ->
                    throw NiUnavailableException.hostNotReady("cannot listen on " + where + " (" + e.getMessage()
                            + "); check the device and its address");
            }
        }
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
        running.remove(this);
    }
}
