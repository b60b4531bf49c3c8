package io.lnet.network.rails;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults on real interfaces. Each test prints how long the doctor took to name its culprit. */
class DoctorTest extends TwoRailsFixture {
    private static final String ONE_RAIL = "options lnet networks=\"tcp(eth0),tcp1(eth1)\" forwarding=enabled\n";
    private static final String SERVER = "10.77.2.20@tcp1";
    private static final String GATEWAY = "10.77.1.10@tcp";

    private NodeProcess router;
    private NodeProcess serverNode;
    private NodeProcess client;

    private void start(String configuration) throws Exception {
        router = startRouter(configuration);
        serverNode = routedNode(SERVER, "tcp", "10.77.2.10@tcp1");
        client = routedNode("10.77.1.20@tcp", "tcp1", GATEWAY);
    }

    private NodeProcess routedNode(String nid, String remoteNet, String gateway) throws Exception {
        NodeProcess node = startNode(nid, remoteNet, gateway);
        await(() -> node.ask("routed"), "true"::equals);
        return node;
    }

    private void load(NodeProcess from, long bytes, int inFlight) throws Exception {
        long before = Long.parseLong(serverNode.ask("arrived"));
        from.ask("load " + SERVER + " " + bytes + " " + inFlight);
        await(() -> serverNode.ask("arrived"), arrived -> Long.parseLong(arrived) > before);
    }

    private void filter(String rule) throws Exception {
        assumeTrue(far.run("nft add table inet faults || echo refused").isEmpty(), "nftables cannot filter");
        far.run("nft 'add chain inet faults in { type filter hook input priority 0; }'; nft add rule inet faults in "
                + rule);
    }

    private void assertNamed(String finding) throws Exception {
        long startNs = System.nanoTime();
        String said = await(() -> router.ask("doctor"), text -> text.contains(finding));
        System.out.printf("after %.1f s: %s%n", (System.nanoTime() - startNs) / 1e9, said);
        assertThat(said).contains("evidence:", "remedy:");
    }

    @Test
    void aClientThatTakesMostBytesWithFewerMessages() throws Exception {
        far.run("ip address add 10.77.1.21/24 dev port0");
        start(ONE_RAIL);
        load(routedNode("10.77.1.21@tcp", "tcp1", GATEWAY), 256, 8);
        load(client, MIB, 2);

        assertNamed("10.77.1.20@tcp takes ");
    }

    @ParameterizedTest
    @ValueSource(longs = {256, MIB})
    void aServerThatStalls(long bytes) throws Exception {
        start(ONE_RAIL);
        load(client, bytes, 16);

        far.run("kill -STOP " + serverNode.pid());

        assertNamed(SERVER + " has stalled");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"eth1 | 10.77.2.10", "eth1,eth2 | 10.77.2.11"})
    void aRailThatLosesPackets(String ports, String lossy) throws Exception {
        start(ONE_RAIL.replace("eth1", ports));
        load(client, 65_536, 8);

        filter("ip saddr " + lossy + " numgen random mod 100 lt 15 drop");

        assertNamed("the path from " + lossy + "@tcp1 to " + SERVER + " loses packets");
    }

    @Test
    void aPeerWithASmallerMtu() throws Exception {
        host.run("ip link set eth1 mtu 9000");
        start(ONE_RAIL);
        load(client, 65_536, 1);

        assertNamed("the MTUs of 10.77.2.10@tcp1 and " + SERVER + " differ");
    }

    @Test
    void aWayThatDropsLargePackets() throws Exception {
        start(ONE_RAIL);
        load(client, MIB, 16);

        filter("ip saddr 10.77.2.10 meta length gt 1000 drop");

        assertNamed("large packets do not reach " + SERVER);
    }

    @Test
    void aFirewallThatBlocksDialling() throws Exception {
        router = startRouter(ONE_RAIL);
        filter("ip daddr 10.77.2.20 tcp dport 988 drop");
        routedNode("10.77.1.20@tcp", "tcp1", GATEWAY).ask("put " + SERVER + " 1");

        assertNamed("the router cannot connect to " + SERVER);
    }

    @Test
    void aClientWithAWrongRoute() throws Exception {
        router = startRouter(ONE_RAIL);
        NodeProcess lost = startNode("10.77.1.20@tcp", "tcp7", GATEWAY);
        lost.ask("set avoid_asym_router_failure 0");
        await(() -> lost.ask("routed"), "true"::equals);
        lost.ask("put 10.77.2.20@tcp7 1");

        assertNamed("10.77.1.20@tcp has a wrong route");
    }

    @Test
    void aClientWithAWrongNetNumber() throws Exception {
        router = startRouter(ONE_RAIL);
        startNode("10.77.1.20@tcp5", "tcp1", "10.77.1.10@tcp5");

        assertNamed("10.77.1.20 has a wrong net number");
    }
}
