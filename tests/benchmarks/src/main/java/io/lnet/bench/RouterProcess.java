package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.internal.config.RouteConfig;
import io.lnet.lnetctl.client.Client;
import io.lnet.lnetctl.client.ProcessConsole;
import io.lnet.lnetctl.client.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The distribution that {@code -Dlnet.dist} names, running in its own process with an NI on each given net. */
final class RouterProcess {
    private static final String READY = "LNet router ready";
    private static final String FEATURES = "org.apache.karaf.features.cfg";

    private final Testbed testbed;
    private final Tuning tuning;
    private final List<Nid> nids;
    private final Path home;
    private final Path directory;
    private final Child child;

    RouterProcess(Testbed testbed, Tuning tuning, String... nets) throws IOException {
        this(testbed, tuning, Stream.of(nets).map(testbed::newNid).toList(), Map.of());
        child.awaitReady(() -> child.output().contains(READY));
    }

    /** The prefix is a command that runs the launcher in its own place, such as {@code nsenter}. */
    RouterProcess(Testbed testbed, Tuning tuning, List<Nid> nids, String configuration, List<String> prefix)
            throws IOException {
        this(testbed, tuning, nids, configuration, prefix, Map.of());
        child.awaitReady(() -> child.output().contains(READY));
    }

    private RouterProcess(Testbed testbed, Tuning tuning, List<Nid> nids, Map<String, String> etc) throws IOException {
        this(testbed, tuning, nids, tuning.configuration(nids, ""), List.of(), etc);
    }

    /** It does not wait for the start. The files, by their names, replace those of the distribution's etc/. */
    private RouterProcess(
            Testbed testbed,
            Tuning tuning,
            List<Nid> nids,
            String configuration,
            List<String> prefix,
            Map<String, String> etc)
            throws IOException {
        this.testbed = testbed;
        this.tuning = tuning;
        this.nids = nids;
        home = findHome();
        directory = testbed.newDirectory("router-");
        Path config = Files.writeString(directory.resolve("lnet.conf"), configuration + "routing:\n    - enable: 1\n");
        for (Map.Entry<String, String> file : etc.entrySet()) {
            Files.writeString(
                    Files.createDirectories(instance().resolve("etc")).resolve(file.getKey()), file.getValue());
        }
        child = launch(prefix, "lnet-router", "--config", config.toString());
    }

    /** The same launcher, JVM options and Karaf, with the router's feature left out. */
    static Child bareKaraf(Testbed testbed, Tuning tuning) throws IOException {
        RouterProcess bare =
                new RouterProcess(testbed, tuning, List.of(testbed.newNid("tcp")), bootingInstead(List.of()));
        Path state = bare.instance().resolve("karaf/data/cache");
        bare.child.awaitReady(() -> Files.exists(state));
        return bare.child;
    }

    /** One with only these of the router's features. */
    static RouterProcess withFeatures(Testbed testbed, Tuning tuning, List<String> features, String... nets)
            throws IOException {
        RouterProcess router = new RouterProcess(
                testbed, tuning, Stream.of(nets).map(testbed::newNid).toList(), bootingInstead(features));
        router.child.awaitReady(() -> router.child.output().contains(READY));
        return router;
    }

    private static Map<String, String> bootingInstead(List<String> features) throws IOException {
        String shipped = Files.readString(findHome().resolve("etc").resolve(FEATURES));
        String lines = features.stream().map(name -> "    " + name + ", \\\n").collect(Collectors.joining());
        String changed = shipped.replaceFirst("(?m)^ +lnet/[^,\\s]+, \\\\\n", Matcher.quoteReplacement(lines));
        if (changed.equals(shipped)) {
            throw new Failure(FEATURES + " does not list the feature lnet as expected");
        }
        return Map.of(FEATURES, changed);
    }

    List<Nid> nids() {
        return nids;
    }

    Path instance() {
        return directory.resolve("data");
    }

    Child child() {
        return child;
    }

    /** An end node on one of the router's nets, with a route to each of the others. */
    Node addNode(String net) throws IOException {
        return addNode(net, tuning);
    }

    Node addNode(String net, Tuning nodeTuning) throws IOException {
        Nid nid = testbed.newNid(net);
        Nid gateway = nidOn(net);
        RouteConfig[] routes = nids.stream()
                .filter(other -> !other.equals(gateway))
                .map(Nid::net)
                .distinct()
                .map(other -> RouteConfig.of(other, gateway))
                .toArray(RouteConfig[]::new);
        return Node.start(testbed, nodeTuning, nid, routes);
    }

    /** The output of {@code lnetctl stats show}. */
    RouterCounters counters() throws IOException {
        return RouterCounters.parse(lnetctl("stats", "show"));
    }

    Drops drops() {
        return Drops.parse(call("stats", "show"));
    }

    /** The buffers of all pools that messages hold or wait for. */
    long buffersInUse() {
        String pools = call("routing", "show");
        return RouterCounters.sum(pools, "nbuffers") - RouterCounters.sum(pools, "credits");
    }

    Nid nidOn(String net) {
        return nids.stream()
                .filter(own -> own.net().toString().equals(net))
                .findFirst()
                .orElseThrow();
    }

    String lnetctl(String... arguments) throws IOException {
        return launch(List.of(), "lnetctl", arguments).finish();
    }

    /** Sends the command as lnetctl does, but from this process, which spares the processors a JVM's start. */
    String call(String... arguments) {
        List<String> command = List.of(arguments);
        String what = "lnetctl " + String.join(" ", command);
        try (ProcessConsole console = new ProcessConsole(command, false)) {
            Reply reply = Client.call(instance().toString(), command, console, Duration.ofMinutes(1));
            if (reply.status() != 0) {
                throw new Failure(what + " failed:\n" + reply.err());
            }
            return reply.out();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure(what + " was interrupted", e);
        }
    }

    /** Puts a file in the instance's deploy folder. */
    void deploy(String name, String text) throws IOException {
        Files.writeString(instance().resolve("deploy").resolve(name), text);
    }

    private Child launch(List<String> prefix, String program, String... arguments) throws IOException {
        ProcessBuilder command =
                new ProcessBuilder(home.resolve("bin").resolve(program).toString());
        command.command().addAll(0, prefix);
        command.command().addAll(List.of(arguments));
        command.environment().put("LNET_DATA", instance().toString());
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        return testbed.start(() -> new Child(program, command, directory.resolve(program + ".out")));
    }

    private static Path findHome() {
        String home = System.getProperty("lnet.dist", "");
        if (home.isEmpty() || !Files.isExecutable(Path.of(home, "bin", "lnet-router"))) {
            throw new Failure("-Dlnet.dist='" + home + "' is not an unpacked distribution; ./run sets it");
        }
        return Path.of(home);
    }
}
