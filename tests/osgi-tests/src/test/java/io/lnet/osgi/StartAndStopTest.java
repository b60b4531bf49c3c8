package io.lnet.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.config.LustreFormat;
import io.lnet.internal.config.ParsedConfig;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the launchers start, refuse to start, and stop. */
class StartAndStopTest {
    private static Installation installation;

    private Topology topology;
    private Path instance;
    private Path config;

    @BeforeAll
    static void install(@TempDir Path directory) throws Exception {
        installation = new Installation(directory);
    }

    @BeforeEach
    void configure() throws Exception {
        topology = Topology.onFreePorts();
        instance = installation.newInstance();
        config = topology.writeRouterConfig(instance);
    }

    @Test
    void helpNamesTheOptionAndTheInstanceDirectory() throws Exception {
        assertThat(Command.run(installation.launcher(instance, "lnet-router", "--help"))
                        .output())
                .contains("--config FILE", "LNET_DATA");
    }

    @Test
    void anUnknownArgumentIsNamed() throws Exception {
        Command refused = Command.run(installation.launcher(instance, "lnet-router", "--conf"));

        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("'--conf'", "Usage:");
    }

    @Test
    void theExampleConfigurationIsValid() {
        ParsedConfig example = new LustreFormat()
                .load(List.of(installation.home().resolve("etc/lnet.conf").toString()));

        assertThat(example.config().routing()).isTrue();
        assertThat(example.warnings()).isEmpty();
    }

    @Test
    void aBadConfigurationIsRefusedByFileLineAndKeyBeforeKarafStarts() throws Exception {
        Files.writeString(config, "global:\n    discovery: 1\n    accept_port: many\n");

        Command refused = Command.run(router());

        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.err()).contains(config + ":3", "accept_port").hasLineCount(1);
        assertThat(instance.resolve("karaf")).doesNotExist();
    }

    @Test
    void aMissingConfigurationIsNamed() throws Exception {
        Files.delete(config);

        Command refused = Command.run(router());

        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.err()).contains(config.toString()).hasLineCount(1);
    }

    @Test
    void aPortInUseSaysWhatToDoAndTheNextStartWorks() throws Exception {
        try (ServerSocket taken =
                new ServerSocket(topology.tcpPort(), 1, InetAddress.getByName(Topology.ROUTER_TCP_ADDRESS))) {
            Command refused = Command.run(router());

            assertThat(refused.status()).isEqualTo(1);
            assertThat(refused.err()).contains(Integer.toString(taken.getLocalPort()), "in use", "accept_port");
        }
        assertStartsAndStopsCleanly();
    }

    @Test
    void sigtermStopsItCleanlyAndItStartsAgainEvenAfterSigkill() throws Exception {
        assertStartsAndStopsCleanly();
        Path amongKarafsState = Files.createFile(instance.resolve("karaf/data/kept"));
        new RouterProcess(router()).close();
        assertStartsAndStopsCleanly();

        assertThat(amongKarafsState).exists();
    }

    @Test
    void sigtermDuringTheFirstBootStopsItCleanly() throws Exception {
        try (RouterProcess router = RouterProcess.halfStarted(router(), instance)) {
            assertStopsCleanly(router);
        }
    }

    @Test
    void itStartsAfterSigkillDuringTheFirstBoot() throws Exception {
        RouterProcess.halfStarted(router(), instance).close();

        assertStartsAndStopsCleanly();
    }

    @Test
    void aFileInTheInstancesEtcReplacesTheShippedOne() throws Exception {
        Path etc = instance.resolve("etc");
        Path options = Files.createDirectory(etc).resolve("jvm.options");
        Files.writeString(options, "-XX:+FirstUnknownOption");
        assertThat(Command.run(router()).err()).contains("FirstUnknownOption");

        Files.writeString(options, "-XX:+SecondUnknownOption");
        assertThat(Command.run(router()).err()).contains("SecondUnknownOption");
    }

    @Test
    void lnetctlWithoutARouterNamesTheInstance() throws Exception {
        Command refused = Command.run(installation.launcher(instance, "lnetctl", "net", "show"));

        assertThat(refused.status()).isNotZero();
        assertThat(refused.err()).contains("no router is running in " + instance);
    }

    private void assertStartsAndStopsCleanly() throws Exception {
        try (RouterProcess router = new RouterProcess(router())) {
            Command.run(installation.launcher(instance, "lnetctl", "net", "show"))
                    .output();

            assertStopsCleanly(router);
        }
    }

    private void assertStopsCleanly(RouterProcess router) throws Exception {
        assertThat(router.terminate().output())
                .contains("The router has stopped")
                .doesNotContain("ERROR", "WARNING", "Exception");
        assertThat(instance.resolve("lnetctl.sock")).doesNotExist();
    }

    private ProcessBuilder router() {
        return installation.launcher(instance, "lnet-router", "--config", config.toString());
    }
}
