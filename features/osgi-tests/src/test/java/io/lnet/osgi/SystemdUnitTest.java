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
                runLnetctlOf("ExecReload", "", instance);
                assertThat(metrics()).contains("lnet_pool_buffers{pool=\"large\"} 768.0");

                // A whole drain takes 50 s or more.
                runLnetctlOf("ExecStop", " --idle 1", instance);
                assertThat(metrics()).contains("lnet_routing_state{state=\"draining\"} 1.0");
                assertThat(router.terminate().output()).doesNotContain("ERROR", "Exception");
            }
        }
    }

    private static void runLnetctlOf(String key, String more, Path instance) throws Exception {
        Matcher line = Pattern.compile("(?m)^" + key + "=\\S+/lnetctl (.*)").matcher(unit);
        assertThat(line.find()).isTrue();
        Command.run(installation.launcher(instance, "lnetctl", (line.group(1) + more).split(" ", -1)))
                .output();
    }

    private static String metrics() throws IOException {
        try (InputStream body =
                URI.create("http://127.0.0.1:9842/metrics").toURL().openStream()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
