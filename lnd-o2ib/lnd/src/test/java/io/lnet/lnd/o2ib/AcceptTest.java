package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.lnd.o2ib.connect.Handshakes;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.lnd.o2ib.wire.Hello;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.lnd.o2ib.wire.Reject;
import io.lnet.testkit.faults.Call;
import io.lnet.testkit.faults.Fault;
import io.lnet.testkit.faults.Work;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.verbs.CmEvent;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The handshake as the end that is dialled. */
class AcceptTest extends SceneFixture {
    private TestNode node;
    private ScriptedPeer peer;

    @BeforeEach
    void makeBothEnds() {
        node = scene.node(3);
        peer = scene.peer(2);
    }

    private byte[] request(Consumer<Frame> change) {
        byte[] bytes = peer.request(node.nid, 8).encode(peer.order, false);
        try {
            change.accept(new Frame().read(MemorySegment.ofArray(bytes), 0, bytes.length));
        } catch (ProtocolViolation e) {
            throw new AssertionError(e);
        }
        return bytes;
    }

    private static Arguments row(String what, Reject.Reason reason, Consumer<Frame> change) {
        return Arguments.of(what, reason, change);
    }

    static Stream<Arguments> badRequests() {
        long otherNet = Nid.parse("127.0.1.3@o2ib7").value();
        return Stream.of(
                row("unknown version", Reject.Reason.FATAL, frame -> frame.version(0x13)),
                row("version 1", Reject.Reason.CONN_UNCOMPAT, frame -> frame.version(0x11)),
                row(
                        "another node",
                        Reject.Reason.FATAL,
                        frame -> frame.destination(Scene.nid(9).value(), 0)),
                row("an NI not yet started", Reject.Reason.EARLY, frame -> frame.destination(otherNet, 0)),
                row("an old stamp", Reject.Reason.CONN_STALE, frame -> frame.destination(frame.destinationNid(), 5)),
                row("a source on another net", Reject.Reason.FATAL, frame -> frame.source(otherNet, 5)),
                row("too deep", Reject.Reason.MSG_QUEUE_SIZE, frame -> frame.limits(Limits.of(9, 257))),
                row("too many fragments", Reject.Reason.RDMA_FRAGS, frame -> frame.limits(Limits.of(8, 258))),
                row("too large", Reject.Reason.FATAL, frame -> frame.limits(new Limits(8, 257, 4097))),
                row("no depth", Reject.Reason.FATAL, frame -> frame.limits(Limits.of(0, 257))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("badRequests")
    void aBadRequestIsRejectedAndAGoodOneThenAccepted(String what, Reject.Reason reason, Consumer<Frame> change) {
        node.infiniBand().start();

        assertThat(peer.dialForReject(node.nid, request(change)).reason())
                .as(what)
                .isEqualTo(reason);

        assertThat(node.counter("rejects_sent")).isOne();
        assertThat(node.counter("peers")).isZero();
        assertThat(peer.connect(node.nid, 8).destinationStamp()).isEqualTo(peer.stamp);
    }

    @Test
    void whatIsNoConnReqIsFatal() {
        node.start();
        byte[] ack = request(frame -> {});
        ack[6] = (byte) 0xC1;
        for (byte[] data : List.of(new byte[0], new byte[56], ack)) {
            assertThat(peer.dialForReject(node.nid, data).reason()).isEqualTo(Reject.Reason.FATAL);
        }
    }

    @Test
    void aRejectNamesTheLimitsAndTheStamp() {
        node.infiniBand().peerCredits(16).start();
        Reject reject = peer.dialForReject(node.nid, request(frame -> frame.limits(Limits.of(32, 257))));

        assertThat(reject.limits()).isEqualTo(new Limits(16, 257, 4096));
        assertThat(reject.stamp()).isEqualTo(peer.connect(node.nid, 16).sourceStamp());
    }

    @Test
    void onIwarpTheConnAckIsLoweredInstead() throws ProtocolViolation {
        node.start();
        CmEvent outcome = peer.dial(node.nid, request(frame -> frame.limits(Limits.of(32, 300))));

        assertThat(Hello.decode(outcome.privateData()).limits()).isEqualTo(new Limits(8, 257, 4096));
    }

    @Test
    void anUnprivilegedPortIsRefusedOnlyWhenRequired() {
        node.with("require_privileged_port", 1).start();
        assertThat(peer.dialForReject(node.nid, request(frame -> {})).reason()).isEqualTo(Reject.Reason.FATAL);

        peer.sourcePort = 1023;
        assertThat(peer.connect(node.nid, 8).type()).isEqualTo(FrameType.CONNACK);
    }

    @Test
    void aQueuePairThatCannotBeMadeIsNoResources() {
        node.start().faults.calls(Call.CREATE_QP).next(Fault.FAIL);

        assertThat(peer.dialForReject(node.nid, request(frame -> {})).reason()).isEqualTo(Reject.Reason.NO_RESOURCES);
    }

    @Test
    void aRestartedPeerLosesItsOldConnectionsAndIsToldSoOnce() {
        node.infiniBand().start();
        peer.connect(node.nid, 8);
        RecordedMessage put = node.put(peer.nid, LARGE);
        peer.stamp++;

        assertThat(peer.dialForReject(node.nid, request(frame -> {})).reason()).isEqualTo(Reject.Reason.CONN_STALE);

        put.assertEnded(Errno.ECONNABORTED, HealthStatus.NONE);
        peer.connect(node.nid, 8);
        assertThat(node.counter("connections")).isOne();
        assertThat(node.downReports).isEmpty();
    }

    @Test
    void onIwarpARestartedPeerIsAcceptedAtOnce() {
        node.start();
        peer.connect(node.nid, 8);
        peer.stamp++;

        peer.connect(node.nid, 8);

        assertThat(node.counter("connections")).isOne();
        node.put(peer.nid, 1);
        assertThat(peer.expect(FrameType.IMMEDIATE).destinationStamp()).isEqualTo(peer.stamp);
    }

    @Test
    void aLowerNidLosesARaceTwentyTimesAndThenWins() {
        node.infiniBand().start();
        peer.listen();
        RecordedMessage put = node.put(peer.nid, 1);
        for (int i = 0; i < 20; i++) {
            assertThat(peer.dialForReject(node.nid, request(frame -> {})).reason())
                    .isEqualTo(Reject.Reason.CONN_RACE);
        }

        peer.connect(node.nid, 8);

        put.assertOk();
    }

    @Test
    void aRaceIsClaimedOnlyWhereBothReleasesOfLustreAgree() {
        Nid low = Nid.parse("10.0.0.2@o2ib");
        assertThat(Handshakes.outranks(Nid.parse("10.0.1.3@o2ib"), low)).isTrue();
        assertThat(Handshakes.outranks(Nid.parse("10.0.1.1@o2ib"), low)).isFalse();
        assertThat(Handshakes.outranks(low, Nid.parse("10.0.1.1@o2ib"))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void twoNodesThatDialEachOtherBothDeliver(boolean infiniBand) {
        TestNode other = scene.node(4);
        if (infiniBand) {
            node.infiniBand();
            other.infiniBand();
        }
        node.start();
        other.start();
        scene.network.delay("127.0.1.3", Duration.ofMillis(1));

        List<RecordedMessage> puts = List.of(node.startPut(other.nid, LARGE), other.startPut(node.nid, LARGE));
        scene.pass(1);

        puts.forEach(RecordedMessage::assertOk);
        assertThat(node.counter("connections")).isEqualTo(infiniBand ? 1 : 2);
    }

    @Test
    void messagesThatCompleteBeforeEstablishedAreHeldInOrder() {
        node.start().faults.cmEvents(EventType.RDMA_CM_EVENT_ESTABLISHED).next(Fault.DELAY);
        peer.connect(node.nid, 8);
        peer.sendImmediate(1);
        peer.sendImmediate(2);
        assertThat(node.arrivals).isEmpty();

        node.faults.releaseDelayed();
        scene.network.runUntilIdle();

        assertThat(node.arrivals).extracting(arrival -> arrival.length).containsExactly(1, 2);
    }

    @Test
    void onIwarpMessagesWaitForTheInitiatorsFirst() {
        node.start();
        peer.connectSilently(node.nid, 8);
        RecordedMessage put = node.put(peer.nid, 1);
        assertThat(node.faults.posts(Work.SEND).seen()).isZero();

        peer.send(FrameType.NOOP, frame -> {});

        put.assertOk();
        assertThat(node.counter("connect_attempts")).isZero();
    }

    @Test
    void onIwarpAnInitiatorThatStaysSilentIsDialled() {
        node.start();
        peer.listen().connectSilently(node.nid, 8);
        RecordedMessage put = node.put(peer.nid, 1);

        scene.pass(13);
        peer.accept();

        put.assertOk();
    }

    @Test
    void aShortageOfMemoryLowersTheDepthOfThatConnectionOnly() {
        node.peerCredits(64).start().faults.limitReceives(2 * 30 + 2, Errno.ENOMEM);
        assertThat(peer.connect(node.nid, 64).limits().queueDepth()).isEqualTo(27);

        node.faults.limitReceives(Integer.MAX_VALUE, 0);

        assertThat(scene.peer(5).connect(node.nid, 64).limits().queueDepth()).isEqualTo(64);
    }

    @Test
    void aRequestForWhichNoDepthWorksLeavesTheNextOneItsOwn() {
        node.peerCredits(64).start().faults.limitReceives(0, Errno.EINVAL);
        node.put(scene.peer(6).listen().nid, 1);

        node.faults.limitReceives(Integer.MAX_VALUE, 0);

        assertThat(node.counter("depth_reductions")).isPositive();
        assertThat(peer.connect(node.nid, 64).limits().queueDepth()).isEqualTo(64);
    }

    @Test
    void aDepthThatTheDeviceRefusesIsLoweredAndRemembered() {
        node.peerCredits(64).start().faults.limitReceives(2 * 30 + 2, Errno.EINVAL);

        assertThat(peer.connect(node.nid, 64).limits().queueDepth()).isEqualTo(27);
        long tries = node.faults.calls(Call.CREATE_QP).seen();

        ScriptedPeer next = scene.peer(5).listen();
        node.put(next.nid, 1);
        assertThat(next.pending().limits().queueDepth()).isEqualTo(27);
        assertThat(node.faults.calls(Call.CREATE_QP).seen()).isEqualTo(tries + 1);
    }
}
