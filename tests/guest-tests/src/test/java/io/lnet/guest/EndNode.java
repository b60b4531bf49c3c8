package io.lnet.guest;

import io.lnet.config.LustreFormat;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.RouteStatus;
import io.lnet.internal.config.ConfigSource;
import io.lnet.lnd.o2ib.O2ibLnd;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.router.Router;
import io.lnet.router.platform.NativePlatform;
import io.lnet.testkit.traffic.TrafficServer;
import io.lnet.verbs.VerbsProvider;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A node in this JVM that serves test traffic. */
public final class EndNode implements AutoCloseable {
    public final Router router;
    public final TrafficServer server;
    private final NativePlatform platform;

    /** With one NI and one route. */
    public EndNode(String net, String address, String remoteNet, String gateway, VerbsProvider provider) {
        this(net, provider, """
                net:
                  - net type: %1$s
                    local NI(s):
                      - nid: %2$s@%1$s
                route:
                  - net: %3$s
                    gateway: %4$s
                global:
                  alive_router_check_interval: 2
                """.formatted(net, address, remoteNet, gateway));
    }

    public EndNode(String name, VerbsProvider provider, String configuration) {
        platform = NativePlatform.start(name + "-node", 1);
        router = new Router(
                platform,
                new LustreFormat()
                        .parse(List.of(new ConfigSource(name, configuration)))
                        .config());
        O2ibLnd o2ib = new O2ibLnd();
        o2ib.bind(provider);
        router.bind(o2ib);
        router.bind(new TcpLnd());
        server = TrafficServer.start(router.endpoint());
    }

    public NiStatus ni() {
        return router.administration().nis().join().getFirst();
    }

    public RouteStatus route() {
        return router.administration().routes().join().getFirst();
    }

    @Override
    public void close() {
        server.close();
        router.close().orTimeout(60, TimeUnit.SECONDS).join();
        platform.close();
    }
}
