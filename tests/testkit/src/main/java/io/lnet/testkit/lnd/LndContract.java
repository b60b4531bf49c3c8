package io.lnet.testkit.lnd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.testkit.sim.SimulatedNetwork;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every LND must do. A subclass says how to make one. */
public abstract class LndContract {
    private static final int[] SIZES = {0, 1, 100, 4096, 4097, 70_000, Header.MTU};
    private static final String NEAR = "127.0.0.1";
    private static final String FAR = "127.0.0.2";

    private final SimulatedNetwork network = new SimulatedNetwork(988);
    private final FakeRouter near = new FakeRouter(network, 2, newLnd());
    private final FakeRouter far = new FakeRouter(network, 2, newLnd());
    private final Nid nearNid = Nid.parse(NEAR + "@" + newLnd().netType());
    private final Nid farNid = Nid.parse(FAR + "@" + newLnd().netType());

    /** It is called while the test is constructed, so it must use no field of the subclass. */
    protected abstract Lnd newLnd();

    /** Adds the tunables that the LND needs on a simulated host. */
    protected NiConfig configure(NiConfig ni) {
        return ni;
    }

    @BeforeEach
    final void startBothNodes() {
        near.start(configure(NiConfig.of(nearNid)));
        far.start(configure(NiConfig.of(farNid)));
    }

    @AfterEach
    final void everyMessageHasEndedOnceAndNothingLeaks() {
        try (network) {
            network.restore(FAR);
            near.stopAndCheckForLeaks();
            far.stopAndCheckForLeaks();
            network.advance(Duration.ofMinutes(1));
            assertThat(network.openSockets()).isZero();
        }
    }

    @Test
    final void messagesOfEverySizeArriveWholeThoughBothEndsDialAtOnce() {
        network.shortTransfers(true);
        startTrafficBothWays();
        awaitTrafficAndAssertItIsWhole();
    }

    @Test
    final void anArrivalThatWaitsIsLeftAloneUntilItIsResumed() {
        far.onArrival = arrival -> arrival.waiting = true;
        for (int size : SIZES) {
            RecordedMessage send = near.put(farNid, size);
            network.advance(Duration.ofSeconds(1));
            assertThat(far.arrivals.getLast().ends).isZero();

            far.resume(far.arrivals.getLast());

            near.await(send).assertOk();
            far.await(far.arrivals.getLast()).assertHolds(size);
        }
    }

    @Test
    final void thePayloadOfADiscardedArrivalDoesNotDisturbTheNext() {
        far.onArrival = arrival -> arrival.length = far.arrivals.isEmpty() ? 0 : arrival.length;
        near.await(near.put(farNid, 70_000));
        near.await(near.put(farNid, 5000)).assertOk();

        far.arrivals.getFirst().assertOk();
        far.await(far.arrivals.getLast()).assertHolds(5000);
    }

    @Test
    final void aSendToANodeWithoutLnetFailsAndALaterOneArrivesOnceItRuns() {
        far.stop(far.ni());

        assertThat(near.await(near.put(farNid, 100)).errno).isPositive();
        assertThat(near.downReports).contains(farNid);

        far.start(configure(NiConfig.of(farNid)));
        network.advance(Duration.ofMinutes(2));
        near.await(near.put(farNid, 100)).assertOk();
    }

    @Test
    final void bothEndsFailATransferWhoseLinkIsCut() {
        RecordedMessage send = startSlowTransfer();
        network.blackHole(FAR);

        assertThat(near.await(send).errno).isPositive();
        assertThat(far.await(far.arrivals.getLast()).errno).isPositive();
    }

    @Test
    final void closingEndsATransferWithoutThePeersHelp() {
        RecordedMessage send = startSlowTransfer();
        network.blackHole(FAR);

        near.stop(near.ni());

        assertThat(send.errno).isPositive();
    }

    @Test
    final void abandoningANeighbourEndsItsSendsAtOnceWithNobodyBlamed() {
        RecordedMessage send = startSlowTransfer();

        near.askLane(farNid, lane -> {
            lane.abandon(farNid);
            return lane;
        });

        send.assertEnded(Errno.ECANCELED, HealthStatus.NONE);
    }

    @Test
    final void aRecallHandsBackWhatHasNotLeft() {
        network.blackHole(FAR);
        RecordedMessage send = near.put(farNid, 100);

        near.askLane(farNid, lane -> {
            lane.recall(farNid);
            return lane;
        });

        send.assertEnded(Errno.EAGAIN, HealthStatus.NONE);
    }

    @Test
    final void progressShowsOnASlowLinkAndStopsOnADeadOne() {
        startSlowTransfer();
        List<Long> before = progress();
        network.advance(Duration.ofMillis(100));
        assertThat(progress())
                .zipSatisfy(before, (now, earlier) -> assertThat(now).isNotEqualTo(earlier));

        network.blackHole(FAR);
        network.advance(Duration.ofSeconds(1));
        List<Long> atRest = progress();
        network.advance(Duration.ofSeconds(1));
        assertThat(progress()).isEqualTo(atRest);
    }

    @Test
    final void anUnknownTunableIsRefusedByName() {
        NiConfig misspelt = configure(NiConfig.of(farNid)).withLndTunable("no_such_key", "1");
        far.stop(far.ni());

        assertThatThrownBy(() -> far.start(misspelt)).hasStackTraceContaining("no_such_key: unknown LND tunable");
    }

    @Test
    final void aHandoverAtAnyMomentCostsNoMessage() {
        network.socketBufferBytes(50_000);
        startTrafficBothWays();
        for (int i = 0; i < 300; i++) {
            network.step(1 + i % 3, Duration.ofMillis(10));
            (i % 2 == 0 ? near : far).replaceLnd(newLnd());
        }
        awaitTrafficAndAssertItIsWhole();
    }

    @Test
    final void aHandoverKeepsTheConnectionsAndAnArrivalThatWaits() {
        near.await(near.put(farNid, 1));
        far.onArrival = arrival -> arrival.waiting = true;
        near.put(farNid, 70_000);
        network.advance(Duration.ofSeconds(3));
        int connections = network.acceptedConnections();

        near.replaceLnd(newLnd());
        far.replaceLnd(newLnd());
        far.resume(far.arrivals.getLast());

        far.await(far.arrivals.getLast()).assertHolds(70_000);
        assertThat(network.acceptedConnections()).isEqualTo(connections);
    }

    @Test
    final void aSuccessorStillTimesOutWhatItInherited() {
        RecordedMessage send = startSlowTransfer();
        network.blackHole(FAR);
        network.advance(Duration.ofSeconds(1));

        near.replaceLnd(newLnd());
        far.replaceLnd(newLnd());

        assertThat(near.await(send).errno).isPositive();
        assertThat(far.await(far.arrivals.getLast()).errno).isPositive();
    }

    private void startTrafficBothWays() {
        for (int size : SIZES) {
            near.startPut(farNid, size);
            far.startPut(nearNid, size);
        }
    }

    private void awaitTrafficAndAssertItIsWhole() {
        for (FakeRouter node : List.of(near, far)) {
            node.sends.forEach(send -> node.await(send).assertOk());
        }
        network.advance(Duration.ofSeconds(1));
        for (FakeRouter node : List.of(near, far)) {
            assertThat(node.arrivals).allMatch(RecordedMessage::isIntact);
            assertThat(node.arrivals.stream()
                            .mapToInt(arrival -> arrival.length)
                            .toArray())
                    .containsExactlyInAnyOrder(SIZES);
        }
    }

    /** It has begun to arrive, and would take another second. */
    private RecordedMessage startSlowTransfer() {
        network.socketBufferBytes(16_384);
        near.await(near.put(farNid, 1));
        network.throttle(FAR, 1_000_000);
        RecordedMessage send = near.startPut(farNid, Header.MTU);
        network.advance(Duration.ofMillis(100));
        assertThat(far.arrivals).hasSize(2);
        assertThat(send.ends).isZero();
        return send;
    }

    private List<Long> progress() {
        return List.of(
                near.askLane(farNid, lane -> lane.sendProgress(farNid)),
                far.askLane(nearNid, lane -> lane.receiveProgress(nearNid)));
    }
}
