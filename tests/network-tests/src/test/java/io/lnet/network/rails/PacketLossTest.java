package io.lnet.network.rails;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The switch drops packets of the second rail, which keeps its carrier. */
class PacketLossTest extends TwoRailsFixture {
    @ParameterizedTest(name = "{0}% lost")
    @CsvSource({"100, 0", "15, 500"})
    void trafficLeavesTheRailAndReturnsToItWithNothingLost(int percent, int health) throws Exception {
        assumeTrue(far.run("nft add table bridge loss || echo refused").isEmpty(), "nftables cannot filter a bridge");
        NodeProcess router = startRouter(TWO_RAILS);
        startEnds();
        forward(20);

        far.run("""
                nft 'add chain bridge loss in { type filter hook prerouting priority 0; }'
                nft add rule bridge loss in iifname port2 numgen random mod 100 le %d drop
                """.formatted(percent - 1));
        await(
                () -> startAndShowHealth(router),
                shown -> shown.matches(".*10.77.2.11@tcp1 .*health value: (0|%d) .*".formatted(health)));
        long first = host.sentBytes("eth1");
        long second = host.sentBytes("eth2");
        forward(40);

        assertThat(host.sentBytes("eth1") - first).isGreaterThan(35 * MIB);
        assertThat(host.sentBytes("eth2") - second).isLessThan(5 * MIB);

        far.run("nft flush chain bridge loss in");
        awaitAllArrived();
        await(() -> router.ask("net show --net tcp1 -v 2"), shown -> !shown.matches(".*health value: (?!1000).*"));
        assertBothPortsCarryTheirShare();
    }

    private String startAndShowHealth(NodeProcess router) throws Exception {
        startPuts(1);
        return router.ask("net show --net tcp1 -v 2");
    }
}
