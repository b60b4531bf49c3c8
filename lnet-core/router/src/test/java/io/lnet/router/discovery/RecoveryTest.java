package io.lnet.router.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.internal.admin.Health;
import io.lnet.internal.config.RouterConfig;
import io.lnet.router.local.LocalEndpoint;
import io.lnet.router.local.Responses;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** With 10,000 peers, no tick goes through them all. */
class RecoveryTest {
    private static final Nid LOCAL = Nid.parse("10.0.0.1@tcp");
    private static final int PEERS = 10_000;

    private final SimulatedNetwork network = new SimulatedNetwork(988);
    private final SimulatedPlatform host = network.addHost(1);
    private final Tables tables = new Tables(RouterConfig.of(NiConfig.of(LOCAL)), 1);
    private final List<PeerNi> peers = IntStream.range(0, PEERS)
            .mapToObj(i -> tables.peers().obtain(Nid.parse("10.1.%d.%d@tcp".formatted(i / 256, i % 256))))
            .toList();

    @AfterEach
    void close() {
        network.close();
    }

    @Test
    void aTickLooksAtAFewOfTheDeadPeersAndEachHasItsTurn() {
        LocalEndpoint endpoint = new LocalEndpoint(host.memory(), tables, List.of(), new Responses(tables, null, 0));
        Recovery recovery = new Recovery(host.control(), tables, new Pings(host.control(), tables, endpoint));
        for (PeerNi dead : peers) {
            dead.health().set(0);
            dead.health().nextPingAt(Long.MAX_VALUE);
            recovery.admit(dead);
        }

        network.run(host.control(), recovery::tick);
        assertThat(lookedAt()).isEqualTo(256);

        for (int tick = 0; tick < PEERS / 256; tick++) {
            network.run(host.control(), recovery::tick);
        }
        assertThat(lookedAt()).isEqualTo(PEERS);
    }

    @Test
    void theOnlyWitnessIsFoundInStepsAndThenAtOnce() {
        PeerNi last = tables.peers().all().getLast();
        last.heardAt(1);
        HealthyNeighbourSearch search = new HealthyNeighbourSearch(tables.peers(), LOCAL);

        for (int step = 1; step < tables.peers().slotCount() / 1024; step++) {
            assertThat(search.step()).isEmpty();
            assertThat(search.isExhausted()).isFalse();
        }
        assertThat(search.step()).contains(last);
        assertThat(search.step()).contains(last);

        last.health().set(900);
        for (int step = 0; step < tables.peers().slotCount() / 1024; step++) {
            assertThat(search.isExhausted()).isFalse();
            assertThat(search.step()).isEmpty();
        }
        assertThat(search.isExhausted()).isTrue();
    }

    /** A look sets the time of the next ping. */
    private long lookedAt() {
        return peers.stream()
                .filter(ni -> ni.health().snapshot(network.nowNs()).equals(new Health(0, Map.of(), 0, 0)))
                .count();
    }
}
