package io.lnet.network.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.Statistics;
import io.lnet.network.site.Cluster.Member;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

@ParameterizedClass(name = "{0}, {1} loops")
@CsvSource({"tcp, 1", "tcp, 4", "o2ib, 1", "o2ib, 4", "adapter, 4"})
class SilentPathTest extends BadPathFixture {
    @Test
    void aSilentPathIsLeftWithinTwoSecondsAndUsedAgainWhenItReturns() {
        int sent = server.queue().received();
        cluster.network.blackHole(Cluster.address(second));
        sent += send(Duration.ofSeconds(2), 256, server);

        assertAllArriveAtOnceByTheFirstRail(Duration.ofSeconds(4), 256);
        assertThat(ni(second).health().value()).isZero();
        assertThat(ni(first).health().value()).isEqualTo(1000);

        cluster.network.restore(Cluster.address(second));
        sent += 800 + send(Duration.ofSeconds(6), 256, server);
        assertThat(server.queue().received()).isEqualTo(sent);
        assertBothRailsCarryHalf();
        assertThat(cluster.drops(gateway)).isEmpty();
    }

    @Test
    void aPathThatStaysSilentHasItsMessagesResentOrCountedAndNoneArrivesTwice() {
        int sent = server.queue().received();
        muteTheSecondRail();
        long bySecond = putsBy(second);

        sent += send(Duration.ofSeconds(9), 8, server);
        cluster.network.advance(Duration.ofSeconds(1));

        Statistics counted = statistics();
        long lost = (long) sent - server.queue().received();
        assertThat(lost).isBetween(0L, 10L);
        assertThat(ni(second).traffic().dropped().put()).isEqualTo(lost + counted.resends());
        if (!net.equals(Cluster.ADAPTER)) {
            assertThat(putsBy(second)).isEqualTo(bySecond);
            assertThat(counted.route().count()).isEqualTo(server.queue().received());
            assertThat(counted.drop().length()).isEqualTo(8 * lost);
            assertThat(counted.drops()).containsKey(DropReason.UNACKNOWLEDGED);
        }
        if (net.equals("tcp")) {
            // The credits of o2ib let no more into a socket than TCP sends at once.
            assertThat(counted.resends()).isPositive();
        }
        cluster.network.restore(Cluster.address(second));
        sent += send(Duration.ofSeconds(10), 8, server);
        assertThat(server.queue().received()).isLessThanOrEqualTo(sent);
        assertBothRailsCarryHalf();
    }

    @Test
    void bulkOnAPathThatStaysSilentTakesTheOtherWithNoFurtherTrafficToShowTheWay() {
        int before = server.queue().received();
        muteTheSecondRail();

        client.queue().send(server.nid(), 8, 100_000);
        cluster.network.advance(Duration.ofSeconds(10));

        assertThat(server.queue().received() - before).isEqualTo(8);
        assertThat(statistics().drop().length()).isZero();
    }

    @Test
    void aServerThatIsAwayOnEveryPathLosesNothingWhenItReturns() {
        int sent = server.queue().received();
        cluster.network.blackHole(Cluster.address(server.nid()));
        sent += send(Duration.ofSeconds(1), 256, server);
        cluster.network.advance(Duration.ofSeconds(30));

        cluster.network.restore(Cluster.address(server.nid()));
        cluster.network.advance(Duration.ofSeconds(5));

        assertThat(server.queue().received()).isEqualTo(sent);
    }

    private void muteTheSecondRail() {
        if (net.equals(Cluster.ADAPTER)) {
            // Less than a frame, so that the stand-in completes nothing that an adapter would not.
            cluster.network.socketBufferBytes(100);
        }
        cluster.network.blackHole(Cluster.address(second));
    }

    private Statistics statistics() {
        return cluster.network.await(gateway.router().administration().statistics());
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

        assertThat(ni(second).health().value()).isEqualTo(1000);
    }
}
