package io.lnet.network.site;

import static io.lnet.network.site.Site.node;
import static io.lnet.network.site.Site.route;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lnet.api.ErrnoException;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.HostInterfaces;
import io.lnet.api.io.Listener;
import io.lnet.api.io.Pipe;
import io.lnet.api.io.Sockets;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.message.Header;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.host.RouterPlatform;
import io.lnet.router.Router;
import io.lnet.router.platform.NativePlatform;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.TrafficServer;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardProtocolFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Real IPv6 sockets. Loopback has only ::1, so each NI's address stands for a port of it that the kernel picks. */
@Timeout(120)
class Ipv6SocketsTest {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("::1");
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(LOOPBACK, 0);

    private final Map<InetAddress, InetSocketAddress> listeners = new ConcurrentHashMap<>();
    private final List<NativePlatform> platforms = new ArrayList<>();
    private final List<Router> nodes = new ArrayList<>();

    @BeforeEach
    void requireIpv6() throws IOException {
        assumeTrue(NetworkInterface.getByInetAddress(LOOPBACK) != null, "this host has no IPv6 loopback address");
    }

    @AfterEach
    void stop() {
        nodes.forEach(node -> node.close().join());
        platforms.forEach(NativePlatform::close);
    }

    @Test
    void checkedTrafficCrossesAGateway() {
        start(node("fd00:1::2@tcp1", "fd00:2::2@tcp2").withRouting(true));
        Router server = start(node("fd00:2::3@tcp2").withRoutes(route("tcp1", "fd00:2::2@tcp2")));
        Router client = start(node("fd00:1::1@tcp1").withRoutes(route("tcp2", "fd00:1::2@tcp1")));
        TrafficServer checker = TrafficServer.start(server.endpoint());
        Workload mixed = Workload.of(Operation.MIXED, 0, 1, 4096, 4097, Header.MTU)
                .withCount(50)
                .withConcurrency(8);

        ClientReport report = TrafficClient.start(
                        client.endpoint(), System::nanoTime, Nid.parse("fd00:2::3@tcp2"), mixed)
                .result()
                .join();

        assertThat(report.errors().first()).isEmpty();
        assertThat(report.messages()).isEqualTo(50);
        assertThat(checker.report().errors().first()).isEmpty();
        assertThat(listeners.values())
                .hasSize(4)
                .allMatch(bound -> bound.getAddress().equals(LOOPBACK));
    }

    private Router start(RouterConfig config) {
        NativePlatform real = NativePlatform.start("node" + nodes.size(), 1);
        platforms.add(real);
        OnLoopback mapped = new OnLoopback(real);
        RouterPlatform platform = (RouterPlatform) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {RouterPlatform.class},
                (proxy, method, arguments) ->
                        method.getReturnType().isInstance(mapped) ? mapped : method.invoke(real, arguments));
        Router router = Site.assemble(platform, config.with(GlobalKey.TRUST_HIGH_PORTS, 1));
        nodes.add(router);
        router.administration().started().join();
        return router;
    }

    private final class OnLoopback implements Sockets, HostInterfaces {
        private final RouterPlatform real;

        OnLoopback(RouterPlatform real) {
            this.real = real;
        }

        @Override
        public Listener listen(EventLoop loop, InetSocketAddress address, int backlog, Consumer<StreamSocket> acceptor)
                throws ErrnoException {
            Listener listener = real.sockets().listen(loop, ANY_PORT, backlog, acceptor);
            listeners.put(address.getAddress(), listener.address());
            return (Listener) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {Listener.class},
                    (proxy, method, arguments) ->
                            method.getName().equals("address") ? address : method.invoke(listener, arguments));
        }

        @Override
        public StreamSocket connect(InetSocketAddress local, InetSocketAddress remote) throws ErrnoException {
            return real.sockets().connect(ANY_PORT, listeners.get(remote.getAddress()));
        }

        @Override
        public Pipe openPipe() throws ErrnoException {
            return real.sockets().openPipe();
        }

        @Override
        public Optional<HostInterface> byName(String name, StandardProtocolFamily family) {
            return real.interfaces().byName(name, family);
        }

        @Override
        public Optional<HostInterface> byAddress(InetAddress address) {
            return Optional.of(new HostInterface("lo", address, true, 0, -1));
        }
    }
}
