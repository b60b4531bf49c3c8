package io.lnet.bench;

import io.lnet.api.Nid;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * What one run owns: a directory, a loopback subnet, and everything that it started. All of it goes when the run ends,
 * also on SIGINT and SIGTERM.
 */
final class Testbed implements AutoCloseable {
    private final Path directory;
    private final String subnet;
    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private int hosts;
    private boolean closed;

    /** Something to start. */
    @FunctionalInterface
    interface Starter<T> {
        T start() throws IOException;
    }

    /** The work of a main class. */
    @FunctionalInterface
    interface Program {
        void run(Testbed testbed) throws IOException;
    }

    Testbed() throws IOException {
        directory = Files.createTempDirectory("lnet-");
        // A subnet of its own lets several runs share a host.
        ThreadLocalRandom random = ThreadLocalRandom.current();
        subnet = "127." + random.nextInt(100, 200) + "." + random.nextInt(256) + ".";
    }

    /** Runs the program, stops what it started, and returns the exit status. */
    static int run(String name, Program program) {
        AtomicBoolean signalled = new AtomicBoolean();
        try (Testbed testbed = new Testbed()) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                signalled.set(true);
                testbed.close();
            }));
            program.run(testbed);
            return 0;
        } catch (IOException | RuntimeException e) {
            if (!signalled.get()) {
                System.err.println(name + ": " + (e instanceof Failure ? e.getMessage() : e));
            }
            return 1;
        }
    }

    synchronized <T extends AutoCloseable> T start(Starter<T> starter) throws IOException {
        if (closed) {
            throw new Failure("the run has ended");
        }
        T resource = starter.start();
        started.push(resource);
        return resource;
    }

    Path newDirectory(String prefix) throws IOException {
        return Files.createTempDirectory(directory, prefix);
    }

    /** A NID on that net, with an address that nothing else in this run has. */
    Nid newNid(String net) {
        return Nid.parse(subnet + ++hosts + "@" + net);
    }

    /** Two different high ports that are free on this run's addresses. */
    Ports freePorts() throws IOException {
        InetSocketAddress any = new InetSocketAddress(Inet4Address.ofLiteral(subnet + 1), 0);
        try (Socket first = new Socket();
                Socket second = new Socket()) {
            first.bind(any);
            second.bind(any);
            return new Ports(first.getLocalPort(), second.getLocalPort());
        }
    }

    record Ports(int first, int second) {}

    /** Stops everything, the latest first, even if some of it fails to stop cleanly. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        started.addLast(this::deleteDirectory);
        Exception first = null;
        for (AutoCloseable resource : started) {
            try {
                resource.close();
            } catch (Exception e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw new Failure("cannot stop cleanly", first);
        }
    }

    private void deleteDirectory() throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.toList().reversed()) {
                Files.delete(file);
            }
        }
    }
}
