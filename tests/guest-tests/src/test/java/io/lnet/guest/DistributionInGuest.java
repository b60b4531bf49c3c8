package io.lnet.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.internal.admin.RouteStatus;
import io.lnet.lnetctl.client.Client;
import io.lnet.lnetctl.client.ProcessConsole;
import io.lnet.rdmacore.RdmaCoreProvider;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** The shipped router between a tcp node and an o2ib node. It starts once, so the tests follow one another. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DistributionInGuest {
    private static final String DATA = "/run/lnet-router";
    private static final Path OUTPUT = Path.of("/share/router.log");
    private static final String ROUTER_TCP = "127.0.1.1@tcp";
    private static final String ROUTER_O2IB = "10.9.0.1@o2ib";
    private static final String MOVING_ADDRESS = "10.9.0.5";
    private static final int MESSAGES = 48;
    private static final String LIMITS_FOR_EMULATION =
            "-Dlnet.reload.activationSeconds=120 -Dlnet.policy.trialSeconds=120";

    private Process router;
    private EndNode tcpNode;
    private EndNode o2ibNode;

    @BeforeAll
    void startWithALowMemlockLimit() throws Exception {
        SoftRoce.setUp();
        Path config = Files.writeString(Path.of("/run/lnet.conf"), """
                net:
                  - net type: tcp
                    local NI(s):
                      - nid: %s
                  - net type: o2ib
                    local NI(s):
                      - interfaces:
                          0: %s
                routing:
                  enable: 1
                """.formatted(ROUTER_TCP, SoftRoce.INTERFACE));
        ProcessBuilder builder = new ProcessBuilder(
                "prlimit",
                "--memlock=8388608:unlimited",
                "setpriv",
                "--bounding-set=-ipc_lock",
                System.getProperty("lnet.dist") + "/bin/lnet-router",
                "--config",
                config.toString());
        builder.environment().put("LNET_DATA", DATA);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment()
                .put("LNET_JAVA_OPTS", String.join(" ", GuestMain.JVM_OPTIONS) + " " + LIMITS_FOR_EMULATION);
        router = builder.redirectErrorStream(true)
                .redirectOutput(OUTPUT.toFile())
                .start();
        Shell.await(
                "the router",
                Duration.ofMinutes(10),
                this::log,
                log -> log.contains("LNet router ready") || !router.isAlive());
        assertThat(router.isAlive()).as(log()).isTrue();
        tcpNode = new EndNode("tcp", "127.0.1.2", "o2ib", ROUTER_TCP, new RdmaCoreProvider());
        o2ibNode = new EndNode("o2ib", "10.9.0.2", "tcp", ROUTER_O2IB, new RdmaCoreProvider());
    }

    @AfterAll
    void stop() {
        router.destroyForcibly();
    }

    @Test
    @Order(1)
    void aLowMemlockLimitKeepsTheNiPendingUntilItIsRaised() throws Exception {
        assertThat(awaitO2ib("pending")).contains("the memlock limit is 8192 KiB", "LimitMEMLOCK=infinity");
        assertThat(log()).contains("the memlock limit is 8192 KiB");
        assertTcpWorks();

        limitMemlock(540);
        assertThat(awaitO2ib("up")).contains("provider: rdma-core");
        assertThat(log()).contains("may not reach their configured size", "RDMA needs 1933312 KiB");
    }

    @Test
    @Order(2)
    void checkedTrafficCrossesBetweenTcpAndO2ib() throws Exception {
        assertTrafficIsRouted();
    }

    @Test
    @Order(3)
    void bothLndsAreReloadedUnderCheckedTrafficAndNoPeerNotices() throws Exception {
        Long connected = o2ibNode.ni().lndCounters().get("established");
        long resends = resends();
        List<TrafficClient> clients = List.of(sendUntilStopped(tcpNode, o2ibNode), sendUntilStopped(o2ibNode, tcpNode));

        for (String lnd : List.of("o2ib", "tcp", "o2ib")) {
            awaitMoreMessages(clients);
            assertThat(lnetctl("lnd", "reload", lnd)).as(log()).containsPattern("connections: [1-9]");
        }
        awaitMoreMessages(clients);

        for (TrafficClient client : clients) {
            assertThat(client.stop().get(180, TimeUnit.SECONDS).errors().first())
                    .isEmpty();
        }
        assertThat(tcpNode.server.report().errors().first()).isEmpty();
        assertThat(o2ibNode.server.report().errors().first()).isEmpty();
        assertThat(o2ibNode.ni().lndCounters()).containsEntry("established", connected);
        assertThat(resends()).isEqualTo(resends);
    }

    @Test
    @Order(4)
    void theFatalFlagFollowsPortEvents() throws Exception {
        SoftRoce.link("down");
        Shell.await("PORT_ERR", this::log, log -> log.contains("PORT_ERR"));
        assertThat(awaitO2ib("down")).contains("fatal_error: 1");
        assertTcpWorks();

        SoftRoce.link("up");
        Shell.await("PORT_ACTIVE", this::log, log -> log.contains("PORT_ACTIVE"));
        assertThat(awaitO2ib("up")).contains("fatal_error: 0");
        assertTrafficIsRouted();
    }

    @Test
    @Order(5)
    void aDeletedDeviceLeavesItsNiPendingUntilItIsAddedAgain() throws Exception {
        SoftRoce.deleteDevice();
        Shell.await(
                "the reason", () -> awaitO2ib("pending"), shown -> shown.contains("no RDMA device has the address"));
        assertThat(log()).contains("the RDMA device rxe0 was removed");
        assertTcpWorks();

        SoftRoce.addDevice();
        awaitO2ib("up");
        assertTrafficIsRouted();
    }

    @Test
    @Order(6)
    void theAdapterPassesItsSelftestUnderCheckedTraffic() throws Exception {
        TrafficClient client = sendUntilStopped(o2ibNode, tcpNode);

        String report = lnetctl("selftest", "adapter", SoftRoce.INTERFACE);

        System.out.println(report);
        assertThat(report).contains("device: rxe0", "write_MB_per_s", "verdict: pass");
        assertThat(client.stop().get(180, TimeUnit.SECONDS).errors().first()).isEmpty();
    }

    @Test
    @Order(7)
    void aSecondDeviceSaysWhatItNeedsOfTheMemlockLimitAndWorksUnderAFiniteOne() throws Exception {
        Shell.run("sh", "-ec", """
                ip link add roce1 up type dummy
                ip address add %s/32 dev roce1
                rdma link add rxe1 type rxe netdev roce1
                """.formatted(MOVING_ADDRESS));
        limitMemlock(512);

        lnetctl("net", "add", "--nid", MOVING_ADDRESS + "@o2ib", "--allow-pending", "--skip-mr-route-setup");

        Shell.await("the reason", () -> awaitO2ib("pending"), shown -> shown.contains("3309568 KiB for 2 adapters"));
        limitMemlock(1024);
        Shell.await("both NIs", () -> awaitO2ib("up"), shown -> !shown.contains("pending"));
        assertThat(lnetctl("selftest", "adapter", MOVING_ADDRESS)).contains("device: rxe1", "verdict: pass");
    }

    @Test
    @Order(8)
    void anAddressThatMovesToAnotherDeviceBringsItsNiBack() throws Exception {
        Shell.run("ip", "address", "add", MOVING_ADDRESS + "/32", "dev", SoftRoce.INTERFACE);
        Shell.run("ip", "address", "del", MOVING_ADDRESS + "/32", "dev", "roce1");

        Shell.await("the new device", this::log, log -> log.contains(MOVING_ADDRESS + " is on port 1 of rxe0"));
        Shell.await("both NIs", () -> awaitO2ib("up"), shown -> !shown.contains("pending") && !shown.contains("down"));
        Shell.run("ip", "address", "add", "10.9.0.6/24", "dev", SoftRoce.INTERFACE);
        try (EndNode fresh = new EndNode("o2ib", "10.9.0.6", "tcp", MOVING_ADDRESS + "@o2ib", new RdmaCoreProvider())) {
            Shell.await("an answer", () -> answers(fresh, Nid.parse(MOVING_ADDRESS + "@o2ib")), Boolean::booleanValue);
        }
    }

    @Test
    @Order(9)
    void sigtermStopsTheRouterAndNothingFailedToBeReleased() throws Exception {
        router.destroy();
        assertThat(router.waitFor(120, TimeUnit.SECONDS)).isTrue();
        assertThat(log()).doesNotContain("did not release", "Exception", "ERROR");
        tcpNode.close();
        o2ibNode.close();
    }

    private void limitMemlock(long mebibytes) {
        Shell.run("prlimit", "--pid", String.valueOf(router.pid()), "--memlock=" + (mebibytes << 20) + ":unlimited");
    }

    private static TrafficClient sendUntilStopped(EndNode from, EndNode to) {
        Workload load = Workload.of(Operation.MIXED, 1, 3977, 65_537).withConcurrency(4);
        return TrafficClient.start(
                from.router.endpoint(), System::nanoTime, to.ni().nid(), load);
    }

    private static void awaitMoreMessages(List<TrafficClient> clients) throws Exception {
        for (TrafficClient client : clients) {
            long goal = client.progress().messages() + MESSAGES / 4;
            Shell.await("more messages", client::progress, report -> report.messages() >= goal);
        }
    }

    private long resends() {
        return tcpNode.router.administration().statistics().join().resends()
                + o2ibNode.router.administration().statistics().join().resends();
    }

    private void assertTrafficIsRouted() throws Exception {
        Shell.await("the route to o2ib", tcpNode::route, RouteStatus::up);
        Shell.await("the route to tcp", o2ibNode::route, RouteStatus::up);
        long before = routed();
        assertSelftestPasses(tcpNode, o2ibNode);
        assertSelftestPasses(o2ibNode, tcpNode);
        assertThat(routed() - before).isGreaterThanOrEqualTo(2 * MESSAGES);
    }

    private static void assertSelftestPasses(EndNode from, EndNode to) throws Exception {
        Nid target = to.ni().nid();
        Shell.await("a ping of " + target, () -> answers(from, target), Boolean::booleanValue);
        long served = to.server.report().messages();
        Workload workload = Workload.of(Operation.MIXED, 0, 1, 3976, 3977, 65_537, 1 << 20)
                .withCount(MESSAGES)
                .withConcurrency(8);
        ClientReport report = TrafficClient.start(from.router.endpoint(), System::nanoTime, target, workload)
                .result()
                .get(180, TimeUnit.SECONDS);
        assertThat(report.errors().first()).isEmpty();
        assertThat(report.messages()).isEqualTo(MESSAGES);
        Shell.await("the server's count", () -> to.server.report().messages() - served, count -> count == MESSAGES);
        assertThat(to.server.report().errors().first()).isEmpty();
    }

    private void assertTcpWorks() throws Exception {
        Shell.await("a ping over tcp", () -> answers(tcpNode, Nid.parse(ROUTER_TCP)), Boolean::booleanValue);
    }

    private static boolean answers(EndNode from, Nid target) {
        return from.router
                .administration()
                .ping(target, Duration.ofSeconds(10))
                .handle((info, failure) -> failure == null)
                .join();
    }

    private static String awaitO2ib(String status) throws Exception {
        return Shell.await(
                "the o2ib NI to be " + status,
                () -> lnetctl("net", "show", "--net", "o2ib", "-v", "2"),
                shown -> shown.contains("status: " + status));
    }

    private static long routed() throws InterruptedException {
        Matcher count = Pattern.compile(" route_count: (\\d+)").matcher(lnetctl("stats", "show"));
        assertThat(count.find()).isTrue();
        return Long.parseLong(count.group(1));
    }

    /** lnetctl's client, without the start of another JVM. */
    private static String lnetctl(String... arguments) throws InterruptedException {
        try (ProcessConsole console = new ProcessConsole(List.of(arguments), false)) {
            return Client.call(DATA, List.of(arguments), console, Duration.ofSeconds(60))
                    .out();
        }
    }

    private String log() throws Exception {
        return Files.readString(OUTPUT);
    }
}
