package io.lnet.network.rails;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** {@link Nodes} in a namespace. */
final class NodeProcess implements AutoCloseable {
    private final Process process;

    NodeProcess(Namespace host, boolean mayChangeRouting, String... configurations) throws IOException {
        process = java(host, mayChangeRouting, Nodes.class, configurations).start();
        Thread.ofPlatform().daemon().start(() -> process.errorReader().lines().forEach(System.err::println));
        ask("routed");
    }

    static ProcessBuilder java(Namespace host, boolean mayChangeRouting, Class<?> main, String... arguments) {
        List<String> words = new ArrayList<>(List.of("sh", "-c", "ulimit -n 512 && exec \"$0\" \"$@\""));
        if (!mayChangeRouting) {
            words.addAll(List.of("setpriv", "--bounding-set=-net_admin"));
        }
        words.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-XX:TieredStopAtLevel=1",
                // Otherwise the JVM opens and closes files of its control group as it runs.
                "-XX:-UseContainerSupport",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        words.addAll(List.of(arguments));
        return host.command(words);
    }

    /** The answer, with each run of white space as one space. */
    String ask(String line) throws IOException {
        process.outputWriter().append(line).append('\n').flush();
        String answer = process.inputReader().readLine();
        assertThat(answer).as("the answer to '%s'", line).isNotNull();
        return answer;
    }

    long pid() {
        return process.pid();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
