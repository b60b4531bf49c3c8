package io.lnet.metrics;

import static io.lnet.metrics.Site.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.config.Origin;
import io.lnet.internal.config.BufferCounts;
import io.lnet.internal.config.PeerConfig;
import io.lnet.internal.endpoint.Target;
import io.lnet.testkit.traffic.Rpcs;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MetricsTest {
    @Test
    void forwardedMessagesShowUnderTheExportersNames() throws IOException {
        try (Site site = new Site(config -> config)) {
            String before = site.scrape();
            site.ping(3);
            String after = site.scrape();

            assertThat(value(after, "lustre_route_count_total")).isEqualTo(6);
            assertThat(value(after, "lnet_forwarding_seconds_count")).isEqualTo(6);
            String sent = "lustre_send_count_total{nid=\"10.2.0.1@tcp2\"}";
            assertThat(value(after, sent) - value(before, sent)).isEqualTo(3);
            assertThat(value(after, "lustre_health_value{nid=\"10.2.0.1@tcp2\"}"))
                    .isEqualTo(1000);
            assertThat(value(after, "lnet_route_up{gateway=\"10.1.0.99@tcp1\",net=\"tcp9\"}"))
                    .isZero();
            assertThat(value(after, "lnet_routing_state{state=\"on\"}")).isOne();
            assertThat(value(after, "lnet_loops_responding")).isOne();
        }
    }

    @Test
    void timeSpentWaitingForACreditOrABufferIsMeasured() throws IOException {
        NiConfig oneCredit = Site.ni("10.2.0.1@tcp2").withTunables(new NiTunables(180, 1, 0, 256));
        try (Site site = new Site(
                config -> config.withNis(Site.ni("10.1.0.1@tcp1"), oneCredit).withBuffers(new BufferCounts(8, 8, 8)))) {
            site.ping(1);
            String idle = site.scrape();
            site.network.resetConnections("10.2.0.2");
            site.network.advance(Duration.ofSeconds(2));
            site.network.delay("10.2.0.2", Duration.ofMillis(100));
            site.ping(12);
            String busy = site.scrape();

            for (String sum : List.of(
                    "lnet_credit_wait_seconds_sum", "lnet_buffer_wait_seconds_sum", "lnet_forwarding_seconds_sum")) {
                assertThat(value(idle, sum)).as(sum).isZero();
                assertThat(value(busy, sum)).as(sum).isBetween(0.1, 20.0);
            }
        }
    }

    @Test
    void tenThousandSickPeersAddOnlyTheWorstTwenty() throws IOException {
        PeerConfig[] peers = IntStream.range(0, 10_000)
                .mapToObj(i -> Nid.parse("10.2." + (1 + i / 250) + "." + (1 + i % 250) + "@tcp2"))
                .map(nid -> new PeerConfig(nid, true, List.of(), Origin.PROGRAM))
                .toArray(PeerConfig[]::new);
        try (Site site = new Site(config -> config.withPeers(peers))) {
            site.network.await(site.router.management().setPeerHealth(nid -> true, 500));
            site.network.await(site.router.management().setPeerHealth(peers[7777].primary()::equals, 3));
            String text = site.scrape();

            assertThat(value(text, "lnet_peer_nis{state=\"degraded\"}")).isGreaterThanOrEqualTo(10_000);
            assertThat(value(text, "lnet_sick_peer_health{nid=\"" + peers[7777].primary() + "\"}"))
                    .isEqualTo(3);
            assertThat(text.lines().filter(line -> line.startsWith("lnet_sick_peer")))
                    .hasSize(20);
            assertThat(text.lines().filter(line -> !line.startsWith("#"))).hasSizeLessThan(250);
        }
    }

    @Test
    void onlyTheHeaviestJobsAreServedAndOnlyOnRequest() throws IOException {
        try (Site site = new Site(config -> config)) {
            for (int i = 1; i <= 30; i++) {
                Rpcs.put(
                        site.client.endpoint(),
                        new Target(Site.SERVER, 6, 0, 0),
                        Rpcs.request(Rpcs.WRITE, "a\"}\n" + i, 4321, i));
            }
            site.network.advance(Duration.ofSeconds(1));

            String usual = site.scrape();
            assertThat(value(usual, "lnet_traffic_bytes_total{by=\"op\",direction=\"in\",key=\"ost_write\"}"))
                    .isEqualTo(465);
            assertThat(usual).doesNotContain("by=\"job\"", "by=\"user\"");

            site.showsJobs = true;
            String personal = site.scrape();
            assertThat(value(personal, "lnet_traffic_count_total{by=\"user\",key=\"4321\"}"))
                    .isEqualTo(30);
            assertThat(value(personal, "lnet_traffic_bytes_total{by=\"job\",direction=\"in\",key=\"a\\\"}\\n30\"}"))
                    .isEqualTo(30);
            assertThat(personal.lines().filter(line -> line.startsWith("lnet_traffic_count_total{by=\"job")))
                    .hasSize(20);
        }
    }

    @Test
    void anInterfacesNameStaysText() throws IOException {
        NiConfig odd =
                new NiConfig(NetId.parse("tcp3"), "a\"}\\\n", null, NiTunables.DEFAULT, List.of(), Origin.PROGRAM);
        try (Site site = new Site(config -> config.withNis(Site.ni("10.1.0.1@tcp1"), odd))) {
            assertThat(value(site.scrape(), "lnet_ni_up{nid=\"tcp3(a\\\"}\\\\\\n)\"}"))
                    .isZero();
        }
    }

    /** Nothing runs the simulated loops during the request. */
    @Test
    void theEndpointReportsLoopsThatHang() throws IOException {
        try (Site site = new Site(config -> config);
                MetricsServer server =
                        new MetricsServer(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), site.sources());
                InputStream body = URI.create("http://localhost:" + server.port() + "/metrics")
                        .toURL()
                        .openStream()) {
            assertThat(value(new String(body.readAllBytes(), StandardCharsets.UTF_8), "lnet_loops_responding"))
                    .isZero();
        }
    }

    @Test
    void aRequestThatIsNeverFinishedIsClosedAtItsDeadline() throws Exception {
        BlockingQueue<Runnable> deadlines = new LinkedBlockingQueue<>();
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (Site site = new Site(config -> config);
                MetricsServer server =
                        new MetricsServer(new InetSocketAddress(loopback, 0), site.sources(), deadlines::add);
                Socket client = new Socket(loopback, server.port())) {
            // The server's own start ran on those threads too.
            deadlines.clear();
            client.setSoTimeout(60_000);
            client.getOutputStream().write('G');

            deadlines.take().run();

            assertThat(endOf(client)).isEqualTo(-1);
        }
    }

    @Test
    void aRequestBeyondTheLimitGetsNoThread() {
        Semaphore finish = new Semaphore(0);
        try (RequestThreads threads = new RequestThreads(deadline -> {})) {
            for (int i = 0; i < 32; i++) {
                threads.execute(finish::acquireUninterruptibly);
            }

            Throwable refusal = catchThrowable(() -> threads.execute(() -> {}));
            finish.release(32);

            assertThat(refusal).isInstanceOf(RejectedExecutionException.class);
        }
    }

    /** A close over unread bytes comes as a reset. */
    private static int endOf(Socket client) throws IOException {
        try {
            return client.getInputStream().read();
        } catch (SocketException reset) {
            return -1;
        }
    }

    @Test
    void aPortAloneIsOnLoopback() throws IOException {
        assertThat(MetricsServer.address("9100").getAddress().isLoopbackAddress())
                .isTrue();
        assertThat(MetricsServer.address("0.0.0.0:9100").getAddress().isAnyLocalAddress())
                .isTrue();
        assertThatThrownBy(() -> MetricsServer.address("70000")).hasMessageContaining("from 1 to 65535");
    }

    @Test
    void theVersionIsALabel() throws IOException {
        try (Site site = new Site(config -> config)) {
            assertThat(value(site.scrape(), "lnet_version_info{version=\"1.2.3\"}"))
                    .isOne();
        }
    }
}
