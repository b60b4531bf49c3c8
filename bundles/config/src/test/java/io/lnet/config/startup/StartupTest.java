package io.lnet.config.startup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.config.ConfigException;
import io.lnet.api.config.Origin;
import io.lnet.config.ConfigCheck;
import io.lnet.config.Fake;
import io.lnet.config.LustreFormat;
import io.lnet.config.Samples;
import io.lnet.config.model.InstalledLnds;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.config.RouterConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;

/** Each case runs in a process of its own, since ending the process is part of the behaviour. */
class StartupTest {
    private static final String EXIT = "-Dlnet.exitOnFailure=true";

    @TempDir
    Path directory;

    record Outcome(int status, String log, String errors) {}

    /** Plays the framework and a router that starts, or is refused if there is an argument. */
    static final class Container {
        public static void main(String[] args) {
            Thread starter = Thread.currentThread();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> awaitEnd(starter)));
            List<RouterConfig> published = new ArrayList<>();
            BundleContext context = Fake.of(BundleContext.class, (self, method, arguments) -> {
                if (method.getName().equals("getProperty")) {
                    return System.getProperty((String) arguments[0]);
                }
                if (method.getName().equals("getBundles")) {
                    return new Bundle[0];
                }
                if (arguments[1] instanceof RouterConfig config) {
                    published.add(config);
                }
                return null;
            });
            new ConfigPublisher().activate(context, Map.of("files", System.getProperty("files", "")));
            if (!published.isEmpty()) {
                System.out.println("published " + published.getFirst().nis().size() + " NIs");
                CompletableFuture<?> started = args.length == 0
                        ? CompletableFuture.completedFuture(null)
                        : CompletableFuture.failedFuture(new ConfigException(new Origin("f", 3), "nid", args[0]));
                new StartupWatch(
                                context,
                                Fake.of(
                                        Administration.class,
                                        (self, method, arguments) ->
                                                method.getName().equals("nis")
                                                        ? CompletableFuture.completedFuture(List.of())
                                                        : started),
                                new LustreFormat(List.of("f"), InstalledLnds::outsideAContainer))
                        .deactivate();
            }
        }

        private static void awaitEnd(Thread thread) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Test
    void aGoodFileIsPublishedAndReadinessIsLoggedOnce() throws Exception {
        Outcome outcome = java(EXIT, "-Dlnet.config=" + file(Samples.text("router")), Container.class.getName());

        assertThat(outcome.status()).isZero();
        assertThat(outcome.log()).contains("published 3 NIs").containsOnlyOnce("ready");
    }

    @Test
    void filesAreNamedByPropertiesOrByConfigurationAdmin() throws Exception {
        Path first = file(Samples.text("router"));
        Path second = Files.writeString(directory.resolve("lnet.modprobe"), "options lnet networks=tcp5(eth5)");

        assertThat(java("-Dlnet.config=" + first, "-Dlnet.config.2=" + second, Container.class.getName())
                        .log())
                .contains("published 4 NIs");
        assertThat(java("-Dfiles=" + first + ", " + second, Container.class.getName())
                        .log())
                .contains("published 4 NIs");
    }

    @Test
    void theCheckerIsSilentAboutAGoodFile() throws Exception {
        Path file = file("options lnet networks=tcp(eth0) auto_down=1");

        assertThat(java(ConfigCheck.class.getName(), file.toString())).isEqualTo(new Outcome(0, "", ""));
    }

    @Test
    void withoutAFileNothingHappens() throws Exception {
        assertThat(java(EXIT, Container.class.getName())).isEqualTo(new Outcome(0, "", ""));
    }

    @Test
    void aBadFileEndsTheProcessWithJustTheMessage() throws Exception {
        Path file = file("nett:");
        Outcome outcome = java(EXIT, "-Dlnet.config=" + file, Container.class.getName());

        assertThat(outcome.status()).isOne();
        assertThat(outcome.errors()).isEqualTo(file + ":1: nett: unknown key; did you mean 'net'?\n");
        assertThat(java(ConfigCheck.class.getName(), file.toString())).isEqualTo(new Outcome(1, "", outcome.errors()));
    }

    @Test
    void aRefusedNiEndsTheProcessOnlyIfAsked() throws Exception {
        String config = "-Dlnet.config=" + file(Samples.text("router"));
        Outcome ended = java(EXIT, config, Container.class.getName(), "port in use");
        Outcome logged = java(config, Container.class.getName(), "port in use");

        assertThat(ended).isEqualTo(new Outcome(1, logged.log(), "f:3: nid: port in use\n"));
        assertThat(logged.status()).isZero();
        assertThat(logged.log()).contains("f:3: nid: port in use").doesNotContain("ready");
    }

    private Path file(String text) throws IOException {
        return Files.writeString(directory.resolve("lnet.conf"), text);
    }

    private Outcome java(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dorg.slf4j.simpleLogger.logFile=System.out",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        Process process = builder.start();
        String log = new String(process.getInputStream().readAllBytes(), UTF_8);
        String errors = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new Outcome(process.waitFor(), log, errors);
    }
}
