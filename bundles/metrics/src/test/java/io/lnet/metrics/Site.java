package io.lnet.metrics;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.router.Router;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import io.lnet.traffic.TrafficAccounting;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A client, a router and a server in the simulation. */
final class Site implements AutoCloseable {
    static final Nid SERVER = Nid.parse("10.2.0.2@tcp2");

    final SimulatedNetwork network = new SimulatedNetwork(988);
    private final List<Router> nodes = new ArrayList<>();
    final Router router;
    final Router client;
    boolean showsJobs;
    private TrafficAccounting traffic;

    Site(UnaryOperator<RouterConfig> change) {
        router = start(change.apply(RouterConfig.of(ni("10.1.0.1@tcp1"), ni("10.2.0.1@tcp2"))
                .withRouting(true)
                .withRoutes(route("tcp9", "10.1.0.99@tcp1"))));
        client = start(RouterConfig.of(ni("10.1.0.2@tcp1")).withRoutes(route("tcp2", "10.1.0.1@tcp1")));
        start(RouterConfig.of(NiConfig.of(SERVER)).withRoutes(route("tcp1", "10.2.0.1@tcp2")));
        network.advance(Duration.ofSeconds(5));
    }

    static NiConfig ni(String nid) {
        return NiConfig.of(Nid.parse(nid));
    }

    private static RouteConfig route(String net, String gateway) {
        return RouteConfig.of(NetId.parse(net), Nid.parse(gateway));
    }

    private Router start(RouterConfig config) {
        SimulatedPlatform host = network.addHost(1);
        config.nis().stream()
                .filter(ni -> ni.nid() != null)
                .forEach(ni -> host.addInterface(
                        ni.net().toString(), ni.nid().ipAddress().getHostAddress()));
        Router node = new Router(host, config.with(GlobalKey.DISCOVERY, 0));
        node.bind(new TcpLnd());
        if (config.routing()) {
            traffic = new TrafficAccounting(host);
            node.bind(traffic);
        }
        nodes.add(node);
        network.runUntilIdle();
        return node;
    }

    void ping(int count) {
        network.await(CompletableFuture.allOf(IntStream.range(0, count)
                .mapToObj(i -> client.administration().ping(SERVER, Duration.ofSeconds(30)))
                .toArray(CompletableFuture<?>[]::new)));
        network.advance(Duration.ofSeconds(1));
    }

    Scrape.Sources sources() {
        return new Scrape.Sources(
                router.administration(),
                router.management(),
                router.lnds(),
                router.timekeeper(),
                () -> TrafficMetrics.groupings(showsJobs).stream()
                        .map(traffic::report)
                        .toList(),
                "1.2.3");
    }

    String scrape() throws IOException {
        Scrape scrape = new Scrape(sources());
        network.await(scrape.answered());
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, scrape.metrics());
        return text.toString(StandardCharsets.UTF_8);
    }

    static double value(String text, String series) {
        return text.lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + series + " in\n" + text));
    }

    @Override
    public void close() {
        nodes.forEach(node -> network.await(node.close()));
        network.close();
    }
}
