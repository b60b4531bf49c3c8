package io.lnet.lnetctl.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.capture.CaptureService;
import io.lnet.config.LustreFormat;
import io.lnet.events.EventRecorder;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.Management;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.observe.Captures;
import io.lnet.internal.observe.EventHistory;
import io.lnet.internal.observe.TrafficAccounts;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.lnetctl.client.Reply;
import io.lnet.lnetctl.doctor.HostLimits;
import io.lnet.router.Router;
import io.lnet.testkit.sim.Settling;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.TrafficServer;
import io.lnet.testkit.traffic.Workload;
import io.lnet.traffic.TrafficAccounting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Two clients, a router with all its observers, and a server, in the simulation. Time passes in a command's pauses. */
abstract class ObservedSite {
    static final Nid SERVER = Nid.parse("127.2.0.9@tcp2");
    static final String ONE = "127.1.0.2@tcp1";
    static final String TWO = "127.1.0.3@tcp1";
    static final int MIB = 1 << 20;

    final SimulatedNetwork network = new SimulatedNetwork(988);
    final ScriptedConsole console = new ScriptedConsole();
    final SimulatedPlatform platform = network.addHost(2);
    final SimulatedPlatform serverHost = network.addHost(1);
    private final List<Router> nodes = new ArrayList<>();
    final Router router = start(
            platform,
            RouterConfig.of(ni("127.1.0.1@tcp1"), ni("127.2.0.1@tcp2")).withRouting(true));
    final Router one = client(ONE);
    final Router two = client(TWO);
    final Router server =
            start(serverHost, RouterConfig.of(NiConfig.of(SERVER)).withRoutes(route("tcp1", "127.2.0.1@tcp2")));
    final TrafficServer served = TrafficServer.start(server.endpoint());
    final CaptureService captures = new CaptureService(platform);
    private final TrafficAccounting accounting = new TrafficAccounting(platform);
    private final EventRecorder events =
            new EventRecorder(platform, router.administration(), router.management(), router.lnds());
    private final Captures settlingCaptures =
            (filter, withData) -> Settling.of(network, Captures.Capture.class, captures.start(filter, withData));

    /** It stands for the host's /proc, and shows no limit unless a test writes one. */
    @TempDir
    Path proc;

    private Lnetctl lnetctl() {
        return new Lnetctl(Services.of(
                Settling.of(network, Administration.class, router.administration()),
                Settling.of(network, Management.class, router.management()),
                Settling.of(network, TrafficAccounts.class, accounting),
                Settling.of(network, EventHistory.class, events),
                settlingCaptures,
                new HostLimits(proc),
                new LustreFormat()));
    }

    static NiConfig ni(String nid) {
        return NiConfig.of(Nid.parse(nid));
    }

    static RouteConfig route(String net, String gateway) {
        return RouteConfig.of(NetId.parse(net), Nid.parse(gateway));
    }

    Router client(String nid) {
        return start(network.addHost(1), RouterConfig.of(ni(nid)).withRoutes(route("tcp2", "127.1.0.1@tcp1")));
    }

    Router start(SimulatedPlatform host, RouterConfig config) {
        nodes.add(new Router(host, config.with(GlobalKey.DISCOVERY, 0)));
        nodes.getLast().bind(new TcpLnd());
        return nodes.getLast();
    }

    @BeforeEach
    void observe() {
        router.bind(accounting);
        router.bind(captures);
        network.advance(Duration.ofSeconds(3));
        inEachPause(() -> {});
    }

    void inEachPause(Runnable work) {
        console.onPause = time -> {
            work.run();
            network.advance(time);
            return true;
        };
    }

    @AfterEach
    void stop() {
        serverHost.freeze(false);
        events.close();
        nodes.forEach(node -> network.await(node.close()));
        network.close();
    }

    TrafficClient send(Router from, Workload workload) {
        return TrafficClient.start(from.endpoint(), network::nowNs, SERVER, workload.unchecked());
    }

    long dropped(DropReason reason) {
        return network.await(router.administration().statistics()).drops().getOrDefault(reason, 0L);
    }

    Reply run(String command) {
        return lnetctl().run(List.of(command.split(" ")), console);
    }

    String ok(String command) {
        Reply reply = run(command);
        assertThat(reply.status()).as(reply.out() + reply.err()).isZero();
        return reply.out();
    }
}
