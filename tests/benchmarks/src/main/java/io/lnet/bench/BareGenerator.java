package io.lnet.bench;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.router.platform.NativePlatform;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;

/** Makes bare clients and servers. They share one thread, unless the host has processors to spare beside the relay's. */
final class BareGenerator implements AutoCloseable {
    private final NativePlatform platform;
    private final List<BareLoop> loops;

    BareGenerator(Wiring wiring) {
        platform = NativePlatform.start("generator", Runtime.getRuntime().availableProcessors() < 4 ? 1 : 2);
        CompletableFuture<Failure> failure = new CompletableFuture<>();
        loops = platform.loops().stream()
                .map(loop -> new BareLoop(loop, platform.sockets(), failure))
                .toList();
        loops.forEach(loop -> loop.call("entering the generator's network", Executors.callable(wiring::enterEnds)));
    }

    /** Flows from each of those clients to each of those servers, through the router. */
    List<BareRun.Flow> through(RouterProcess router, Tuning tuning, List<Nid> clients, List<Nid> servers) {
        servers.forEach(server -> join(new BareNode(loops.getLast(), server), router, tuning));
        List<BareRun.Flow> flows = new ArrayList<>();
        for (Nid nid : clients) {
            BareNode client = new BareNode(loops.getFirst(), nid);
            BareLink link = join(client, router, tuning);
            servers.forEach(server -> flows.add(new BareRun.Flow(client, link, server)));
        }
        return flows;
    }

    private static BareLink join(BareNode node, RouterProcess router, Tuning tuning) {
        Nid gateway = router.nidOn(node.nid.net().toString());
        return gateway.net().type() == NetType.O2IB
                ? BareIwarpLink.dial(node, gateway, tuning)
                : BareTcpLink.dial(
                        node,
                        gateway,
                        new InetSocketAddress(gateway.ipAddress(), tuning.acceptPort()),
                        tuning.connsPerPeer());
    }

    /** Starts a server that takes connections, and returns its address. */
    InetSocketAddress listen(Nid nid) {
        BareLoop loop = loops.getLast();
        InetSocketAddress anyPort = new InetSocketAddress(nid.ipAddress(), 0);
        return loop.call(
                        "listening",
                        () -> loop.sockets.listen(
                                loop.events, anyPort, 16, BareTcpLink.acceptor(new BareNode(loop, nid))))
                .address();
    }

    /** Flows from each of those clients to each server, which is reached at the address in the same place. */
    List<BareRun.Flow> dial(List<Nid> clients, List<Nid> servers, List<InetSocketAddress> addresses) {
        List<BareRun.Flow> flows = new ArrayList<>();
        for (Nid nid : clients) {
            BareNode client = new BareNode(loops.getFirst(), nid);
            for (int i = 0; i < servers.size(); i++) {
                flows.add(new BareRun.Flow(
                        client, BareTcpLink.dial(client, servers.get(i), addresses.get(i), 1), servers.get(i)));
            }
        }
        return flows;
    }

    @Override
    public void close() {
        platform.close();
    }
}
