package io.lnet.network.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.config.BufferCounts;
import io.lnet.network.site.Cluster.Gateway;
import io.lnet.network.site.Cluster.Member;
import io.lnet.testkit.support.CapturedLog;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "{0}, {1} loops")
@CsvSource({"tcp, 1", "tcp, 8", "o2ib, 1", "o2ib, 8"})
class RoutersInSeriesTest {
    private static final int BYTES = 10_000;
    private static final int EACH = 40;

    @Parameter(0)
    String net;

    @Parameter(1)
    int loops;

    private Cluster cluster;
    private List<Gateway> routers;
    private List<Member> left;
    private List<Member> right;

    private void start(int tiers, int largeBuffers) {
        cluster = new Cluster(loops, Collections.nCopies(tiers + 1, net).toArray(String[]::new));
        routers = IntStream.rangeClosed(1, tiers)
                .mapToObj(tier -> cluster.startRouter(
                        cluster.routerConfig(tier).withBuffers(new BufferCounts(2048, 16_384, largeBuffers))))
                .toList();
        left = cluster.join(1, 12);
        right = cluster.join(tiers + 1, 12);
        cluster.network.advance(Duration.ofSeconds(10));
    }

    @AfterEach
    void close() {
        cluster.close();
    }

    private void sendBothWays() {
        for (int i = 0; i < left.size(); i++) {
            left.get(i).queue().send(right.get(i).nid(), EACH, BYTES);
            right.get(i).queue().send(left.get(i).nid(), EACH, BYTES);
        }
    }

    private void blink(Duration time) {
        String address = Cluster.address(cluster.nid(2, 1));
        cluster.network.blackHole(address);
        sendBothWays();
        cluster.network.advance(time);
        cluster.network.restore(address);
    }

    @ParameterizedTest(name = "{0} tiers with {1} buffers")
    @CsvSource({"2, 1", "2, 2", "2, 3", "2, 64", "4, 1", "4, 3", "4, 16"})
    void trafficBothWaysGoesOnAndLosesNothingAfterTheLinkBlinks(int tiers, int buffers) {
        start(tiers, buffers);
        blink(Duration.ofMillis(300));

        cluster.network.advance(Duration.ofMillis(300));

        assertThat(left).allMatch(node -> node.queue().received() == EACH);
        assertThat(right).allMatch(node -> node.queue().received() == EACH);
    }

    @Test
    void aLongOutageHoldsUpNobodyElseAndTheLinkServesAgainAfterIt() {
        start(2, 64);
        Member between = cluster.join(2, 1).getFirst();
        Member local = cluster.join(1, 1).getFirst();
        String address = Cluster.address(cluster.nid(2, 1));
        cluster.network.blackHole(address);
        sendBothWays();

        new Bystanders(cluster.network)
                .puts(left.getFirst().queue(), between.nid())
                .puts(local.queue(), between.nid())
                .assertUnharmedFor(Duration.ofSeconds(5));
        cluster.network.restore(address);
        cluster.network.advance(Duration.ofSeconds(2));

        new Bystanders(cluster.network)
                .puts(left.getFirst().queue(), right.getFirst().nid())
                .assertUnharmedFor(Duration.ofSeconds(1));
    }

    @ParameterizedTest(name = "{0} dead")
    @ValueSource(ints = {1, 40, 1000})
    void nodesThatDieBehindTheSecondRouterCostTheFirstNothing(int dead) {
        start(2, 1024);
        List<Member> victims = cluster.join(3, dead);
        victims.forEach(cluster::cutPower);
        for (int i = 0; i < Math.max(dead, 40); i++) {
            left.get(1 + i % 11).queue().send(victims.get(i % dead).nid(), 32, BYTES);
        }

        new Bystanders(cluster.network)
                .puts(left.getFirst().queue(), right.getFirst().nid())
                .assertUnharmedFor(Duration.ofSeconds(5));

        assertThat(cluster.drops(routers.getFirst())).isEmpty();
    }

    @Test
    void routersThatNameEachOtherAsGatewayDropTheMessageAndWarnOnce() {
        cluster = new Cluster(loops, net, net, net);
        String lost = net + "9";
        Gateway first = cluster.startRouter(cluster.routerConfig(1)
                .withRoutes(Site.route(lost, cluster.nid(2, 1).toString())));
        Gateway second = cluster.startRouter(cluster.routerConfig(2)
                .withRoutes(Site.route(lost, cluster.nid(2, 2).toString())));
        Member client = cluster.join(1, 1).getFirst();
        cluster.network.await(client.queue()
                .node()
                .management()
                .update(config ->
                        config.withRoutes(Site.route(lost, cluster.nid(1, 1).toString()))));

        try (CapturedLog log = CapturedLog.start()) {
            client.queue().send(Nid.parse("127.9.0.9@" + lost), 3, 100);
            cluster.network.advance(Duration.ofSeconds(1));

            assertThat(log.lines())
                    .filteredOn(line -> line.contains("WARN"))
                    .singleElement()
                    .asString()
                    .contains("Routing loop", cluster.nid(2, 2).toString(), lost);
        }
        assertThat(cluster.drops(second))
                .containsOnlyKeys(DropReason.ROUTING_LOOP)
                .containsValue(3L);
        assertThat(cluster.network
                        .await(first.router().administration().statistics())
                        .route()
                        .count())
                .isEqualTo(3);
    }
}
