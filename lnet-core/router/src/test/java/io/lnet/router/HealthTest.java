package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.MessageType;
import io.lnet.internal.config.RouterConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HealthTest extends NetworkFixture {
    private static final String[] NEAR = {"127.0.1.1@tcp", "127.0.1.2@tcp"};
    private static final String[] FAR = {"127.0.1.3@tcp", "127.0.1.4@tcp"};

    private TestNode near;
    private TestNode far;

    private void startBoth(RouterConfig nearConfig) {
        near = start(nearConfig);
        far = start(config(FAR));
        near.put(FAR[0], 1);
        fabric.hops.clear();
        far.received.clear();
    }

    @ParameterizedTest
    @CsvSource({
        "LOCAL_INTERRUPT, 900, 1000, true",
        "LOCAL_DROPPED, 900, 1000, true",
        "LOCAL_ABORTED, 900, 1000, true",
        "LOCAL_NO_ROUTE, 900, 1000, true",
        "LOCAL_TIMEOUT, 900, 1000, true",
        "LOCAL_ERROR, 900, 1000, false",
        "REMOTE_DROPPED, 1000, 900, true",
        "REMOTE_ERROR, 1000, 900, false",
        "REMOTE_TIMEOUT, 1000, 900, false",
        "NETWORK_TIMEOUT, 900, 900, false",
        "NONE, 1000, 1000, false"
    })
    void eachStatusBlamesTheRightEndAndOnlySomeAreResent(HealthStatus status, int local, int remote, boolean resent) {
        startBoth(config(NEAR));
        fabric.outcome = hop -> fabric.hops.size() == 1 ? status : HealthStatus.OK;
        assertThat(near.post(FAR[0])).isEqualTo(resent ? 0 : Errno.EIO);
        MemoryFabric.Hop failed = fabric.hops.getFirst();
        assertThat(near.ni(failed.from().toString()).health().value()).isEqualTo(local);
        assertThat(near.peerNi(failed.to().toString()).health().value()).isEqualTo(remote);
        assertThat(far.received).hasSize(resent ? 1 : 0);
        assertThat(near.statistics().successfulResends()).isEqualTo(resent ? 1 : 0);
        assertThat(near.statistics().failures()).containsEntry(status, 1L);
    }

    @Test
    void aMessageIsResentAtMostRetryCountTimes() {
        startBoth(config(NEAR).with(GlobalKey.RETRY_COUNT, 3));
        fabric.outcome = hop -> HealthStatus.REMOTE_DROPPED;
        assertThat(near.post(FAR[0])).isEqualTo(Errno.EIO);
        assertThat(fabric.requests()).hasSize(4);
        assertThat(near.statistics().failedResends()).isEqualTo(1);
    }

    @Test
    void aSensitivityOfZeroTurnsHealthAndResendsOff() {
        startBoth(config(NEAR).with(GlobalKey.HEALTH_SENSITIVITY, 0));
        fabric.outcome = hop -> HealthStatus.LOCAL_DROPPED;
        assertThat(near.post(FAR[0])).isEqualTo(Errno.EIO);
        assertThat(fabric.requests()).hasSize(1);
        assertThat(near.nis()).allMatch(ni -> ni.health().value() == 1000);
    }

    @Test
    void aMessagePastItsDeadlineIsNotResentAndBlamesNobody() {
        startBoth(config(NEAR).with(GlobalKey.TRANSACTION_TIMEOUT, 10));
        fabric.stall(FAR[0]);
        fabric.stall(FAR[1]);
        CompletableFuture<TestNode.Outcome> put = near.startPut(FAR[0], 1);
        advanceSeconds(12);
        stop(far);
        fabric.unstall();
        assertThat(network.await(put).errno).isEqualTo(Errno.ETIMEDOUT);
        assertThat(fabric.requests()).hasSize(1);
        assertThat(near.peers().getFirst().nis()).allMatch(ni -> ni.health().value() == 1000);
    }

    @Test
    void aRefusingPeerNiLosesHealthItsOtherNiIsUsedAndItWinsTrafficBack() {
        startBoth(config(NEAR));
        Nid sick = Nid.parse(FAR[0]);
        fabric.outcome = hop -> hop.to().equals(sick) ? HealthStatus.REMOTE_DROPPED : HealthStatus.OK;
        for (int i = 0; i < 10; i++) {
            assertThat(near.post(FAR[0])).isZero();
        }
        assertThat(fabric.requests()).filteredOn(hop -> hop.to().equals(sick)).hasSize(1);
        assertThat(near.nis()).allMatch(ni -> ni.health().value() == 1000);

        fabric.outcome = hop -> HealthStatus.OK;
        advanceSeconds(3);
        fabric.hops.clear();
        for (int i = 0; i < 10; i++) {
            near.post(FAR[0]);
        }
        assertThat(fabric.requests()).filteredOn(hop -> hop.to().equals(sick)).hasSize(5);
    }

    @Test
    void afterATimeoutThatBlamesBothEndsRecoveryPingsClearTheInnocentOne() {
        startBoth(config(NEAR));
        Nid dead = Nid.parse(FAR[0]);
        fabric.outcome = hop -> hop.to().equals(dead) ? HealthStatus.NETWORK_TIMEOUT : HealthStatus.OK;
        near.post(FAR[0]);
        near.post(FAR[0]);
        assertThat(near.nis()).anyMatch(ni -> ni.health().value() == 900);
        advanceSeconds(100);
        assertThat(near.nis()).allMatch(ni -> ni.health().value() == 1000);
        assertThat(near.peerNi(FAR[0]).health().value()).isLessThan(900);
    }

    @Test
    void recoveryPingsBackOffUpToTheirCap() {
        startBoth(config(NEAR).with(GlobalKey.MAX_RECOVERY_PING_INTERVAL, 16));
        List<Long> seconds = new ArrayList<>();
        fabric.outcome = hop -> {
            if (!hop.to().equals(Nid.parse(FAR[0]))) {
                return HealthStatus.OK;
            }
            if (hop.header().type() == MessageType.GET) {
                seconds.add(network.nowNs() / 1_000_000_000);
            }
            return HealthStatus.REMOTE_ERROR;
        };
        near.post(FAR[0]);
        near.post(FAR[0]);
        advanceSeconds(50);
        assertThat(seconds.stream().map(at -> at - seconds.getFirst())).containsExactly(0L, 2L, 6L, 14L, 30L, 46L);
        assertThat(near.peerNi(FAR[0]).health().pingCount()).isEqualTo(6);
    }

    @Test
    void aLostRecoveryPingDelaysAPeerRailsReturnByTenSecondsOnly() {
        startBoth(config(NEAR));
        Nid sick = Nid.parse(FAR[0]);
        fabric.outcome = hop -> hop.to().equals(sick) ? HealthStatus.REMOTE_DROPPED : HealthStatus.OK;
        near.post(FAR[0]);
        near.post(FAR[0]);
        loseRecoveryPings();
        assertThat(near.peerNi(FAR[0]).health().value()).isLessThan(1000);

        advanceSeconds(12);
        assertThat(near.peerNi(FAR[0]).health().value()).isEqualTo(1000);
    }

    @Test
    void aLostRecoveryPingDelaysALocalNisReturnByTenSecondsOnly() {
        startBoth(config(NEAR));
        fabric.outcome = hop -> HealthStatus.LOCAL_DROPPED;
        near.post(FAR[0]);
        near.post(FAR[0]);
        loseRecoveryPings();
        assertThat(near.nis()).allMatch(ni -> ni.health().value() < 1000);

        advanceSeconds(12);
        assertThat(near.nis()).allMatch(ni -> ni.health().value() == 1000);
    }

    /** For 3 s, whatever is sent vanishes although its send succeeds. */
    private void loseRecoveryPings() {
        fabric.outcome = hop -> HealthStatus.OK;
        fabric.lost = hop -> true;
        fabric.hops.clear();
        advanceSeconds(3);
        assertThat(fabric.hops).anyMatch(hop -> hop.header().type() == MessageType.GET);
        fabric.lost = hop -> false;
    }

    @Test
    void recoveryGivesUpOnAPeerThatIsSilentPastTheLimit() {
        startBoth(config(NEAR).with(GlobalKey.RECOVERY_LIMIT, 5));
        stop(far);
        near.post(FAR[0]);
        advanceSeconds(6);
        assertThat(fabric.hops).anyMatch(hop -> hop.header().type() == MessageType.GET);
        fabric.hops.clear();
        advanceSeconds(1000);
        assertThat(fabric.hops).isEmpty();
    }

    @Test
    void aFatalNiIsNeverUsedAndWithNoneLeftTheMessageFailsCleanly() {
        startBoth(config(NEAR));
        fabric.ni(NEAR[0]).setFatal(true);
        network.runUntilIdle();
        for (int i = 0; i < 4; i++) {
            assertThat(near.put(FAR[0], 1).errno).isZero();
        }
        assertThat(fabric.hops).noneMatch(hop -> hop.from().equals(Nid.parse(NEAR[0])));
        fabric.ni(NEAR[1]).setFatal(true);
        network.runUntilIdle();
        long before = near.statistics().failures().getOrDefault(HealthStatus.LOCAL_NO_ROUTE, 0L);
        assertThat(near.post(FAR[0])).isEqualTo(Errno.EHOSTUNREACH);
        assertThat(near.statistics().failures()).containsEntry(HealthStatus.LOCAL_NO_ROUTE, before + 1);
    }

    @Test
    void aMessageThatAwaitsACreditWhileItsNiTurnsFatalNeverReachesTheLnd() {
        startBoth(RouterConfig.of(NiConfig.of(Nid.parse(NEAR[0])).withTunables(new NiTunables(180, 1000, 0, 1))));
        fabric.stall(FAR[0]);
        fabric.stall(FAR[1]);
        List<CompletableFuture<TestNode.Outcome>> puts = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            puts.add(near.startPut(FAR[0], 1));
        }
        network.runUntilIdle();
        int inTheLnd = fabric.requests().size();
        assertThat(near.ni(NEAR[0]).credits().available()).isNegative();

        fabric.ni(NEAR[0]).setFatal(true);
        network.runUntilIdle();
        fabric.unstall();
        network.runUntilIdle();
        assertThat(fabric.requests()).hasSize(inTheLnd);
        assertThat(puts)
                .filteredOn(put -> network.await(put).errno == Errno.ENETDOWN)
                .hasSize(puts.size() - inTheLnd);
    }

    @Test
    void aLostResponseIsChargedToTheNextHopUnlessTrackingIsOff() {
        startBoth(config(NEAR).with(GlobalKey.RESPONSE_TRACKING, 1));
        fabric.lost = MemoryFabric::isRequest;
        assertThat(near.put(FAR[0], 1).errno).isEqualTo(Errno.ETIMEDOUT);
        assertThat(near.statistics().responseTimeouts()).isZero();
        fabric.lost = hop -> true;
        assertThat(near.get(FAR[0], 1).errno).isEqualTo(Errno.ETIMEDOUT);
        assertThat(near.peerNi(fabric.requests().getLast().to().toString())
                        .health()
                        .value())
                .isEqualTo(900);
        assertThat(fabric.requests()).hasSize(2);
    }
}
