package io.lnet.network.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.admin.NiStatus;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.RouterConfig;
import io.lnet.network.site.Cluster.Gateway;
import io.lnet.network.site.Cluster.Member;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** The router has two rails towards its servers, and the second goes bad but keeps its carrier. */
@ParameterizedClass(name = "{0}, {1} loops")
@CsvSource({"tcp, 1", "tcp, 4", "o2ib, 1", "o2ib, 4"})
class BadPathTest {
    private static final int CLIENTS = 1;
    private static final int SERVERS = 2;
    private static final Duration GAP = Duration.ofMillis(10);

    @Parameter(0)
    String net;

    @Parameter(1)
    int loops;

    private Cluster cluster;
    private Gateway gateway;
    private Member client;
    private Member server;
    private Nid first;
    private Nid second;

    @BeforeEach
    void start() {
        cluster = new Cluster(loops, "tcp", net);
        first = cluster.nid(SERVERS, 2);
        second = cluster.nid(SERVERS, 3);
        RouterConfig config = cluster.routerConfig(CLIENTS).with(GlobalKey.DISCOVERY, 0);
        gateway = cluster.startRouter(
                config.withNis(Stream.concat(config.nis().stream(), Stream.of(Site.ni(second.toString())))
                        .toArray(NiConfig[]::new)));
        client = cluster.join(CLIENTS, 1).getFirst();
        server = cluster.join(SERVERS, 1).getFirst();
        send(Duration.ofSeconds(1), 256, server);
    }

    @AfterEach
    void close() {
        cluster.close();
    }

    /** Returns how many it sent to each. */
    private int send(Duration time, int bytes, Member... targets) {
        int count = (int) time.dividedBy(GAP);
        for (int i = 0; i < count; i++) {
            // Two at a time, so that the turns of the rails do not fall in with those of the targets.
            for (Member target : targets) {
                client.queue().send(target.nid(), 2, bytes);
            }
            cluster.network.advance(GAP);
        }
        return 2 * count;
    }

    private NiStatus ni(Nid nid) {
        return cluster.network.await(gateway.router().administration().nis()).stream()
                .filter(ni -> nid.equals(ni.nid()))
                .findFirst()
                .orElseThrow();
    }

    private long putsBy(Nid rail) {
        return ni(rail).traffic().sent().put();
    }

    private void assertAllArriveAtOnceByTheFirstRail(Duration time, int bytes) {
        int before = server.queue().received();
        long byFirst = putsBy(first);
        int sent = send(time, bytes, server);
        assertThat(putsBy(first) - byFirst).isEqualTo(sent);
        assertThat(server.queue().received() - before).isEqualTo(sent);
    }

    private void assertBothRailsCarryHalf() {
        long before = putsBy(second);
        int sent = send(Duration.ofSeconds(1), 256, server);
        assertThat(putsBy(second) - before).isEqualTo(sent / 2);
        assertThat(ni(second).health().value()).isEqualTo(1000);
    }

    @Test
    void aSilentPathIsLeftWithinTwoSecondsAndUsedAgainWhenItReturns() {
        int sent = server.queue().received();
        cluster.network.blackHole(Cluster.address(second));
        sent += send(Duration.ofSeconds(2), 256, server);

        assertAllArriveAtOnceByTheFirstRail(Duration.ofSeconds(10), 256);
        assertThat(ni(second).health().value()).isZero();
        assertThat(ni(first).health().value()).isEqualTo(1000);

        cluster.network.restore(Cluster.address(second));
        sent += 2000 + send(Duration.ofSeconds(6), 256, server);
        assertThat(server.queue().received()).isEqualTo(sent);
        assertBothRailsCarryHalf();
        assertThat(cluster.drops(gateway)).isEmpty();
    }

    @Test
    void bulkThatWaitsForASilentPathTakesTheOtherAndOnlyWhatHasBegunStays() {
        int before = server.queue().received();
        cluster.network.blackHole(Cluster.address(second));

        int sent = send(Duration.ofSeconds(2), 10_000, server);

        assertThat(server.queue().received() - before).isGreaterThanOrEqualTo(sent - (net.equals("tcp") ? 1 : 8));
        assertAllArriveAtOnceByTheFirstRail(Duration.ofSeconds(1), 10_000);
    }

    @Test
    void aLossyPathIsLeftWithinFiveSecondsAndUsedAgainWhenItIsClean() {
        cluster.network.lose(Cluster.address(second), 15);
        send(Duration.ofSeconds(5), 256, server);

        assertAllArriveAtOnceByTheFirstRail(Duration.ofSeconds(20), 256);
        assertThat(ni(second).health().value()).isEqualTo(500);

        cluster.network.restore(Cluster.address(second));
        send(Duration.ofSeconds(6), 256, server);
        assertBothRailsCarryHalf();
    }

    @Test
    void whenBothRailsAreLossyTrafficGoesOnOverBoth() {
        List.of(first, second).forEach(rail -> cluster.network.lose(Cluster.address(rail), 15));
        int sent = server.queue().received();
        for (int i = 0; i < 100; i++) {
            client.queue().send(server.nid(), 2, 256);
            cluster.network.advance(Duration.ofMillis(100));
        }
        cluster.network.advance(Duration.ofSeconds(2));

        assertThat(server.queue().received()).isEqualTo(sent + 200);
        assertThat(List.of(putsBy(first), putsBy(second))).allMatch(puts -> puts > sent / 2 + 50);
    }

    @Test
    void oneLossyServerDoesNotCondemnARail() {
        Member lossy = cluster.join(SERVERS, 1).getFirst();
        cluster.network.lose(Cluster.address(lossy.nid()), 15);
        for (int i = 0; i < 100; i++) {
            client.queue().send(lossy.nid(), 2, 256);
            send(Duration.ofMillis(100), 256, server);
            assertThat(List.of(ni(first), ni(second)))
                    .allMatch(ni -> ni.health().value() == 1000);
        }
    }

    @Test
    void aRailThatIsSilentForOneServerIsNotTriedWithTheMessagesForAnother() {
        Member other = cluster.join(SERVERS, 1).getFirst();
        int warmedUp = send(Duration.ofSeconds(1), 256, other);
        cluster.network.blackHole(Cluster.address(second));
        send(Duration.ofSeconds(3), 256, server);

        int sent = send(Duration.ofSeconds(5), 256, other);

        assertThat(other.queue().received()).isEqualTo(warmedUp + sent);
    }

    @Test
    void aRailThatWasBadForOneServerOnlyIsClearedByProbesToAnother() {
        cluster.network.separate(Cluster.address(second), Cluster.address(server.nid()));
        send(Duration.ofSeconds(4), 256, server);
        assertThat(ni(second).health().value()).isZero();

        server = cluster.join(SERVERS, 1).getFirst();
        send(Duration.ofSeconds(5), 256, server);

        assertBothRailsCarryHalf();
    }
}
