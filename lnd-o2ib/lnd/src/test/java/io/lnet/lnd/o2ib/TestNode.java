package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.lnd.NiDriver;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.testkit.faults.FaultyProvider;
import io.lnet.testkit.lnd.FakeRouter;
import io.lnet.testkit.sim.SimulatedNetwork;
import java.util.Map;
import java.util.stream.Stream;

/** The o2ib LND with one NI, over a provider that can be made to fail. */
final class TestNode extends FakeRouter {
    final FaultyProvider faults = new FaultyProvider(new IwarpProvider());
    final O2ibLnd lnd;
    final Nid nid;
    NiConfig config;

    TestNode(SimulatedNetwork network, int loops, Nid nid) {
        this(network, loops, nid, new O2ibLnd());
    }

    private TestNode(SimulatedNetwork network, int loops, Nid nid, O2ibLnd lnd) {
        super(network, loops, lnd);
        this.lnd = lnd;
        this.nid = nid;
        config = NiConfig.of(nid).withLndTunable("provider", "iwarp");
        lnd.bind(faults);
    }

    TestNode with(String tunable, Object value) {
        config = config.withLndTunable(tunable, value.toString());
        return this;
    }

    TestNode peerCredits(int credits) {
        config = config.withTunables(new NiTunables(180, credits, 0, 256));
        return this;
    }

    TestNode infiniBand() {
        faults.poseAsInfiniBand();
        return this;
    }

    TestNode start() {
        start(config);
        return this;
    }

    /** Returns the counters as the NI left them. */
    Map<String, Long> stop() {
        if (!hasNi()) {
            return Map.of();
        }
        NiDriver stopping = ni();
        stop(stopping);
        return stopping.counters();
    }

    void stopAndCheckThatNothingLeaked() {
        Map<String, Long> counters = stop();
        assertThat(Stream.of("peers", "connections", "transmits", "buffers_awaiting_flush"))
                .allMatch(gauge -> counters.getOrDefault(gauge, 0L) == 0);
        stopAndCheckForLeaks();
        assertThat(faults.openHandles()).isEmpty();
        assertThat(faults.doubleReleases()).isZero();
    }

    Map<String, String> tunables() {
        return ni().tunables();
    }
}
