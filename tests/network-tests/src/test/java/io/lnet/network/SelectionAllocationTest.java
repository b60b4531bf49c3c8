package io.lnet.network;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.lnet.api.Nid;
import io.lnet.api.NidPattern;
import io.lnet.api.NidRange;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.config.Origin;
import io.lnet.api.io.EventLoop;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.internal.config.PeerConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.config.SelectionConfig;
import io.lnet.internal.config.UdspRule;
import io.lnet.policy.adaptive.AdaptivePolicy;
import io.lnet.policy.healthcredits.HealthCreditsPolicy;
import io.lnet.policy.roundrobin.RoundRobinPolicy;
import io.lnet.policy.weighted.WeightedPolicy;
import io.lnet.router.path.Path;
import io.lnet.router.path.PathSelection;
import io.lnet.router.policy.Policies;
import io.lnet.router.table.Ni;
import io.lnet.router.table.Tables;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SelectionAllocationTest {
    private static final int CHOICES = 20_000;

    static Stream<SelectionPolicy> policies() {
        WeightedPolicy weighted = new WeightedPolicy();
        weighted.configure(Map.of("weights", "10.0.0.[1-3]@tcp=3"));
        return Stream.of(new HealthCreditsPolicy(), new RoundRobinPolicy(), weighted, new AdaptivePolicy());
    }

    @ParameterizedTest
    @MethodSource("policies")
    void choosingAmongEightNisAndHearingTheOutcomeAllocatesNothing(SelectionPolicy policy) {
        List<Nid> own = NidRange.expand("10.0.0.[1-8]@tcp");
        List<Nid> peer = NidRange.expand("10.0.1.[1-8]@tcp");
        UdspRule pairing = new UdspRule.PreferredSource(NidPattern.parse("10.0.0.*@tcp"), NidPattern.parse("tcp"));
        RouterConfig config = RouterConfig.of(own.stream().map(NiConfig::of).toArray(NiConfig[]::new))
                .withPeers(new PeerConfig(peer.getFirst(), true, peer, Origin.PROGRAM))
                .withSelection(SelectionConfig.DEFAULT.withPolicy(policy.name()).withUdsp(pairing));
        try (SimulatedNetwork network = new SimulatedNetwork(988)) {
            SimulatedPlatform host = network.addHost(1);
            Tables tables = new Tables(config, 1);
            List<Ni> nis =
                    own.stream().map(nid -> new Ni(nid, NiTunables.DEFAULT, 1)).toList();
            nis.forEach(ni -> ni.update(true, false));
            tables.publish(nis);
            Policies policies = new Policies(host, config);
            network.run(host.control(), () -> policies.add(policy));
            EventLoop loop = host.loops().getFirst();
            PathSelection paths = new PathSelection(tables, loop, policies.on(0), host.interfaces());
            network.call(loop, () -> bytesAllocated(paths, peer.getFirst()));

            // One object for each choice would be 16 bytes or more; the JVM's own work adds a few in all.
            assertThat(network.call(loop, () -> bytesAllocated(paths, peer.getFirst())))
                    .isLessThan(CHOICES / 10);
            assertThat(network.call(host.control(), policies::report).node().active())
                    .isEqualTo(policy.name());
        }
    }

    private static long bytesAllocated(PathSelection paths, Nid destination) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Path path = new Path();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < CHOICES; i++) {
            path.reset(Path.Kind.REQUEST, destination, null);
            if (!paths.find(path, 4096)) {
                throw new AssertionError("no path");
            }
            paths.finished(path, HealthStatus.OK);
        }
        return threads.getCurrentThreadAllocatedBytes() - before;
    }
}
