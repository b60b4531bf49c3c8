package io.lnet.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which LND starts after a reload, with the launchers as an administrator uses them. */
class ReloadAndRestartTest {
    private Installation installation;
    private Path instance;

    @Test
    void aFinishedReloadOutlivesSigkillAndAnUnfinishedOneDoesNot(@TempDir Path directory) throws Exception {
        installation = new Installation(directory);
        instance = installation.newInstance();
        Topology.onFreePorts().writeRouterConfig(instance);
        LndBuild shipped = LndBuild.read(
                Files.newInputStream(filesUnder(installation.home().resolve("system/io/lnet/lnet-lnd-tcp"), ".jar")
                        .getFirst()));
        Path jars = instance.resolve("new jars");
        shipped.rebuilt("2.0.0").writeTo(jars.resolve("good.jar"));
        shipped.withFault(FaultyLnd.HANGS).writeTo(jars.resolve("hangs.jar"));

        Process unfinished;
        try (RouterProcess _ = startRouter()) {
            Command refused = Command.run(reload("absent.jar").directory(jars.toFile()));
            assertThat(refused.status()).isEqualTo(234);
            assertThat(refused.err()).contains(jars.resolve("absent.jar") + " does not exist");
            assertThat(Command.run(reload("good.jar").directory(jars.toFile())).output())
                    .containsSubsequence("lnd: tcp", "from_version:", "2.0.0", "connections: 0", "pause_us:");

            Waits.until("Karaf's boot", () -> KarafCache.holds(instance, "data/state.json", "\"bootDone\":true"));
            unfinished = reload("hangs.jar").directory(jars.toFile()).start();
            Waits.until(
                    "the second bundle",
                    () -> filesUnder(instance.resolve("karaf/data/cache"), ".info").stream()
                                    .filter(ReloadAndRestartTest::describesReloadedBundle)
                                    .count()
                            == 2);
        }
        assertThat(unfinished.waitFor()).isNotZero();

        try (RouterProcess _ = startRouter()) {
            assertOnlyTheNewLndRuns();
            Waits.until(
                    "the unfinished reload to be undone",
                    () -> instance.resolve("lnds/installed").toFile().list().length == 1);
        }

        // Any change to etc/ makes Karaf install its features anew.
        Files.writeString(instance.resolve("etc/note"), "");
        try (RouterProcess _ = startRouter()) {
            assertOnlyTheNewLndRuns();
        }
    }

    private void assertOnlyTheNewLndRuns() throws Exception {
        assertThat(Command.run(installation.launcher(instance, "lnetctl", "lnd", "show"))
                        .output())
                .containsOnlyOnce("name: tcp")
                .containsPattern("name: tcp\\s+version: \"?2.0.0\"?\\s+state: serving");
    }

    private RouterProcess startRouter() throws Exception {
        return new RouterProcess(installation.launcher(instance, "lnet-router", "--config", "lnet.conf"));
    }

    private ProcessBuilder reload(String jar) {
        return installation.launcher(instance, "lnetctl", "lnd", "reload", "tcp", jar);
    }

    private static boolean describesReloadedBundle(Path info) {
        try {
            return Files.readString(info).contains("lnds/installed");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Path> filesUnder(Path directory, String suffix) throws Exception {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(
                            file -> Files.isRegularFile(file) && file.toString().endsWith(suffix))
                    .toList();
        }
    }
}
