package io.lnet.network.site;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.message.Header;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.host.RouterMemory;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.router.Router;
import io.lnet.testkit.faults.FaultyProvider;
import io.lnet.testkit.sim.RecycledMemory;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import io.lnet.verbs.PortCounters;
import io.lnet.verbs.VerbsProvider;
import java.net.Inet4Address;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Routers and any number of end nodes that can die. Nets stand in a row, numbered from 1. */
final class Cluster implements AutoCloseable {
    /** An end node. */
    record Member(Nid nid, SimulatedPlatform host, SendQueue queue) {}

    /** A router, and its host. */
    record Gateway(Router router, SimulatedPlatform host) {}

    /** As a net type: o2ib on devices that, like RDMA adapters, show nothing between a post and its completion. */
    static final String ADAPTER = "adapter";

    /** So that a thousand nodes and a full pool cost little. */
    private static final RecycledMemory MEMORY = new RecycledMemory();

    final SimulatedNetwork network = new SimulatedNetwork(988, MEMORY);

    /** Of adapters, by their addresses. */
    final Map<String, PortCounters> portCounters = new HashMap<>();

    private final RouterMemory payloads = new RouterMemory(Runnable::run, MEMORY);
    private final Buffer payload = new Buffer(payloads.allocate(Header.MTU), 0, Header.MTU);
    private final List<String> types;
    private final int loops;
    private final Map<Integer, Integer> lastHost = new HashMap<>();

    Cluster(int routerLoops, String... netTypes) {
        loops = routerLoops;
        types = List.of(netTypes);
        network.shortTransfers(false);
        network.socketBufferBytes(4096);
    }

    String net(int number) {
        return types.get(number - 1).replace(ADAPTER, "o2ib") + number;
    }

    /** The router that leads on to the next net is host 1, and the one that leads back is host 2. */
    Nid nid(int net, int host) {
        return Nid.parse("127.%d.%d.%d@%s".formatted(net, host / 250, host % 250, net(net)));
    }

    Nid newNid(int net) {
        int host = lastHost.merge(net, 11, (last, first) -> last + (last % 250 == 249 ? 2 : 1));
        return nid(net, host);
    }

    /** Joins that net and the next. */
    RouterConfig routerConfig(int net) {
        return Site.node(nid(net, 1).toString(), nid(net + 1, 2).toString())
                .withRouting(true)
                .withRoutes(routes(net, net + 1));
    }

    Gateway startRouter(RouterConfig config) {
        return startRouter(config, network.addHost(loops));
    }

    Gateway startRouter(RouterConfig config, SimulatedPlatform host) {
        config.nis().forEach(ni -> network.delay(address(ni.nid()), Duration.ofNanos(1000)));
        return new Gateway(start(host, config), host);
    }

    Member join(int net) {
        Nid nid = newNid(net);
        SimulatedPlatform host = network.addHost(1);
        Router node = start(
                host, Site.node(nid.toString()).withRoutes(routes(net, net)).with(GlobalKey.DISCOVERY, 0));
        return new Member(nid, host, new SendQueue(node, payload));
    }

    /** They are connected to their gateways when it returns. */
    List<Member> join(int net, int count) {
        List<Member> members = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            members.add(join(net));
        }
        network.advance(Duration.ofSeconds(2));
        return members;
    }

    void cutPower(Member member) {
        network.blackHole(address(member.nid));
        member.host.crash(false);
    }

    Map<DropReason, Long> drops(Gateway gateway) {
        return network.await(gateway.router.administration().statistics()).drops();
    }

    static String address(Nid nid) {
        return nid.ipAddress().getHostAddress();
    }

    private PortCounters portCounters(Inet4Address address) {
        return portCounters.getOrDefault(address.getHostAddress(), new PortCounters(0, 0));
    }

    private RouteConfig[] routes(int firstNet, int lastNet) {
        List<RouteConfig> routes = new ArrayList<>();
        for (int far = 1; far <= types.size(); far++) {
            if (far < firstNet || far > lastNet) {
                Nid gateway = far < firstNet ? nid(firstNet, 2) : nid(lastNet, 1);
                routes.add(Site.route(net(far), gateway.toString()));
            }
        }
        return routes.toArray(RouteConfig[]::new);
    }

    private Router start(SimulatedPlatform host, RouterConfig config) {
        VerbsProvider provider = types.contains(ADAPTER)
                ? new FaultyProvider(new IwarpProvider())
                        .poseAsInfiniBand()
                        .poseAsAdapter()
                        .letAcceptorsSendFirst()
                        .countPorts(this::portCounters)
                : new IwarpProvider();
        Router node = Site.assemble(host, config, provider);
        network.await(node.administration().started());
        return node;
    }

    @Override
    public void close() {
        network.close();
        payloads.freeAll();
    }
}
