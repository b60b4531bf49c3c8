package io.lnet.osgi;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.lnd.example.ExampleLnd;
import java.nio.charset.StandardCharsets;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;

/** Two nodes on the example LND. They send each other checked traffic through the router until standard input ends. */
final class ExamplePeers {

    private ExamplePeers() {}

    public static void main(String[] arguments) throws InterruptedException {
        try (Peers.Node one = node("127.20.3.2@gip", 0);
                Peers.Node other = node("127.20.4.2@gip1", 1)) {
            Peers.await(() -> one.reachesRouter() && other.reachesRouter());
            CompletableFuture<?> ended =
                    CompletableFuture.supplyAsync(() -> new Scanner(System.in, StandardCharsets.UTF_8).hasNext());
            while (!ended.isDone()) {
                one.sendTo(other);
                other.sendTo(one);
            }
        }
    }

    private static Peers.Node node(String nid, int side) {
        RouterConfig config = RouterConfig.of(NiConfig.of(Nid.parse(nid)))
                .withRoutes(RouteConfig.of(
                        Nid.parse(Topology.EXAMPLE_GATEWAYS.get(1 - side)).net(),
                        Nid.parse(Topology.EXAMPLE_GATEWAYS.get(side))))
                .with(GlobalKey.CHECK_ROUTERS_BEFORE_USE, 1);
        return new Peers.Node(Nid.parse(nid), config, new ExampleLnd());
    }
}
