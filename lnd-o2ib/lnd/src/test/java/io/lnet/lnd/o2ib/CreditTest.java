package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.testkit.faults.Fault;
import io.lnet.testkit.faults.Work;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CreditTest extends SceneFixture {
    private TestNode node;
    private ScriptedPeer peer;

    @BeforeEach
    void makeBothEnds() {
        node = scene.node(1);
        peer = scene.peer(2);
    }

    private void connect() {
        peer.connect(node.start().nid, 8);
    }

    private void sendImmediates(int count) {
        for (int i = 0; i < count; i++) {
            peer.sendImmediate(1);
        }
    }

    @Test
    void requestsStopWhenTheCreditsAreSpentAndGoOnWhenTheyReturn() {
        connect();
        for (int i = 0; i < 12; i++) {
            node.put(peer.nid, i);
        }
        assertThat(peer.takeAll()).hasSize(8);

        peer.send(FrameType.NOOP, noop -> noop.credits(3));

        assertThat(peer.takeAll()).extracting(Frame::length).containsExactly(128, 129, 130);
    }

    @Test
    void answersAndCreditsNeverWaitBehindRequests() {
        connect();
        for (int i = 0; i < 9; i++) {
            node.put(peer.nid, 1);
        }
        peer.takeAll();

        peer.requestPut(LARGE);
        sendImmediates(4);

        assertThat(peer.expect(FrameType.NOOP).credits()).isEqualTo(4);
    }

    @Test
    void aMessageCarriesTheCreditsThatAreOwed() {
        connect();
        sendImmediates(3);
        assertThat(peer.takeAll()).isEmpty();

        node.put(peer.nid, 1);
        node.put(peer.nid, 1);

        assertThat(peer.takeAll()).extracting(Frame::credits).containsExactly(3, 0);
    }

    @Test
    void theHighWaterMarkScalesWithTheNegotiatedDepth() {
        node.peerCredits(32).with("peercredits_hiw", 16);
        connect();
        sendImmediates(3);
        assertThat(peer.takeAll()).isEmpty();

        sendImmediates(1);

        assertThat(peer.expect(FrameType.NOOP).credits()).isEqualTo(4);
    }

    @Test
    void aPutsCreditReturnsWithItsLastMessage() {
        connect();
        Frame ack = peer.requestPut(LARGE);
        node.put(peer.nid, 1);
        assertThat(ack.credits() + peer.expect(FrameType.IMMEDIATE).credits()).isZero();

        peer.write(ack, LARGE);
        peer.finish(FrameType.PUT_DONE, ack.sinkCookie(), LARGE);
        node.put(peer.nid, 1);

        assertThat(peer.expect(FrameType.IMMEDIATE).credits()).isOne();
    }

    @Test
    void noMoreTransfersStartThanThereAreReceivesForTheirAnswers() {
        connect();
        for (int i = 0; i < 10; i++) {
            node.put(peer.nid, LARGE);
        }
        List<Frame> requests = peer.takeAll();
        peer.send(FrameType.NOOP, noop -> noop.credits(8));
        assertThat(requests).hasSize(8);
        assertThat(peer.takeAll()).isEmpty();

        peer.finish(FrameType.PUT_NAK, requests.getFirst().cookie(), 0);

        assertThat(peer.takeAll()).hasSize(1);
        node.sends.getFirst().assertOk();
    }

    @Test
    void noMoreSendsAreIncompleteThanConcurrentSends() {
        node.with("concurrent_sends", 4);
        connect();
        node.faults.completions(Work.SEND).always(Fault.DELAY);
        for (int i = 0; i < 8; i++) {
            node.put(peer.nid, 1);
        }
        assertThat(peer.takeAll()).hasSize(4);

        node.faults.releaseDelayed();
        scene.network.runUntilIdle();

        assertThat(peer.takeAll()).hasSize(4);
    }

    @Test
    void noMoreThanTwoNoopsAreIncomplete() {
        node.with("keepalive", 1);
        connect();
        node.faults.completions(Work.SEND).always(Fault.DELAY);

        scene.pass(10);

        assertThat(peer.takeAll()).hasSize(2);
    }

    @Test
    void anArrivalThatWaitsForABufferWithholdsItsCredit() {
        connect();
        node.onArrival = arrival -> arrival.waiting = true;
        for (int i = 0; i < 7; i++) {
            peer.sendImmediate(i + 1);
        }
        peer.send(FrameType.PUT_REQ, peer.putHeader(LARGE), request -> request.cookie(9));
        assertThat(peer.takeAll()).isEmpty();

        node.arrivals.reversed().forEach(node::resume);

        assertThat(peer.expect(FrameType.PUT_ACK).cookie()).isEqualTo(9);
        assertThat(peer.expect(FrameType.NOOP).credits()).isEqualTo(4);
        node.arrivals.subList(0, 7).forEach(arrival -> arrival.assertHolds(arrival.length));
    }

    @Test
    void anArrivalThatOutwaitedItsConnectionFailsThoughAnotherHasTakenItsPlace() {
        connect();
        node.onArrival = arrival -> arrival.waiting = true;
        peer.sendImmediate(10);
        peer.disconnect();
        peer.connect(node.nid, 8);
        peer.sendImmediate(20);

        node.arrivals.forEach(node::resume);

        node.arrivals.getFirst().assertEnded(Errno.ECONNABORTED, HealthStatus.NONE);
        node.arrivals.getLast().assertHolds(20);
    }

    @Test
    void anIdleConnectionStaysOpenAndSendsOneNoopForEachKeepalive() {
        connect();
        sendImmediates(1);
        scene.pass(99);
        assertThat(peer.takeAll()).isEmpty();

        scene.pass(902);

        assertThat(peer.expect(FrameType.NOOP).credits()).isOne();
        assertThat(peer.takeAll()).hasSize(9);
        assertThat(peer.isConnected()).isTrue();
        assertThat(node.downReports).isEmpty();
    }

    @Test
    void checksumsAreSentOnlyWhenAskedFor() {
        connect();
        node.put(peer.nid, 100);
        peer.expect(FrameType.IMMEDIATE);
        assertThat(ByteBuffer.wrap(peer.lastBytes()).getInt(12)).isZero();

        node.stop();
        node.with("cksum", 1);
        connect();
        node.put(peer.nid, 100);
        peer.expect(FrameType.IMMEDIATE);
        assertThat(ByteBuffer.wrap(peer.lastBytes()).getInt(12)).isNotZero();
    }
}
