package io.lnet.network.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.config.NiConfig;
import io.lnet.api.message.Header;
import io.lnet.internal.config.RouterConfig;
import io.lnet.router.Router;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficServer;
import io.lnet.testkit.traffic.Workload;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Large payloads that cross the router in pipes, and those that must leave them. */
class SplicingTest {
    private static final int MESSAGES = 4;

    private final Site site = new Site(2);
    private Router router;

    @AfterEach
    void close() {
        site.close();
    }

    @Test
    void noPipeIsUsedToOrFromO2ib() {
        site.network.socketBufferBytes(2048);
        cross(Site.ni("127.0.1.10@tcp"), Site.ni("127.0.2.10@o2ib"), Header.MTU);

        assertThat(counted("payloads_spliced")).containsExactly(0L, 0L);
        assertThat(counted("pipe_overflows")).containsExactly(0L, 0L);
    }

    @Test
    void largePayloadsAreSplicedBothWays() {
        site.network.shortTransfers(false);
        cross(Site.ni("127.0.1.10@tcp"), Site.ni("127.0.2.10@tcp1"), Header.MTU);

        assertThat(counted("payloads_spliced")).containsExactly((long) MESSAGES, (long) MESSAGES);
    }

    @Test
    void smallerOnesAreCopied() {
        cross(Site.ni("127.0.1.10@tcp"), Site.ni("127.0.2.10@tcp1"), 128 * 1024 - 1);

        assertThat(counted("payloads_spliced")).containsExactly(0L, 0L);
    }

    @Test
    void oneNiWithSplicingOffKeepsBothDirectionsOutOfPipes() {
        site.network.shortTransfers(false);
        cross(Site.ni("127.0.1.10@tcp").withLndTunable("splice", "0"), Site.ni("127.0.2.10@tcp1"), Header.MTU);

        assertThat(counted("payloads_spliced")).containsExactly(0L, 0L);
    }

    @Test
    void aPayloadInMorePiecesThanAPipeHoldsGoesOnInItsBuffer() {
        site.network.socketBufferBytes(2048);
        cross(Site.ni("127.0.1.10@tcp"), Site.ni("127.0.2.10@tcp1"), Header.MTU);

        assertThat(counted("payloads_spliced")).containsExactly(0L, 0L);
        assertThat(counted("pipe_overflows").getFirst()).isEqualTo(MESSAGES);
    }

    private void cross(NiConfig near, NiConfig far, int bytes) {
        router = site.start(RouterConfig.of(near, far).withRouting(true));
        String serverNid = "127.0.2.30@" + far.net();
        Router client = site.start(Site.node("127.0.1.20@" + near.net())
                .withRoutes(Site.route(far.net().toString(), "127.0.1.10@" + near.net())));
        Router server = site.start(
                Site.node(serverNid).withRoutes(Site.route(near.net().toString(), "127.0.2.10@" + far.net())));
        try (TrafficServer checker = TrafficServer.start(server.endpoint())) {
            for (Operation operation : List.of(Operation.PUT, Operation.GET)) {
                ClientReport report = site.runTraffic(
                        client,
                        serverNid,
                        Workload.of(operation, bytes).withCount(MESSAGES).withConcurrency(2));
                assertThat(report.errors().first()).isEmpty();
                assertThat(report.messages()).isEqualTo(MESSAGES);
            }
            assertThat(checker.report().errors().first()).isEmpty();
        }
    }

    private List<Long> counted(String counter) {
        return site.network.await(router.administration().nis()).stream()
                .map(ni -> ni.lndCounters().getOrDefault(counter, 0L))
                .toList();
    }
}
