package io.lnet.network.rails;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A network namespace with no name. It lasts as long as a process that waits for this one to end. */
final class Namespace implements AutoCloseable {
    private static final String PATH = "PATH=$PATH:/usr/sbin:/sbin\n";
    private static final String HOLD = PATH + "ip link set lo up && echo ready && exec cat";

    private final Process holder;

    private Namespace(ProcessBuilder command) throws IOException {
        holder = command.redirectErrorStream(true).start();
        // Until then, entering it would enter the host's own network.
        assertThat(holder.inputReader().readLine()).isEqualTo("ready");
    }

    /** In a user namespace of its own, so it needs no root. The test is skipped where it cannot be made. */
    static Namespace first() throws IOException, InterruptedException {
        String unshare = "unshare --user --map-root-user --net";
        String trial = PATH + "hash nsenter setpriv && " + unshare
                + " sh -ec 'ip link add name one type veth peer name two; ip link add name three type bridge'";
        Process probe =
                new ProcessBuilder("sh", "-c", trial).redirectErrorStream(true).start();
        String refusal = new String(probe.getInputStream().readAllBytes(), UTF_8);
        assumeTrue(probe.waitFor() == 0, "cannot make a network namespace with veth and a bridge: " + refusal);
        return new Namespace(new ProcessBuilder("sh", "-c", "exec " + unshare + " sh -c \"$0\"", HOLD));
    }

    /** One more, with which this one may share a veth. */
    Namespace another() throws IOException {
        return new Namespace(command(List.of("unshare", "--net", "sh", "-c", HOLD)));
    }

    long pid() {
        return holder.pid();
    }

    ProcessBuilder command(List<String> words) {
        List<String> all = new ArrayList<>(
                List.of("nsenter", "--target", Long.toString(pid()), "--user", "--net", "--preserve-credentials"));
        all.addAll(words);
        return new ProcessBuilder(all);
    }

    /** Runs a shell script inside, and returns its output. */
    String run(String script) throws IOException, InterruptedException {
        Process shell = command(List.of("sh", "-ec", PATH + script))
                .redirectErrorStream(true)
                .start();
        String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
        assertThat(shell.waitFor()).as("%s: %s", script, output).isZero();
        return output;
    }

    long receivedBytes(String device) throws IOException {
        return counter(device, 1);
    }

    long sentBytes(String device) throws IOException {
        return counter(device, 9);
    }

    private long counter(String device, int column) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + pid() + "/net/dev")).stream()
                .map(line -> line.strip().split("[: ]+", -1))
                .filter(fields -> fields[0].equals(device))
                .mapToLong(fields -> Long.parseLong(fields[column]))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void close() {
        holder.destroyForcibly().onExit().join();
    }
}
