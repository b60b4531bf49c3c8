package io.lnet.network.rails;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.config.LustreFormat;
import io.lnet.internal.admin.RouteStatus;
import io.lnet.internal.config.ConfigSource;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.lnd.o2ib.O2ibLnd;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.lnetctl.client.ProcessConsole;
import io.lnet.lnetctl.client.Reply;
import io.lnet.lnetctl.command.Lnetctl;
import io.lnet.lnetctl.command.Services;
import io.lnet.policy.healthcredits.HealthCreditsPolicy;
import io.lnet.router.Router;
import io.lnet.router.platform.NativePlatform;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.TrafficServer;
import io.lnet.testkit.traffic.Workload;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Runs a node for each configuration among its arguments, and answers each line of standard input with one line. */
final class Nodes {
    private static final int IN_FLIGHT = 6;

    private final List<Router> routers = new ArrayList<>();
    private final List<TrafficServer> servers = new ArrayList<>();
    private final List<Lnetctl> tools = new ArrayList<>();
    private final List<FileInputStream> taken = new ArrayList<>();

    private Nodes() {}

    public static void main(String[] configurations) {
        Nodes nodes = new Nodes();
        List.of(configurations).forEach(nodes::start);
        for (String line = IO.readln(); line != null; line = IO.readln()) {
            IO.println(nodes.answer(List.of(line.split(" ", -1))).replaceAll("\\s+", " "));
        }
        Runtime.getRuntime().halt(0);
    }

    private void start(String configuration) {
        NativePlatform platform = NativePlatform.start("node" + routers.size(), 1);
        LustreFormat format = new LustreFormat();
        Router router = new Router(
                platform,
                format.parse(List.of(new ConfigSource("test", configuration))).config());
        O2ibLnd o2ib = new O2ibLnd();
        o2ib.bind(new IwarpProvider());
        router.bind(o2ib);
        router.bind(new TcpLnd());
        router.bind(new HealthCreditsPolicy());
        router.administration().started().join();
        routers.add(router);
        servers.add(TrafficServer.start(router.endpoint()));
        tools.add(new Lnetctl(Services.of(router.administration(), router.management(), format, platform.routing())));
    }

    /** Any other line is a command of lnetctl for the first node. */
    private String answer(List<String> words) {
        return switch (words.getFirst()) {
            case "routed" ->
                Boolean.toString(routers.stream()
                        .flatMap(router -> router.administration().routes().join().stream())
                        .allMatch(RouteStatus::up));
            case "put" -> put(Workload.of(Operation.PUT, Header.MTU), words);
            case "stream" -> put(Workload.of(Operation.UNACKNOWLEDGED_PUT, Integer.parseInt(words.get(3))), words);
            case "load" -> load(words);
            case "faults" ->
                servers.getLast().report().errors().counts().keySet().toString();
            case "arrived" -> Long.toString(servers.getLast().report().messages());
            case "starve" -> takeEveryDescriptor();
            default -> {
                Reply reply = tools.getFirst().run(words, new ProcessConsole(words, false));
                yield reply.out() + reply.err();
            }
        };
    }

    /** The words are the command, the server and the count. */
    private String put(Workload kind, List<String> words) {
        Workload puts = kind.withCount(Integer.parseInt(words.get(2))).withConcurrency(IN_FLIGHT);
        TrafficClient.start(routers.getFirst().endpoint(), System::nanoTime, Nid.parse(words.get(1)), puts);
        return "started";
    }

    /** The words are the command, the server, the size and how many are in flight. It never ends. */
    private String load(List<String> words) {
        Workload puts = Workload.of(Operation.PUT, Integer.parseInt(words.get(2)))
                .withConcurrency(Integer.parseInt(words.get(3)))
                .unchecked();
        TrafficClient.start(routers.getFirst().endpoint(), System::nanoTime, Nid.parse(words.get(1)), puts);
        return "started";
    }

    private String takeEveryDescriptor() {
        // The JVM's own threads may give one back, so this goes on after a failure.
        for (int failures = 0; failures < 100; ) {
            try {
                taken.add(new FileInputStream("/dev/null"));
            } catch (IOException noneLeft) {
                failures++;
            }
        }
        return "starved";
    }
}
