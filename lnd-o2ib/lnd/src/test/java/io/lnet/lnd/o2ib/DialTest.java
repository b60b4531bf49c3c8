package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.lnd.o2ib.wire.Hello;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.lnd.o2ib.wire.Reject;
import io.lnet.testkit.faults.Call;
import io.lnet.testkit.faults.Fault;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.verbs.CmEvent;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The handshake as the end that dials. */
class DialTest extends SceneFixture {
    private TestNode node;
    private ScriptedPeer peer;

    @BeforeEach
    void makeBothEnds() {
        node = scene.node(1).peerCredits(32);
        peer = scene.peer(2).listen();
    }

    private RecordedMessage dial() {
        return node.start().put(peer.nid, 1);
    }

    private int sourcePort() throws IOException {
        return ((InetSocketAddress) peer.requests.getFirst().id().getDestination()).getPort();
    }

    @ParameterizedTest
    @CsvSource({
        "CONN_RACE, 32, 257",
        "CONN_STALE, 32, 257",
        "CONN_UNCOMPAT, 32, 257",
        "MSG_QUEUE_SIZE, 8, 257",
        "RDMA_FRAGS, 32, 64"
    })
    void aRejectThatCanBeMendedChangesTheNextProposal(Reject.Reason reason, int depth, int fragments) {
        RecordedMessage put = dial();
        assertThat(peer.pending().limits()).isEqualTo(new Limits(32, 257, 4096));
        assertThat(peer.pending().destinationStamp()).isZero();

        peer.reject(new Reject(Frame.VERSION, reason, peer.stamp, Limits.of(8, 64)).encode(ByteOrder.BIG_ENDIAN));

        assertThat(peer.pending().limits()).isEqualTo(Limits.of(depth, fragments));
        assertThat(peer.pending().destinationStamp()).isEqualTo(peer.stamp);
        peer.accept();
        put.assertOk();
    }

    @ParameterizedTest
    @CsvSource({
        "NO_RESOURCES, 18",
        "FATAL, 18",
        "EARLY, 18",
        "INVALID_SRV_ID, 18",
        "UNKNOWN, 18",
        "MSG_QUEUE_SIZE, 18",
        "RDMA_FRAGS, 18",
        "FATAL, 17",
        "CONN_UNCOMPAT, 17"
    })
    void anyOtherRejectFailsTheMessages(Reject.Reason reason, int version) {
        RecordedMessage put = dial();

        peer.reject(new Reject(version, reason, peer.stamp, Limits.of(32, 257)).encode(peer.order));

        put.assertEnded(Errno.ECONNREFUSED, HealthStatus.REMOTE_DROPPED);
        assertThat(peer.requestCount).isOne();
        assertThat(node.downReports).containsExactly(Scene.nid(2));
        assertThat(scene.log()).singleElement().asString().contains(reason.label());
    }

    @Test
    void aStaleConnectionInTheManagerIsDialledAgain() {
        dial();
        node.faults.inject(
                node.faults.connections().getFirst(),
                EventType.RDMA_CM_EVENT_REJECTED,
                CmEvent.REJECT_STALE_CONNECTION);
        scene.network.runUntilIdle();

        assertThat(peer.requestCount).isEqualTo(2);
    }

    @Test
    void afterTenReconnectsThereIsOneASecond() {
        peer.standingReject = new Reject(Frame.VERSION, Reject.Reason.CONN_RACE, 0, Limits.UNKNOWN);
        dial();
        assertThat(peer.requestCount).isEqualTo(11);

        scene.pass(5);

        assertThat(peer.requestCount).isEqualTo(16);
    }

    static Stream<UnaryOperator<Hello>> badAcks() {
        return Stream.of(
                ack -> change(ack, FrameType.CONNREQ, 0x12, 0, 0, 0, ack.limits()),
                ack -> change(ack, ack.type(), 0x11, 0, 0, 0, ack.limits()),
                ack -> change(ack, ack.type(), 0x12, 1, 0, 0, ack.limits()),
                ack -> change(ack, ack.type(), 0x12, 0, 1, 0, ack.limits()),
                ack -> change(ack, ack.type(), 0x12, 0, 0, 1, ack.limits()),
                ack -> change(ack, ack.type(), 0x12, 0, 0, 0, Limits.of(33, 257)),
                ack -> change(ack, ack.type(), 0x12, 0, 0, 0, Limits.of(0, 257)),
                ack -> change(ack, ack.type(), 0x12, 0, 0, 0, Limits.of(8, 258)),
                ack -> change(ack, ack.type(), 0x12, 0, 0, 0, new Limits(8, 257, 4097)));
    }

    private static Hello change(Hello ack, FrameType type, int version, int from, int to, int stamp, Limits limits) {
        return new Hello(
                type,
                version,
                ack.sourceNid() + from,
                ack.sourceStamp(),
                ack.destinationNid() + to,
                ack.destinationStamp() + stamp,
                limits);
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("badAcks")
    void aBadConnAckClosesTheConnection(UnaryOperator<Hello> change) {
        RecordedMessage put = dial();

        peer.accept(change.apply(peer.ack(Limits.of(8, 257))));

        put.assertEnded(Errno.ECONNABORTED, HealthStatus.LOCAL_ERROR);
        assertThat(peer.isConnected()).isFalse();
    }

    @Test
    void theConnAcksLowerDepthBinds() {
        dial();
        for (int i = 0; i < 10; i++) {
            node.put(peer.nid, 1);
        }
        peer.accept(peer.ack(Limits.of(4, 257)));

        assertThat(peer.takeAll()).hasSize(4);
    }

    @Test
    void twoNodesWithDifferentCreditsSettleOnTheLowerAfterOneReject() {
        TestNode other = scene.node(3).infiniBand().start();

        node.infiniBand().start().put(other.nid, LARGE).assertOk();

        assertThat(node.counter("rejects_received")).isOne();
    }

    @Test
    void aPeerThatRestartedIsReachedAfterOneStaleReject() {
        TestNode other = scene.node(3).start();
        node.start().put(other.nid, 1).assertOk();
        other.stop();
        scene.pass(1);
        other.start();

        node.put(other.nid, 1).assertOk();

        assertThat(node.counter("rejects_received")).isOne();
    }

    @Test
    void onIwarpAPeerThatStaysSilentIsNudgedThreeTimes() {
        dial();
        peer.accept();
        peer.expect(FrameType.IMMEDIATE);

        for (int seconds : new int[] {1, 2, 4}) {
            scene.pass(seconds);
            peer.expect(FrameType.NOOP);
            assertThat(peer.takeAll()).isEmpty();
        }
        scene.pass(60);

        assertThat(peer.takeAll()).isEmpty();
    }

    @Test
    void onIwarpAPeerThatHasSentIsNotNudged() {
        dial();
        peer.accept();
        peer.expect(FrameType.IMMEDIATE);
        peer.sendImmediate(1);

        scene.pass(60);

        assertThat(peer.takeAll()).isEmpty();
    }

    @Test
    void onIwarpEveryNewConnectionSendsFirstAndSendsRotateOverAll() {
        node.with("conns_per_peer", 2);
        dial();
        peer.accept();
        peer.expect(FrameType.IMMEDIATE);
        peer.accept();
        peer.expect(FrameType.NOOP);

        for (int i = 0; i < 70; i++) {
            node.put(peer.nid, 1);
        }

        assertThat(peer.takeAll()).as("the credits of both connections").hasSize(63);
        assertThat(peer.requestCount).isEqualTo(2);
    }

    @Test
    void itDialsFromPrivilegedPortsDownwards() throws IOException {
        node.with("conns_per_peer", 2);
        dial();
        int first = sourcePort();
        peer.accept();

        assertThat(List.of(first, sourcePort())).containsExactlyInAnyOrder(1023, 1022);
    }

    @Test
    void withEveryPrivilegedPortInUseItDialsFromAHigherOne() throws IOException {
        node.faults
                .calls(Call.RESOLVE_ADDRESS)
                .errno(Errno.EADDRINUSE)
                .next(Collections.nCopies(512, Fault.FAIL).toArray(Fault[]::new));

        node.start().put(peer.nid, 1);

        assertThat(sourcePort()).isGreaterThan(1023);
    }

    @Test
    void withoutTheRightToAPrivilegedPortItSaysWhatToDo() {
        node.start().platform.privileged(false);

        node.put(peer.nid, 1).assertEnded(Errno.EACCES, HealthStatus.LOCAL_DROPPED);

        assertThat(scene.log()).singleElement().asString().contains("CAP_NET_BIND_SERVICE", "use_privileged_port");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itDialsFromAnyPortWhenTrustedOrToldTo(boolean trusted) throws IOException {
        node.global = node.global.with(GlobalKey.TRUST_HIGH_PORTS, trusted ? 1 : 0);
        node.with("use_privileged_port", trusted).start().platform.privileged(!trusted);

        node.put(peer.nid, 1);

        assertThat(sourcePort()).isGreaterThan(1023);
    }

    @Test
    void aSlowHandshakeDoesNotEatItsMessagesTime() {
        RecordedMessage put = node.with("timeout", 4).start().put(peer.nid, LARGE);
        scene.network.advance(Duration.ofMillis(4500));
        peer.accept();
        scene.pass(3);

        peer.finish(FrameType.PUT_NAK, peer.expect(FrameType.PUT_REQ).cookie(), 0);

        put.assertOk();
    }

    @Test
    void stoppingDoesNotWaitForAnAddressThatNeverAnswers() {
        scene.network.blackHole("127.0.1.2");
        RecordedMessage put = dial();
        long startNs = scene.network.nowNs();

        node.stop();

        assertThat(put.ends).isOne();
        assertThat(scene.network.nowNs()).isEqualTo(startNs);
        assertThat(node.platform.openSockets()).isZero();
    }

    @Test
    void aPeerWithNoConnectionIsForgotten() {
        dial();
        peer.accept();
        peer.disconnect();
        assertThat(node.downReports).isEmpty();

        scene.pass(61);

        assertThat(node.counter("peers")).isZero();
    }
}
