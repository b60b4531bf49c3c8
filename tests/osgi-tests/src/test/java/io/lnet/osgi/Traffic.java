package io.lnet.osgi;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Runs {@link Peers} in a JVM of its own, so that they share nothing but sockets with the router. */
final class Traffic {
    /** Names the test class path inside a container, whose own is another. */
    static final String CLASS_PATH_PROPERTY = "lnet.test.classPath";

    private Traffic() {}

    /** Fails unless every PUT and GET, in both directions, arrives intact. */
    static void sendThroughRouter(Topology topology) throws IOException, InterruptedException {
        Command.run(java(
                        "io.lnet.osgi.Peers",
                        Integer.toString(topology.tcpPort()),
                        Integer.toString(topology.rdmaPort())))
                .output();
    }

    /** A JVM for a main class of these tests. */
    static ProcessBuilder java(String... classAndArguments) {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty(CLASS_PATH_PROPERTY, System.getProperty("java.class.path")));
        builder.command().addAll(List.of(classAndArguments));
        return builder;
    }
}
