package io.lnet.bench;

import io.lnet.api.Nid;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The baseline: HAProxy in TCP mode, between two nodes of one net. */
final class HaProxy {
    private static final List<String> USUAL_DIRECTORIES = List.of("/usr/sbin", "/usr/local/sbin");
    private static final String LISTENING = "0A";

    /** How it moves bytes. */
    enum Mode {
        COPY_16K("16 KiB buffers", "tune.bufsize 16384", ""),
        COPY_256K("256 KiB buffers", "tune.bufsize 262144", ""),
        SPLICE("splice", "tune.pipesize 1048576", "option splice-request\n    option splice-response");

        private final String label;
        private final String global;
        private final String defaults;

        Mode(String label, String global, String defaults) {
            this.label = label;
            this.global = global;
            this.defaults = defaults;
        }
    }

    /** How it waits for work. */
    enum Threads {
        ONE("1 thread", "nbthread 1"),
        TWO("2 threads", "nbthread 2"),
        /** It keeps a processor busy even when there is no traffic. */
        POLLING("polling", "nbthread 1\n    busy-polling");

        private final String label;
        private final String global;

        Threads(String label, String global) {
            this.label = label;
            this.global = global;
        }
    }

    private record Pair(Nid client, Nid server) {}

    private final Path program;

    private HaProxy(Path program) {
        this.program = program;
    }

    static Optional<HaProxy> find() {
        String searchPath = Objects.requireNonNullElse(System.getenv("PATH"), "");
        return Stream.concat(Stream.of(searchPath.split(":")), USUAL_DIRECTORIES.stream())
                .filter(directory -> !directory.isEmpty())
                .map(directory -> Path.of(directory, "haproxy"))
                .filter(Files::isExecutable)
                .findFirst()
                .map(HaProxy::new);
    }

    String version(Testbed testbed) throws IOException {
        String banner = launch(testbed, List.of(), testbed.newDirectory("haproxy-"), "-v")
                .finish();
        return banner.lines().findFirst().orElse("").replaceFirst(".*version (\\S+).*", "$1");
    }

    /**
     * A node dials its peer's address at its own accept port. The two get different ports, so each reaches HAProxy, which
     * listens there and passes the connection on to the peer's real port.
     */
    List<Contender> start(Testbed testbed, Tuning tuning, Mode mode, Threads threads, int pairCount)
            throws IOException {
        List<Pair> pairs = Stream.generate(() -> new Pair(testbed.newNid("tcp"), testbed.newNid("tcp")))
                .limit(pairCount)
                .toList();
        Testbed.Ports ports = testbed.freePorts();
        String listeners = pairs.stream()
                .map(pair -> relay(pair.client(), pair.server(), ports.first(), ports.second())
                        + relay(pair.server(), pair.client(), ports.second(), ports.first()))
                .collect(Collectors.joining());
        Child child = serve(testbed, List.of(), mode, threads, listeners);
        List<Contender> contenders = new ArrayList<>();
        for (Pair pair : pairs) {
            child.awaitReady(() -> isListening(child, pair.server().ipAddress(), ports.first())
                    && isListening(child, pair.client().ipAddress(), ports.second()));
            contenders.add(new Contender(
                    name(mode, threads),
                    Contender.Kind.HAPROXY,
                    Node.start(testbed, tuning.withAcceptPort(ports.first()), pair.client()),
                    Node.start(testbed, tuning.withAcceptPort(ports.second()), pair.server()),
                    child));
        }
        return contenders;
    }

    /** Passes the connections to each of the fronts on to the server in the same place. */
    Child start(
            Testbed testbed,
            List<String> prefix,
            Mode mode,
            Threads threads,
            List<InetSocketAddress> fronts,
            List<InetSocketAddress> servers)
            throws IOException {
        String listeners = IntStream.range(0, fronts.size())
                .mapToObj(i -> "listen to%d\n    bind %s\n    server node %s\n"
                        .formatted(i, text(fronts.get(i)), text(servers.get(i))))
                .collect(Collectors.joining());
        Child child = serve(testbed, prefix, mode, threads, listeners);
        child.awaitReady(
                () -> fronts.stream().allMatch(front -> isListening(child, front.getAddress(), front.getPort())));
        return child;
    }

    private static String text(InetSocketAddress address) {
        return address.getAddress().getHostAddress() + ":" + address.getPort();
    }

    static String name(Mode mode, Threads threads) {
        return "HAProxy, " + mode.label + ", " + threads.label;
    }

    private Child serve(Testbed testbed, List<String> prefix, Mode mode, Threads threads, String listeners)
            throws IOException {
        String text = """
                global
                    maxconn 512
                    %s
                    %s
                defaults
                    mode tcp
                    timeout connect 10s
                    timeout client 1h
                    timeout server 1h
                    %s
                """.formatted(threads.global, mode.global, mode.defaults);
        Path directory = testbed.newDirectory("haproxy-");
        Path config = Files.writeString(directory.resolve("haproxy.cfg"), text + listeners);
        return launch(testbed, prefix, directory, "-db", "-f", config.toString());
    }

    private Child launch(Testbed testbed, List<String> prefix, Path directory, String... arguments) throws IOException {
        ProcessBuilder command = new ProcessBuilder(program.toString());
        command.command().addAll(0, prefix);
        command.command().addAll(List.of(arguments));
        return testbed.start(() -> new Child("haproxy", command, directory.resolve("haproxy.out")));
    }

    private static String relay(Nid from, Nid to, int dialledPort, int realPort) {
        String target = to.ipAddress().getHostAddress();
        return """
                listen %s
                    bind %s:%d
                    server node %s:%d source %s
                """.formatted(
                target, target, dialledPort, target, realPort, from.ipAddress().getHostAddress());
    }

    /** It asks the kernel, since a trial connection would reach the node as a broken handshake. */
    private static boolean isListening(Child child, InetAddress address, int port) {
        String entry = " %08X:%04X 00000000:0000 %s "
                .formatted(
                        ByteBuffer.wrap(address.getAddress())
                                .order(ByteOrder.nativeOrder())
                                .getInt(),
                        port,
                        LISTENING);
        try (Stream<String> sockets = Files.lines(Path.of("/proc/" + child.pid() + "/net/tcp"))) {
            return sockets.anyMatch(line -> line.contains(entry));
        } catch (IOException e) {
            throw new Failure("cannot list the sockets", e);
        }
    }
}
