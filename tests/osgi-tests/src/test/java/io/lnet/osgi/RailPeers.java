package io.lnet.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.endpoint.Endpoint;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.router.Router;
import io.lnet.router.platform.NativePlatform;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.TrafficServer;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.io.OutputStream;

/** A client and a server that send checked PUTs through a router with two rails, until standard input ends. */
final class RailPeers {
    static final String CLIENT = "127.20.3.2@tcp";
    static final String FRONT = "127.20.3.1@tcp";
    static final String FIRST_RAIL = "127.20.4.1@tcp1";
    static final String SECOND_RAIL = "127.20.4.2@tcp1";
    static final String SERVER = "127.20.4.3@tcp1";
    static final int IN_FLIGHT = 4;

    private RailPeers() {}

    /** Takes the tcp port. It exits with 0 only if every PUT arrived once and intact. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        int port = Integer.parseInt(arguments[0]);
        TrafficServer server = TrafficServer.start(node(SERVER, "tcp", FIRST_RAIL, port));
        TrafficClient client = TrafficClient.start(
                node(CLIENT, "tcp1", FRONT, port),
                System::nanoTime,
                Nid.parse(SERVER),
                Workload.of(Operation.PUT, 4096).withConcurrency(IN_FLIGHT).withMaxErrors(1));
        System.in.transferTo(OutputStream.nullOutputStream());
        ClientReport sent = client.stop().join();
        assertThat(sent.errors().first()).isEmpty();
        assertThat(server.report().errors().first()).isEmpty();
        assertThat(server.report().messages()).isPositive().isEqualTo(sent.messages());
    }

    private static Endpoint node(String nid, String remoteNet, String gateway, int port) throws InterruptedException {
        Router node = new Router(
                NativePlatform.start(nid, 1),
                RouterConfig.of(NiConfig.of(Nid.parse(nid)))
                        .withRoutes(RouteConfig.of(NetId.parse(remoteNet), Nid.parse(gateway)))
                        .with(GlobalKey.ACCEPT_PORT, port)
                        .with(GlobalKey.TRUST_HIGH_PORTS, 1));
        node.bind(new TcpLnd());
        node.administration().started().join();
        while (!node.administration().routes().join().getFirst().up()) {
            Thread.sleep(10);
        }
        return node.endpoint();
    }
}
