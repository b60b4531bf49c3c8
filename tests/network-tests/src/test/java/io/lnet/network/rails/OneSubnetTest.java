package io.lnet.network.rails;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Rails on one subnet, on real interfaces that nothing but the product sets up. */
class OneSubnetTest extends TwoRailsFixture {
    private static final String BOTH = "--address=10.77.2.10,10.77.2.11";

    @Test
    void eachPortCarriesItsShareAndOneServesWhenTheOtherLosesItsCarrier() throws Exception {
        NodeProcess router = startRouter(TWO_RAILS);
        startEnds();
        assertBothPortsCarryTheirShare();
        assertThat(router.ask("net show")).doesNotContain("reason");
        assertThat(far.run("ip neighbour show 10.77.2.10")).contains(macOf("eth1"));
        assertThat(far.run("ip neighbour show 10.77.2.11")).contains(macOf("eth2"));

        far.run("ip link set port1 down");
        assertThat(awaitShown(router, "10.77.2.10@tcp1 status: down")).contains("10.77.2.11@tcp1 status: up");
        long before = host.sentBytes("eth2");
        forward(5);

        assertThat(host.sentBytes("eth2") - before).isGreaterThan(5 * MIB);
    }

    @Test
    void ipv6RailsCarryTheirSharesToo() throws Exception {
        assumeTrue(Files.exists(Path.of("/proc/net/if_inet6")), "this kernel has no IPv6");
        host.run("ip address add fd77::10/64 dev eth1 nodad; ip address add fd77::11/64 dev eth2 nodad");
        host.run("ip route add default via fe80::1 dev eth1; ip address add fd99::10/64 dev eth0 nodad");
        far.run("ip address add fd77::20/64 dev switch nodad; ip address add fd99::20/64 dev port0 nodad");
        startRouter("""
                net:
                  - {net type: tcp, local NI(s): [{nid: 'fd99::10@tcp'}]}
                  - {net type: tcp1, local NI(s): [{nid: 'fd77::10@tcp1'}, {nid: 'fd77::11@tcp1'}]}
                routing: {enable: 1}
                """);
        startEnds("fd99::20@tcp", "fd99::10@tcp", "fd77::20@tcp1", "fd77::10@tcp1");

        assertBothPortsCarryTheirShare();
        assertThat(host.run("ip route get fd88::1 from fd77::11")).contains("via fe80::1 dev eth2");
        assertThat(host.run("ip route get fd99::1 from fd77::11")).contains("dev eth0");
        assertThat(lnetctl(false, "setup-mrrouting", "--address=fd77::10,fd77::11"))
                .isEqualTo("status 0");
    }

    @Test
    void anNiThatIsAddedOrReturnsLaterIsSetUpAndNoOtherInterfaceIs() throws Exception {
        NodeProcess router = startRouter("options lnet networks=\"tcp(eth0),tcp1(eth1)\" forwarding=enabled\n");
        assertThat(routing())
                .contains("eth1/arp_ignore:1", "eth1/arp_announce:2")
                .contains("all/arp_ignore:0", "eth0/arp_ignore:0", "eth2/arp_ignore:0")
                .doesNotContain("from 10.77.1.10", "from 10.77.2.11");

        router.ask("net add --net tcp1 --if eth2");
        assertThat(portOf("10.77.2.11")).contains("dev eth2");

        host.run("ip link set eth2 down");
        awaitShown(router, "10.77.2.11@tcp1 status: down");
        host.run("ip link set eth2 up");
        awaitShown(router, "10.77.2.11@tcp1 status: up");
        assertThat(portOf("10.77.2.11")).contains("dev eth2");

        host.run("ip address del 10.77.2.11/24 dev eth2; ip address add 10.77.2.12/24 dev eth2");
        awaitShown(router, "10.77.2.12@tcp1 status: up");
        assertThat(routing()).doesNotContain("from 10.77.2.11");
        startEnds();
        assertBothPortsCarryTheirShare();
    }

    @Test
    void withoutTheRightAnNiFollowsThePortThatItsPacketsTakeUntilTheRemedyIsRun() throws Exception {
        String untouched = routing();
        NodeProcess router = startUnprivilegedRouter(TWO_RAILS);
        assertThat(router.ask("net show"))
                .contains("10.77.2.11@tcp1 status: up reason:", "leave by eth1 and not by eth2", "setup-mrrouting");
        assertThat(lnetctl(false, "setup-mrrouting", BOTH)).contains("errno: -1", "as root", "status 234");
        assertThat(routing()).isEqualTo(untouched);

        far.run("ip link set port1 down");
        assertThat(awaitShown(router, "10.77.2.11@tcp1 status: down")).contains("eth1, whose link is down");

        assertThat(lnetctl(true, "setup-mrrouting", BOTH)).contains("10.77.2.11 on eth2: added a rule", "status 0");
        awaitShown(router, "10.77.2.11@tcp1 status: up interfaces");
        far.run("ip link set port1 up");
        awaitShown(router, "10.77.2.10@tcp1 status: up");
        startEnds();
        assertBothPortsCarryTheirShare();
    }

    @Test
    void skippedRailsAreLeftAloneAndAnIwarpNiFollowsItsPortToo() throws Exception {
        String untouched = routing();
        NodeProcess router = startRouter(TWO_RAILS + "options ksocklnd skip_mr_route_setup=1\n");
        router.ask("net add --net o2ib --if eth2 --tunable provider=iwarp");
        assertThat(router.ask("setup-mrrouting")).contains("10.77.2.11@tcp1 is left alone");
        assertThat(router.ask("net show --net o2ib")).contains("leave by eth1", "clear skip_mr_route_setup");
        router.ask("net del --net o2ib");
        assertThat(router.ask("net add --net o2ib --if eth2 --tunable provider=iwarp --skip-mr-route-setup"))
                .isEmpty();
        assertThat(routing()).isEqualTo(untouched);

        router.ask("set skip_mr_route_setup 0");

        assertThat(routing()).contains("from 10.77.2.10", "eth2/arp_ignore:0").doesNotContain("from 10.77.2.11");
        assertThat(router.ask("export --backup")).containsOnlyOnce("skip_mr_route_setup: 1");
        assertThat(router.ask("net set --net o2ib --tunable skip_mr_route_setup=maybe"))
                .contains("skip_mr_route_setup: 'maybe' is not one of");
    }

    @Test
    void theSitesOwnRulesTablesAndArpSettingsStay() throws Exception {
        host.run("""
                ip rule add from 10.77.2.11 table 7
                ip route add 10.88.0.0/24 dev eth0 table 7
                echo 2 > /proc/sys/net/ipv4/conf/eth2/arp_ignore
                """);

        NodeProcess router = startRouter(TWO_RAILS);

        assertThat(routing()).containsOnlyOnce("from 10.77.2.11").contains("from 10.77.2.10", "eth2/arp_ignore:2");
        assertThat(host.run("ip route show table 7").lines()).hasSize(1);
        assertThat(router.ask("net show")).contains("the host has a rule of its own for 10.77.2.11");
        host.run("ip route add 10.77.2.0/24 dev eth2 table 7");
        awaitShown(router, "10.77.2.11@tcp1 status: up interfaces");
    }

    @Test
    void aRailTakesTheGatewaysOfItsSubnetAndNoOtherRouteAndASecondRunChangesNothing() throws Exception {
        host.run("""
                ip route add default via 10.77.2.1 dev eth1 mtu 1400
                ip route add 10.99.0.0/16 via 10.77.1.1
                ip neighbour add 10.77.2.30 lladdr 02:00:00:00:00:30 dev eth1 nud reachable
                ip neighbour add 10.77.2.31 lladdr 02:00:00:00:00:31 dev eth1 nud permanent
                """);
        assertThat(lnetctl(true, "setup-mrrouting", BOTH + ",10.77.1.10,127.0.0.1"))
                .endsWith("status 0")
                .doesNotContain("eth0");
        assertThat(host.run("ip -4 neighbour")).contains("10.77.2.31").doesNotContain("10.77.2.30");
        String once = routing();

        assertThat(lnetctl(true, "setup-mrrouting", BOTH)).isEqualTo("status 0");
        assertThat(routing()).isEqualTo(once);
        assertThat(host.run("ip route get 10.88.0.1 from 10.77.2.11")).contains("via 10.77.2.1 dev eth2", "mtu 1400");
        assertThat(host.run("ip route get 10.99.0.1 from 10.77.2.11")).contains("via 10.77.1.1 dev eth0");

        host.run("ip route replace default via 10.77.2.2 dev eth1; ip route del 10.99.0.0/16");
        lnetctl(true, "setup-mrrouting", BOTH);
        host.run("ip link set eth1 down");
        assertThat(lnetctl(true, "setup-mrrouting", BOTH)).endsWith("status 0");
        assertThat(host.run("ip route get 10.99.0.1 from 10.77.2.11")).contains("via 10.77.2.2 dev eth2");
    }

    private String portOf(String source) throws Exception {
        return host.run("ip route get 10.77.2.20 from " + source);
    }

    private String macOf(String device) throws Exception {
        return host.run("ip -brief link show " + device).split("\\s+", -1)[2];
    }
}
