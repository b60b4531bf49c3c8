package io.lnet.bench;

import io.lnet.api.Nid;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** An {@link EnduringNode} in a namespace of its own, through all of its lives. */
final class RemoteNode {
    private static final List<String> JVM_OPTIONS = List.of(
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "-XX:MaxDirectMemorySize=16t",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Dorg.slf4j.simpleLogger.showDateTime=true",
            "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
            "-Xmx256m");

    private final Testbed testbed;
    private final Nid nid;
    private final Namespace host;
    private final ProcessBuilder command;
    private final Path logs;
    private Tally earlierLives = Tally.NONE;
    private int lives;
    private Child child;

    RemoteNode(Testbed testbed, Switchboard switchboard, Path logs, Nid nid, Nid gateway, Nid partner)
            throws IOException {
        this.testbed = testbed;
        this.logs = logs;
        this.nid = nid;
        host = switchboard.addHost(List.of(nid), true);
        command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.command().addAll(0, host.enter());
        command.command().addAll(JVM_OPTIONS);
        command.command()
                .addAll(List.of(
                        "-Djava.io.tmpdir=" + testbed.newDirectory("node-"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        EnduringNode.class.getName(),
                        nid.toString(),
                        gateway.toString(),
                        partner.toString()));
        child = launch();
    }

    Nid nid() {
        return nid;
    }

    Tally tally() {
        return earlierLives.plus(Tally.lastIn(child.output()));
    }

    /** Sends SIGKILL, SIGSTOP or SIGCONT, named without the prefix. */
    void signal(String name) throws IOException {
        host.run("kill -" + name + " " + child.pid());
    }

    /** Starts it again after it was killed. */
    void revive() throws IOException {
        child.close();
        earlierLives = tally();
        child = launch();
        awaitStart();
    }

    /** A JVM's start must not count as the router's time to recover. */
    void awaitStart() {
        child.awaitReady(() -> child.output().contains(Tally.PREFIX));
    }

    void stop() {
        child.close();
    }

    private Child launch() throws IOException {
        Path output = logs.resolve(nid + "." + ++lives + ".log");
        return testbed.start(() -> new Child("the node " + nid, command, output));
    }
}
