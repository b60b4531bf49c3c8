package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.testkit.faults.Fault;
import io.lnet.testkit.faults.Work;
import io.lnet.testkit.lnd.RecordedMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A completion that matches no outstanding post changes nothing. */
class StrayCompletionTest extends SceneFixture {
    private TestNode node;
    private ScriptedPeer peer;

    @BeforeEach
    void connect() {
        node = scene.node(1).start();
        peer = scene.peer(2);
        peer.connect(node.nid, 8);
    }

    private void release() {
        node.faults.releaseDelayed();
        scene.network.runUntilIdle();
    }

    private void assertOneWasIgnored() {
        assertThat(node.counter("unmatched_completions")).isOne();
        assertThat(scene.log())
                .filteredOn(line -> line.contains("matches no outstanding post"))
                .hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"DOUBLE", "FAIL_AND_HAPPEN"})
    void aSecondCompletionLeavesATransmitAwaitingItsAnswer(Fault fault) {
        node.faults.completions(Work.SEND).next(fault);
        RecordedMessage put = node.put(peer.nid, LARGE);
        assertThat(put.ends).isZero();

        peer.finish(FrameType.PUT_NAK, peer.expect(FrameType.PUT_REQ).cookie(), 0);

        put.assertOk();
        assertOneWasIgnored();
        assertThat(scene.log().getFirst()).contains("transmit 0 (PUT_REQ to 127.0.1.2@o2ib", "status");
    }

    @Test
    void aLateCompletionDoesNotEndTheSameTransmitsNextPost() {
        node.faults.completions(Work.SEND).next(Fault.ECHO, Fault.DROP);
        RecordedMessage put = node.put(peer.nid, LARGE);
        long cookie = peer.expect(FrameType.PUT_REQ).cookie();
        peer.send(FrameType.PUT_ACK, peer.sink(LARGE).andThen(ack -> ack.cookie(cookie)));

        release();

        assertThat(put.ends).isZero();
        assertOneWasIgnored();
    }

    @Test
    void aLateCompletionDoesNotEndTheMessageThatNowHasItsTransmit() {
        node.faults.completions(Work.SEND).next(Fault.ECHO);
        node.put(peer.nid, 1).assertOk();
        node.faults.posts(Work.SEND).next(Fault.DROP);
        RecordedMessage second = node.put(peer.nid, 2);

        release();

        assertThat(second.ends).isZero();
        assertOneWasIgnored();
        assertThat(scene.log().getFirst()).contains("transmit 0 (IMMEDIATE");
    }

    @ParameterizedTest
    @ValueSource(ints = {100, LARGE})
    void aPostThatFailsAndStillCompletesEndsOnce(int size) {
        node.faults.posts(Work.SEND).errno(Errno.ENOMEM).next(Fault.FAIL_AND_HAPPEN);
        node.faults.completions(Work.DRAIN).next(Fault.DELAY);

        RecordedMessage put = node.put(peer.nid, size);

        put.assertEnded(Errno.ENOMEM, HealthStatus.NONE);
        assertThat(put.holds).isOne();
        assertOneWasIgnored();
        release();
        assertThat(put.holds).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"RECEIVE", "REVOKE", "DRAIN"})
    void anyOtherDoubledCompletionCountsOnce(Work work) {
        node.faults.completions(work).next(Fault.DOUBLE);
        Frame ack = peer.requestPut(LARGE);
        peer.write(ack, LARGE);
        peer.finish(FrameType.PUT_DONE, ack.sinkCookie(), LARGE);
        peer.disconnect();

        assertThat(node.arrivals).singleElement().satisfies(arrival -> arrival.assertHolds(LARGE));
        assertOneWasIgnored();
    }

    @Test
    void aLateFlushDoesNotCloseTheConnectionThatTookItsPlace() {
        node.faults.failedCompletions().next(Fault.ECHO);
        node.faults.completions(Work.DRAIN).next(Fault.ECHO);
        peer.disconnect();
        peer.connect(node.nid, 8);

        release();

        assertThat(node.counter("unmatched_completions")).isEqualTo(2);
        node.put(peer.nid, 1).assertOk();
        assertThat(peer.isConnected()).isTrue();
    }
}
