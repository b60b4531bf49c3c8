package io.lnet.network.rails;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.lnetctl.Main;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/**
 * A router's host with ordinary routes: eth0 leads to a client, and eth1 and eth2 to one switch with a server. The far
 * namespace holds all three of those. IPv4 is on 10.77.1.0/24 and 10.77.2.0/24.
 */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class TwoRailsFixture {
    static final String TWO_RAILS = "options lnet networks=\"tcp(eth0),tcp1(eth1,eth2)\" forwarding=enabled\n";
    static final long MIB = 1 << 20;

    private static final Duration PATIENCE = Duration.ofSeconds(45);
    private static final Duration POLL = Duration.ofMillis(50);

    Namespace host;
    Namespace far;
    NodeProcess ends;
    String server;

    private final ArrayDeque<AutoCloseable> open = new ArrayDeque<>();
    private long started;

    @BeforeEach
    void cable() throws Exception {
        host = closeLater(Namespace.first());
        far = closeLater(host.another());
        // A new namespace inherits these from the machine's, which may have been tuned.
        host.run("""
                for conf in all default; do
                    for key in arp_ignore arp_announce arp_filter rp_filter; do
                        echo 0 > /proc/sys/net/ipv4/conf/$conf/$key
                    done
                done
                for i in 0 1 2; do ip link add name eth$i up type veth peer name port$i netns %d; done
                ip address add 10.77.1.10/24 dev eth0
                ip address add 10.77.2.10/24 dev eth1
                ip address add 10.77.2.11/24 dev eth2
                """.formatted(far.pid()));
        far.run("""
                ip link add name switch address 02:00:00:00:00:20 up type bridge
                ip link set port0 up
                for i in 1 2; do ip link set port$i master switch up; done
                ip address add 10.77.1.20/24 dev port0
                ip address add 10.77.2.20/24 dev switch
                """);
        await(() -> host.run("ip -brief link | grep -c ' UP ' || true").strip(), "3"::equals);
        await(() -> far.run("ip -brief link | grep -c ' UP ' || true").strip(), "4"::equals);
    }

    @AfterEach
    void closeAll() throws Exception {
        while (!open.isEmpty()) {
            open.pop().close();
        }
    }

    private <T extends AutoCloseable> T closeLater(T resource) {
        open.push(resource);
        return resource;
    }

    NodeProcess startRouter(String configuration) throws IOException {
        return closeLater(new NodeProcess(host, true, configuration));
    }

    NodeProcess startUnprivilegedRouter(String configuration) throws IOException {
        return closeLater(new NodeProcess(host, false, configuration));
    }

    /** One more node, in the far namespace. */
    NodeProcess startNode(String nid, String remoteNet, String gateway) throws IOException {
        return closeLater(new NodeProcess(far, false, nodeConfiguration(nid, remoteNet, gateway)));
    }

    private static String nodeConfiguration(String nid, String remoteNet, String gateway) {
        return """
        net: [{net type: %s, local NI(s): [{nid: '%s'}]}]
        route: [{net: %s, gateway: '%s'}]
        global: {check_routers_before_use: 1}
        """.formatted(Nid.parse(nid).net(), nid, remoteNet, gateway);
    }

    void startEnds() throws Exception {
        startEnds("10.77.1.20@tcp", "10.77.1.10@tcp", "10.77.2.20@tcp1", "10.77.2.10@tcp1");
    }

    void startEnds(String clientNid, String clientGateway, String serverNid, String serverGateway) throws Exception {
        server = serverNid;
        ends = closeLater(new NodeProcess(
                far,
                false,
                nodeConfiguration(clientNid, "tcp1", clientGateway),
                nodeConfiguration(serverNid, "tcp", serverGateway)));
        await(() -> ends.ask("routed"), "true"::equals);
    }

    /** Returns once that many more PUTs of 1 MiB have reached the server. */
    void forward(int count) throws Exception {
        long all = Long.parseLong(ends.ask("arrived")) + count;
        startPuts(count);
        await(() -> ends.ask("arrived"), arrived -> Long.parseLong(arrived) >= all);
    }

    void startPuts(int count) throws IOException {
        started += count;
        ends.ask("put " + server + " " + count);
    }

    long putsStarted() {
        return started;
    }

    void awaitAllArrived() throws Exception {
        await(() -> ends.ask("arrived"), Long.toString(started)::equals);
    }

    /** The default policy goes by credits, so the halves are not exact. */
    void assertBothPortsCarryTheirShare() throws Exception {
        long first = host.sentBytes("eth1");
        long second = host.sentBytes("eth2");
        forward(60);
        long[] mib = {(host.sentBytes("eth1") - first) / MIB, (host.sentBytes("eth2") - second) / MIB};
        System.out.println("eth1 sent " + mib[0] + " MiB and eth2 " + mib[1]);
        assertThat(mib[0]).as("MiB sent by eth1").isBetween(15L, 45L);
        assertThat(mib[1]).as("MiB sent by eth2").isBetween(15L, 45L);
    }

    /** Runs the lnetctl process on the router's host, and returns its output and then its status. */
    String lnetctl(boolean mayChangeRouting, String... arguments) throws Exception {
        Process process = NodeProcess.java(host, mayChangeRouting, Main.class, arguments)
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return output.replaceAll("Picked up .*\n", "") + "status " + process.waitFor();
    }

    /** The rules, the routes and the ARP settings of the router's host. */
    String routing() throws Exception {
        return host.run("ip rule; ip -4 route show table all; grep . /proc/sys/net/ipv4/conf/*/arp_[ia]*");
    }

    static String awaitShown(NodeProcess router, String text) throws Exception {
        return await(() -> router.ask("net show"), shown -> shown.contains(text));
    }

    static String await(Callable<String> reading, Predicate<String> condition) throws Exception {
        long deadlineNs = System.nanoTime() + PATIENCE.toNanos();
        String value = reading.call();
        while (!condition.test(value)) {
            if (System.nanoTime() - deadlineNs > 0) {
                throw new AssertionError("waited in vain; the last reading was: " + value);
            }
            LockSupport.parkNanos(POLL.toNanos());
            value = reading.call();
        }
        return value;
    }
}
