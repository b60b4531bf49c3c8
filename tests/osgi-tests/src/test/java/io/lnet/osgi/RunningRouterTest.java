package io.lnet.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One router, started from the tarball by its launcher. */
class RunningRouterTest {
    private static Installation installation;
    private static Topology topology;
    private static Path instance;
    private static RouterProcess router;

    @BeforeAll
    static void startRouter(@TempDir Path directory) throws Exception {
        installation = new Installation(directory);
        topology = Topology.onFreePorts();
        instance = installation.newInstance();
        topology.writeRouterConfig(instance);
        router = new RouterProcess(installation.launcher(instance, "lnet-router", "--config", "lnet.conf"));
    }

    @AfterAll
    static void stopRouter() {
        if (router != null) {
            router.close();
        }
    }

    @Test
    void routesBetweenTcpAndO2ibAndLnetctlCountsIt() throws Exception {
        Traffic.sendThroughRouter(topology);

        assertThat(lnetctl("stats", "show").output()).containsPattern("route_count: [1-9]");
    }

    @Test
    void aCaptureIsItsOwnersAloneAndTheHistoryNamesWhoMadeIt() throws Exception {
        Path file = instance.resolve("capture.pcapng");
        Process capture = installation
                .launcher(instance, "lnetctl", "capture", "--nid", "o2ib", "--count", "3", file.toString())
                .start();
        try {
            Waits.until("the capture", () -> Files.exists(file));
            Traffic.sendThroughRouter(topology);
            assertThat(capture.errorReader().lines()).contains("3 messages captured, 0 lost");
        } finally {
            capture.destroyForcibly();
        }

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(lnetctl("events").output())
                .containsSubsequence("user: " + Files.getOwner(file).getName(), "lnetctl capture");
    }

    @Test
    void theDoctorSavesABundleWithTheHostsLimits() throws Exception {
        Path file = instance.resolve("bundle.txt");

        assertThat(lnetctl("doctor", "--bundle=" + file).out()).startsWith("doctor:");
        assertThat(file)
                .content()
                .contains("max open files", Topology.ROUTER_O2IB + " is up")
                .doesNotContain("errno");
    }

    @Test
    void lnetctlShowsTheNets() throws Exception {
        assertThat(lnetctl("net", "show").output())
                .containsSubsequence(
                        "nid: " + Topology.ROUTER_TCP, "status: up", "nid: " + Topology.ROUTER_O2IB, "status: up");
    }

    @Test
    void aPolicyJarInTheDeployFolderCanBeChosen() throws Exception {
        Path whole = Files.copy(Path.of(System.getProperty(PolicyContract.EXAMPLE_JAR)), instance.resolve("whole.jar"));
        Files.move(whole, instance.resolve("deploy/example.jar"), StandardCopyOption.ATOMIC_MOVE);
        Waits.until(
                "the deployed policy",
                () -> lnetctl("policy", "set", "first-rail", "--net", "o2ib").status() == 0);

        assertThat(lnetctl("policy", "list").output())
                .containsSubsequence("net: tcp", "active: health-credits", "net: o2ib", "active: first-rail")
                .contains("name: adaptive", "name: round-robin", "name: weighted");
        assertThat(lnetctl("policy", "explain", Topology.SERVER).output())
                .contains("policy: first-rail", "winner: " + Topology.ROUTER_O2IB);
    }

    /** It would do so in place and in pieces, while its own watcher reads them. */
    @Test
    void karafDoesNotRewriteItsConfigurationFiles() throws Exception {
        Path karaf = instance.resolve("karaf");
        String copiedAt = karaf.resolve("origin").toString();

        assertThat(Command.run("find", karaf.resolve("etc").toString(), "-name", "*.cfg", "-newer", copiedAt)
                        .output())
                .isEmpty();
    }

    @Test
    void onlyTheLnetPortsListen() throws Exception {
        String sockets = Command.run("ss", "--listening", "--tcp", "--udp", "--numeric", "--processes")
                .output();

        assertThat(sockets.lines()
                        .filter(line -> line.contains("pid=" + router.pid() + ","))
                        .map(line -> line.split("\\s+", -1)[4]))
                .containsExactlyInAnyOrder(
                        Topology.ROUTER_TCP_ADDRESS + ":" + topology.tcpPort(),
                        Topology.ROUTER_RDMA_ADDRESS + ":" + topology.rdmaPort());
    }

    @Test
    void onlyItsOwnerMayOpenTheControlSocket() throws Exception {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(instance.resolve("lnetctl.sock"))))
                .matches("rw.------");
    }

    @Test
    void logsToAFileInTheInstanceDirectory() {
        assertThat(instance.resolve("log/lnet-router.log")).content().contains("Starting bundles");
    }

    @Test
    void aSecondRouterOnTheSameDirectoryIsRefused() throws Exception {
        Command second = Command.run(installation.launcher(instance, "lnet-router", "--config", "lnet.conf"));

        assertThat(second.status()).isEqualTo(1);
        assertThat(second.err()).contains("another router is using " + instance);
        assertThat(lnetctl("net", "show").status()).isZero();
    }

    private static Command lnetctl(String... arguments) throws Exception {
        return Command.run(installation.launcher(instance, "lnetctl", arguments));
    }
}
