package io.lnet.bench;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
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

    /** The sockets that the calling thread opens from now on are inside. */
    @SuppressWarnings("restricted")
    void enterWithThisThread() {
        Linker linker = Linker.nativeLinker();
        SymbolLookup libc = linker.defaultLookup();
        MethodHandle open =
                linker.downcallHandle(libc.findOrThrow("open"), FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));
        MethodHandle setns =
                linker.downcallHandle(libc.findOrThrow("setns"), FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));
        MethodHandle close = linker.downcallHandle(libc.findOrThrow("close"), FunctionDescriptor.ofVoid(JAVA_INT));
        int result;
        try (Arena arena = Arena.ofConfined()) {
            int descriptor = (int) open.invokeExact(arena.allocateFrom("/proc/" + pid() + "/ns/net"), 0);
            result = (int) setns.invokeExact(descriptor, 0);
            close.invokeExact(descriptor);
        } catch (Throwable e) {
            throw new Failure("cannot call setns", e);
        }
        if (result != 0) {
            throw new Failure("cannot enter the network of process " + pid());
        }
    }

    /** Whether this user may make one, and that command then works in it. */
    static boolean canRun(String command) throws IOException {
        return new ProcessBuilder("sh", "-c", "unshare --net " + command + " >/dev/null 2>&1")
                        .start()
                        .onExit()
                        .join()
                        .exitValue()
                == 0;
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
