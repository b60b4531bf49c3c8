package io.lnet.bench;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.config.LustreFormat;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.RouteStatus;
import io.lnet.internal.config.ConfigSource;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.endpoint.Endpoint;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.lnd.o2ib.O2ibLnd;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.router.Router;
import io.lnet.router.platform.NativePlatform;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Errors;
import io.lnet.testkit.traffic.ServerReport;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.TrafficServer;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** An end node in this process, with one loop and a traffic server. */
final class Node implements AutoCloseable {
    private final Nid nid;
    private final NativePlatform platform;
    private final Router router;
    private final TrafficServer server;

    private Node(Nid nid, RouterConfig config) {
        this.nid = nid;
        platform = NativePlatform.start(nid.toString(), 1);
        router = new Router(platform, config);
        if (nid.net().type() == NetType.O2IB) {
            O2ibLnd lnd = new O2ibLnd();
            lnd.bind(new IwarpProvider());
            router.bind(lnd);
        } else {
            router.bind(new TcpLnd());
        }
        server = TrafficServer.start(router.endpoint());
    }

    /** Returns once its NI and its routes are up. */
    static Node start(Testbed testbed, Tuning tuning, Nid nid, RouteConfig... routes) throws IOException {
        // With no discovery, nothing crosses a relay but the generator's own messages.
        String text = tuning.configuration(List.of(nid), "discovery: 0");
        return start(testbed, nid, text, routes);
    }

    /** Like {@link #start}, for a multi-rail node that discovers its peers. It goes by its first NID. */
    static Node startDiscovering(Testbed testbed, Tuning tuning, List<Nid> nids, RouteConfig... routes)
            throws IOException {
        return start(testbed, nids.getFirst(), tuning.configuration(nids, ""), routes);
    }

    /** The same, with the text of its lnet.conf. */
    static Node start(Testbed testbed, Nid nid, String text, RouteConfig... routes) throws IOException {
        RouterConfig config = new LustreFormat()
                .parse(List.of(new ConfigSource(nid.toString(), text)))
                .config()
                .withRoutes(routes);
        Node node = testbed.start(() -> new Node(nid, config));
        node.awaitUp();
        return node;
    }

    Nid nid() {
        return nid;
    }

    Endpoint endpoint() {
        return router.endpoint();
    }

    CompletableFuture<?> ping(Nid target) {
        return router.administration().ping(target, Waits.LIMIT);
    }

    ServerReport served() {
        return server.report();
    }

    TrafficClient startClient(Nid target, Workload workload) {
        return TrafficClient.start(router.endpoint(), System::nanoTime, target, workload);
    }

    /** Runs the workload against the other node, and fails unless both ends saw the same messages and no error. */
    ClientReport send(Node target, Workload workload) {
        return send(target, workload, client -> {});
    }

    /** The same, and first passes on the client, with which another thread can watch and stop the run. */
    ClientReport send(Node target, Workload workload, Consumer<TrafficClient> started) {
        String what = workload.operation() + " from " + nid + " to " + target.nid;
        ServerReport before = target.server.report();
        TrafficClient client = begin(target, workload);
        started.accept(client);
        ClientReport report =
                Waits.whileAdvancing(client.result(), () -> client.progress().messages(), what);
        requireNone(report.errors(), what);
        // A server hears that its last replies were sent only after the client has them.
        Waits.until(
                () -> {
                    ServerReport served = target.server.report();
                    requireNone(served.errors(), what + ", at the server");
                    return served.messages() - before.messages() >= report.messages();
                },
                "the server's count of " + what);
        long served = target.server.report().messages() - before.messages();
        if (served != report.messages()) {
            throw new Failure(what + ": " + report.messages() + " were sent, but " + served + " were served");
        }
        return report;
    }

    /** Starts a run that lasts until {@link #end}. Several may share a target, whose counts are then not compared. */
    TrafficClient begin(Node target, Workload workload) {
        return startClient(target.nid, workload.withMaxErrors(1));
    }

    /** Fails unless every message succeeded. */
    static ClientReport end(TrafficClient client) {
        ClientReport report = Waits.result(client.stop(), "ending a run");
        requireNone(report.errors(), "a run");
        return report;
    }

    @Override
    public void close() {
        try (platform) {
            server.close();
            Waits.result(router.close(), "closing " + nid);
        }
    }

    private void awaitUp() {
        Administration administration = router.administration();
        String what = "starting " + nid;
        Waits.result(administration.started(), what);
        NiStatus ni = Waits.result(administration.nis(), what).getFirst();
        if (ni.state() != NiStatus.State.UP) {
            throw new Failure(nid + " is not up: " + ni.reason());
        }
        Waits.until(
                () -> Waits.result(administration.routes(), what).stream().allMatch(RouteStatus::up),
                "reaching the router from " + nid);
    }

    private static void requireNone(Errors errors, String what) {
        if (errors.total() > 0) {
            throw new Failure(what + ": " + errors.counts() + "\n  " + String.join("\n  ", errors.first()));
        }
    }
}
