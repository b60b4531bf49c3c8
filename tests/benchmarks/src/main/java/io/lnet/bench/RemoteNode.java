package io.lnet.bench;

import io.lnet.api.Nid;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An {@link EnduringNode} in a namespace of its own, through all of its lives. */
final class RemoteNode {
    private static final List<String> JVM_OPTIONS = List.of(
            "-XX:MaxDirectMemorySize=16t",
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
        List<String> options = new ArrayList<>(JVM_OPTIONS);
        options.add("-Djava.io.tmpdir=" + testbed.newDirectory("node-"));
        command = new ProcessBuilder(Jdk.java(EnduringNode.class, options));
        command.command().addAll(0, host.enter());
        command.command().addAll(List.of(nid.toString(), gateway.toString(), partner.toString()));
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
