package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.api.config.NiTunables;
import io.lnet.internal.config.RouteConfig;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** A client on tcp, the router with two NIs on tcp1, and a server there behind a {@link Relay}. */
record RailNetwork(RouterProcess router, Node client, Node server, List<Nid> serverNids, Relay relay) {
    /** The cables are at the server's NIs if it has two, and otherwise at the router's. */
    static RailNetwork start(Testbed testbed, int serverNis) throws IOException {
        Testbed.Ports ports = testbed.freePorts();
        Tuning tuning = new Tuning(ports.first(), ports.second(), NiTunables.DEFAULT.peerCredits());
        RouterProcess router = new RouterProcess(testbed, tuning, "tcp", "tcp1", "tcp1");
        Nid front = router.nids().getFirst();
        List<Nid> rails = router.nids().subList(1, 3);
        List<Nid> serverNids =
                Stream.generate(() -> testbed.newNid("tcp1")).limit(serverNis).toList();
        Relay relay = testbed.start(() -> new Relay(ports.first(), ports.second()));
        (serverNis > 1 ? serverNids : rails).forEach(relay::cableAt);
        for (Nid nid : rails) {
            relay.standBeforeRouter(nid);
        }
        for (Nid nid : serverNids) {
            relay.standBeforeServer(nid);
        }
        Node server = Node.startDiscovering(
                testbed,
                tuning.withAcceptPort(ports.second()),
                serverNids,
                RouteConfig.of(front.net(), rails.getFirst()));
        Node client = Node.startDiscovering(
                testbed,
                tuning,
                List.of(testbed.newNid("tcp")),
                RouteConfig.of(server.nid().net(), front));
        return new RailNetwork(router, client, server, serverNids, relay);
    }

    /** The router's two NIs towards the server. */
    List<Nid> rails() {
        return router.nids().subList(1, 3);
    }

    ClientReport send(Workload workload) {
        return client.send(server, workload);
    }
}
