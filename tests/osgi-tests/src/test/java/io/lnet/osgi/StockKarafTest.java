package io.lnet.osgi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/extending/containers.md on Karaf as Apache ships it. */
class StockKarafTest {
    @Test
    void theDocumentedStepsStartARouterFromConfigurationAdmin(@TempDir Path directory) throws Exception {
        assumeTrue(
                Boolean.getBoolean("lnet.isolated"),
                "a stock Karaf listens on every interface, so it needs a network namespace");
        Path karaf = Files.createDirectory(directory.resolve("karaf"));
        Command.run(
                        "tar",
                        "-xzf",
                        System.getProperty("lnet.stockKaraf"),
                        "--no-same-owner",
                        "--strip-components=1",
                        "-C",
                        karaf.toString())
                .output();
        ProcessBuilder prepare = new ProcessBuilder("sh", "-ec", documented("sh")).directory(karaf.toFile());
        prepare.environment()
                .put("LNET_HOME", Distribution.unpackInto(directory).toString());
        Command.run(prepare).output();
        Files.writeString(
                karaf.resolve("etc/org.ops4j.pax.url.mvn.cfg"),
                "\norg.ops4j.pax.url.mvn.offline=true\norg.ops4j.pax.url.mvn.localRepository=%s\n"
                        .formatted(directory.resolve("m2")),
                StandardOpenOption.APPEND);
        // File Install would rewrite each file of etc/ in place as it starts, and could read back half of one.
        Files.writeString(
                karaf.resolve("etc/custom.properties"),
                "felix.fileinstall.enableConfigSave = false\n",
                StandardOpenOption.APPEND);
        Files.writeString(
                karaf.resolve("etc/io.lnet.config.cfg"),
                "files = " + Topology.onFreePorts().writeRouterConfig(directory));

        ProcessBuilder start = new ProcessBuilder(karaf.resolve("bin/karaf").toString());
        start.environment()
                .putAll(Map.of(
                        "KARAF_EXEC", "exec", "EXTRA_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Dkaraf.log.console=INFO"));
        try (RouterProcess router = RouterProcess.installedBy(documented("karaf"), start)) {
            assertThat(Command.run("ss", "-Hltnp").output().lines())
                    .anyMatch(
                            line -> line.contains(Topology.ROUTER_TCP_ADDRESS) && line.contains("pid=" + router.pid()));
        }
    }

    private static String documented(String language) throws IOException {
        Matcher block = Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(Path.of("../../docs/extending/containers.md")));
        assertThat(block.find()).isTrue();
        return block.group(1);
    }
}
