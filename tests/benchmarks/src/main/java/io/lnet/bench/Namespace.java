package io.lnet.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A network namespace with no name. It lasts as long as a process that waits for this one to end. */
final class Namespace {
    private final Testbed testbed;
    private final Path directory;
    private final Child holder;

    Namespace(Testbed testbed) throws IOException {
        this.testbed = testbed;
        directory = testbed.newDirectory("namespace-");
        ProcessBuilder command = new ProcessBuilder("unshare", "--net", "sh", "-c", "echo unshared && exec cat");
        holder = testbed.start(() -> new Child("unshare", command, directory.resolve("holder.out")));
        // Until then, entering it would enter the host's own network.
        holder.awaitReady(() -> holder.output().contains("unshared"));
        run("ip link set lo up");
    }

    /** What {@code ip link set netns} takes. */
    long pid() {
        return holder.pid();
    }

    /** The words that make the command after them run inside. */
    List<String> enter() {
        return List.of("nsenter", "--target", Long.toString(pid()), "--net");
    }

    /** Runs a shell script inside, and returns its output. */
    String run(String script) throws IOException {
        ProcessBuilder command = new ProcessBuilder("sh", "-ec", script);
        command.command().addAll(0, enter());
        Path output = Files.createTempFile(directory, "script", ".out");
        return testbed.start(() -> new Child(script.lines().findFirst().orElse(""), command, output))
                .finish();
    }
}
