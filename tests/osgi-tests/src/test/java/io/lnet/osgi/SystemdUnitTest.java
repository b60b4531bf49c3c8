package io.lnet.osgi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped unit, and the router run as that unit runs it. */
class SystemdUnitTest {
    private static Installation installation;
    private static String unit;

    @BeforeAll
    static void install(@TempDir Path directory) throws Exception {
        installation = new Installation(directory);
        unit = Files.readString(installation.home().resolve("share/lnet-router.service"));
    }

    @Test
    void systemdFindsNoFault(@TempDir Path directory) throws Exception {
        assumeTrue(
                Command.run("sh", "-c", "command -v systemd-analyze").status() == 0,
                "systemd-analyze is not installed");
        Path home = Files.createSymbolicLink(directory.resolve("home"), installation.home());
        Path file = Files.writeString(
                directory.resolve("lnet-router.service"), unit.replace("/opt/lnet-router", home.toString()));

        Command verified = Command.run("systemd-analyze", "verify", file.toString());

        assertThat(verified.output() + verified.err()).doesNotContain("lnet-router.service");
    }

    @Test
    void anOrdinaryUserWithOneCapabilityStartsReloadsAndDrainsOnLustresPort() throws Exception {
        assumeTrue(
                Boolean.getBoolean("lnet.isolated") && new UnixSystem().getUid() == 0,
                "granting a capability in a network namespace needs root");
        Path instance = installation.newInstance();
        Path modules = Files.writeString(
                instance.resolve("lustre.conf"),
                "options lnet networks=tcp(127.20.1.1),tcp1(127.20.2.1) forwarding=enabled\n");
        Path conf = Files.writeString(instance.resolve("lnet.conf"), "buffers: {large: 512}\n");
        ProcessBuilder start = installation.launcher(
                instance,
                "lnet-router",
                "--config",
                modules.toString(),
                "--config",
                conf.toString(),
                "--metrics",
                "9842");
        start.command()
                .addAll(
                        1,
                        List.of("--inh-caps=+net_bind_service", "--ambient-caps=+net_bind_service", "--no-new-privs"));

        try (NotifyListener systemd = new NotifyListener()) {
            start.environment().putAll(Map.of("NOTIFY_SOCKET", systemd.name(), "WATCHDOG_USEC", "8000000"));
            try (RouterProcess router = new RouterProcess(start)) {
                assertThat(List.of(systemd.next(), systemd.next(), systemd.next()))
                        .containsExactly("READY=1", "WATCHDOG=1", "WATCHDOG=1");
                assertThat(Command.run("ss", "-Hltn").output()).contains("127.20.1.1:988");
                assertThat(metrics())
                        .contains("lnet_pool_buffers{pool=\"large\"} 512.0", "lnet_routing_state{state=\"on\"} 1.0")
                        .doesNotContain("lnet_loop_lag_seconds_count 0");

                Files.writeString(conf, "buffers: {large: 768}\n");
                runLnetctlOf("ExecReload", instance);
                assertThat(metrics()).contains("lnet_pool_buffers{pool=\"large\"} 768.0");

                Command.run(installation.launcher(instance, "lnetctl", "drain", "--wait"))
                        .output();
                runLnetctlOf("ExecReload", instance);
                assertThat(metrics()).contains("lnet_routing_state{state=\"draining\"} 1.0", "lnet_drained 1.0");
                assertThat(router.terminate().output()).doesNotContain("ERROR", "Exception");
            }
        }
    }

    @Test
    void theUnitsCapabilitiesSetUpRailsThoughTheRouterLacksTheRight() throws Exception {
        assumeTrue(
                Boolean.getBoolean("lnet.isolated") && new UnixSystem().getUid() == 0,
                "granting a capability in a network namespace needs root");
        Path instance = installation.newInstance();
        Path modules = Files.writeString(instance.resolve("lustre.conf"), "options lnet networks=tcp(rail1)\n");
        ProcessBuilder start = installation.launcher(instance, "lnet-router", "--config", modules.toString());
        String granted = unit.replaceAll("(?s).*\nAmbientCapabilities=([^\n]*).*", "$1")
                .replace("CAP_", "+")
                .replace(' ', ',')
                .toLowerCase(Locale.ROOT);
        start.command().addAll(1, List.of("--inh-caps=" + granted, "--ambient-caps=" + granted, "--no-new-privs"));
        shell("""
                ip link add name rail1 up type veth peer name rail2
                ip link set rail2 up
                ip address add 10.77.2.10/24 dev rail1
                ip address add 10.77.2.11/24 dev rail2
                """);

        try (RouterProcess router = new RouterProcess(start)) {
            Waits.until("a rule for the first NI", () -> shell("ip rule").contains("from 10.77.2.10"));
            assertThat(Files.readAllLines(Path.of("/proc/" + router.pid() + "/status")))
                    .contains("CapPrm:\t0000000000000400", "CapInh:\t0000000000000400");
            Command.run(installation.launcher(instance, "lnetctl", "net", "add", "--net", "tcp", "--if", "rail2"))
                    .output();
            awaitSecondRail();
            shell("ip link set rail2 down; ip link set rail2 up");
            awaitSecondRail();

            // Root's own lnetctl learns the addresses from the router, and makes the changes itself.
            List<ProcessHandle> helpers =
                    ProcessHandle.of(router.pid()).orElseThrow().children().toList();
            assertThat(helpers).hasSize(1).allMatch(ProcessHandle::destroyForcibly);
            shell("ip rule del from 10.77.2.11");
            ProcessBuilder asRoot = new ProcessBuilder(
                    installation.home().resolve("bin/lnetctl").toString(), "setup-mrrouting");
            asRoot.environment().put("LNET_DATA", instance.toString());
            assertThat(Command.run(asRoot).err()).isEmpty();
            assertThat(shell("ip rule")).contains("from 10.77.2.11");
            assertThat(router.terminate().output()).doesNotContain("ERROR", "Exception");
        } finally {
            shell("ip link del rail1; while ip rule del protocol 98 2>/dev/null; do :; done");
        }
    }

    private static void awaitSecondRail() throws Exception {
        Waits.until(
                "the second NI to have its own port",
                () -> shell("ip route get 10.77.2.20 from 10.77.2.11"),
                route -> route.contains("dev rail2"));
    }

    private static String shell(String script) throws Exception {
        return Command.run("sh", "-ec", script).output();
    }

    private static void runLnetctlOf(String key, Path instance) throws Exception {
        Matcher line = Pattern.compile("(?m)^" + key + "=\\S+/lnetctl (.*)").matcher(unit);
        assertThat(line.find()).isTrue();
        Command.run(installation.launcher(instance, "lnetctl", line.group(1).split(" ", -1)))
                .output();
    }

    private static String metrics() throws IOException {
        try (InputStream body =
                URI.create("http://127.0.0.1:9842/metrics").toURL().openStream()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
