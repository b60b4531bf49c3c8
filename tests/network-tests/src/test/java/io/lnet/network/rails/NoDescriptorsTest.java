package io.lnet.network.rails;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NoDescriptorsTest extends TwoRailsFixture {
    @Test
    void nisStayUpAndConnectedPeersKeepTheirTrafficWhileARealLossOfCarrierIsStillSeen() throws Exception {
        host.run("""
                ip link add name eth3 up type veth peer name port3
                ip link set port3 up
                ip address add 10.77.3.10/24 dev eth3
                """);
        NodeProcess router = startRouter(TWO_RAILS.replace("tcp(eth0)", "tcp(eth0),tcp2(eth3)"));
        awaitShown(router, "10.77.3.10@tcp2 status: up");
        startEnds();
        forward(20);

        router.ask("starve");
        host.run("ip link set port3 down");

        // That shows that the router has looked at its interfaces since.
        assertThat(awaitShown(router, "10.77.3.10@tcp2 status: down")).containsOnlyOnce("status: down");
        assertBothPortsCarryTheirShare();
    }
}
