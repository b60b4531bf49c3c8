package io.lnet.network.handover;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.config.NiConfig;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.Reload;
import io.lnet.internal.admin.Statistics;
import io.lnet.internal.config.RouterConfig;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.router.Router;
import io.lnet.testkit.faults.FaultyProvider;
import io.lnet.testkit.node.Leaks;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import io.lnet.testkit.traffic.TrafficServer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A real router with both LNDs and a selftest server. */
final class Node {
    private static final int FULL_HEALTH = 1000;

    final SimulatedPlatform host;
    final Router router;
    final TrafficServer selftest;
    final FaultyProvider provider = new FaultyProvider(new IwarpProvider());
    final Map<Kind, Probe> serving = new EnumMap<>(Kind.class);

    private final SimulatedNetwork network;
    private final Shapes shapes;

    Node(SimulatedNetwork network, int loops, RouterConfig config, Shapes shapes) {
        this.network = network;
        this.shapes = shapes;
        host = network.addHost(loops);
        router = new Router(host, config);
        for (Kind kind : Kind.values()) {
            bind(kind, newLnd(kind));
        }
        network.await(router.administration().started());
        selftest = TrafficServer.start(router.endpoint());
    }

    Probe newLnd(Kind kind) {
        return new Probe(kind.newLnd(provider), shapes);
    }

    void bind(Kind kind, Probe lnd) {
        serving.put(kind, lnd);
        router.bind(lnd);
    }

    /** Binds it, and fails unless it takes over. */
    void succeed(Kind kind, Probe lnd) {
        bind(kind, lnd);
        assertThat(network.await(router.lnds().serves(lnd))).isTrue();
    }

    void unbind(Kind kind) {
        network.await(router.unbind(serving.remove(kind)));
    }

    Reload replace(Kind kind, Probe successor) {
        router.bind(successor);
        Reload reload = network.await(router.lnds().replace(successor));
        network.await(router.unbind(serving.put(kind, successor)));
        return reload;
    }

    /** By {@code replace} if the gap is zero; else the LND leaves, and the next comes after the gap. */
    void reload(Kind kind, Duration gap) {
        if (gap.isZero()) {
            replace(kind, newLnd(kind));
        } else {
            unbind(kind);
            network.advance(gap);
            succeed(kind, newLnd(kind));
        }
    }

    void update(UnaryOperator<RouterConfig> change) {
        network.await(router.management().update(change));
    }

    void retune(Kind kind, UnaryOperator<NiConfig> change) {
        NiConfig before = ni(kind).config();
        update(config -> config.withNis(config.nis().stream()
                .map(ni -> ni.net().equals(before.net()) ? change.apply(ni) : ni)
                .toArray(NiConfig[]::new)));
    }

    NiStatus ni(Kind kind) {
        return network.await(router.administration().nis()).stream()
                .filter(ni -> ni.config().net().equals(kind.nid(1).net()))
                .findFirst()
                .orElseThrow();
    }

    long counter(Kind kind, String name) {
        return ni(kind).lndCounters().getOrDefault(name, 0L);
    }

    Statistics statistics() {
        return network.await(router.administration().statistics());
    }

    void assertUnharmed() {
        Statistics statistics = statistics();
        assertThat(statistics.failures()).isEmpty();
        assertThat(statistics.drops()).isEmpty();
        assertThat(statistics.resends()).isZero();
        assertThat(selftest.report().errors().first()).isEmpty();
        assertThat(network.await(router.administration().nis()))
                .allMatch(ni -> ni.state() == NiStatus.State.UP && ni.health().value() == FULL_HEALTH);
        assertThat(network.await(router.administration().peers()).stream().flatMap(peer -> peer.nis().stream()))
                .allMatch(ni -> ni.up() && ni.health().value() == FULL_HEALTH);
        assertHoldsNothing();
    }

    void assertHoldsNothing() {
        assertThat(network.await(Leaks.of(router.administration()))).isEmpty();
    }

    void close() {
        selftest.close();
        network.await(router.close());
        assertThat(provider.openHandles()).isEmpty();
        assertThat(provider.doubleReleases()).isZero();
        assertThat(host.openSockets() + host.openListeners()).isZero();
    }
}
