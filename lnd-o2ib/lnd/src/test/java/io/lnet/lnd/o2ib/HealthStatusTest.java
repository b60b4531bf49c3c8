package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.lnd.o2ib.wire.Reject;
import io.lnet.testkit.faults.Call;
import io.lnet.testkit.faults.Fault;
import io.lnet.testkit.faults.Work;
import io.lnet.testkit.lnd.RecordedMessage;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way in which a message can fail, and the status that the router is given, under both kinds of blame. */
@ParameterizedClass(name = "{0} blame, {1} loops")
@CsvSource({"refined, 1", "refined, 4", "local, 1", "local, 4"})
class HealthStatusTest {
    private static final int LARGE = 10_000;

    private final boolean local;
    private final Scene scene;
    private final TestNode node;
    private final ScriptedPeer peer;

    HealthStatusTest(String blame, int loops) {
        local = blame.equals("local");
        scene = new Scene(988, loops);
        node = scene.node(1).with("connect_failure_blame", blame).start();
        peer = scene.peer(2);
    }

    @AfterEach
    void closeScene() {
        scene.close();
    }

    private void connect() {
        peer.connect(node.nid, 8);
    }

    private RecordedMessage queuedForLackOfCredits() {
        for (int i = 0; i < 8; i++) {
            node.put(peer.nid, 1);
        }
        return node.put(peer.nid, 1);
    }

    private void succeedWithAnotherPeer() {
        scene.node(3).start().put(node.nid, 1).assertOk();
    }

    private HealthStatus ifRefined(HealthStatus refined, HealthStatus original) {
        return local ? original : refined;
    }

    @ParameterizedTest
    @ValueSource(strings = {"immediate", "put", "get"})
    void aSendThatCompletesInErrorIsRemoteDropped(String kind) {
        connect();
        node.faults.completions(Work.SEND).next(Fault.FAIL);

        RecordedMessage message =
                kind.equals("get") ? node.get(peer.nid, LARGE) : node.put(peer.nid, kind.equals("put") ? LARGE : 1);

        message.assertEnded(Errno.EIO, HealthStatus.REMOTE_DROPPED);
        assertThat(peer.isConnected()).isFalse();
        assertThat(node.downReports).containsExactly(Scene.nid(2));
    }

    @Test
    void aFlushedSendIsRemoteDropped() {
        connect();
        RecordedMessage put = node.put(peer.nid, LARGE);
        long cookie = peer.expect(FrameType.PUT_REQ).cookie();
        node.faults.posts(Work.WRITE).next(Fault.DELAY);
        node.faults.posts(Work.SEND).next(Fault.DELAY);
        peer.send(FrameType.PUT_ACK, peer.sink(LARGE).andThen(ack -> ack.cookie(cookie)));

        peer.disconnect();

        put.assertEnded(Errno.EIO, HealthStatus.REMOTE_DROPPED);
        assertThat(node.counter("unmatched_completions")).isZero();
    }

    @Test
    void aNegativeStatusFromThePeerIsRemoteError() {
        connect();
        RecordedMessage put = node.put(peer.nid, LARGE);
        peer.finish(FrameType.PUT_NAK, peer.expect(FrameType.PUT_REQ).cookie(), -Errno.ENOMEM);
        RecordedMessage get = node.get(peer.nid, LARGE);
        peer.finish(FrameType.GET_DONE, peer.expect(FrameType.GET_REQ).cookie(), -Errno.ENODATA);
        peer.finish(FrameType.PUT_DONE, peer.requestPut(LARGE).sinkCookie(), -Errno.EMSGSIZE);

        put.assertEnded(Errno.ENOMEM, HealthStatus.REMOTE_ERROR);
        get.assertEnded(Errno.ENODATA, HealthStatus.REMOTE_ERROR);
        node.arrivals.getFirst().assertEnded(Errno.EMSGSIZE, HealthStatus.REMOTE_ERROR);
        assertThat(peer.isConnected()).isTrue();
    }

    @Test
    void aTimeoutGivesEachMessageTheStatusOfWhereItStood() {
        connect();
        long startNs = scene.network.nowNs();
        RecordedMessage awaitingAnswer = node.put(peer.nid, LARGE);
        node.faults.completions(Work.SEND).next(Fault.DROP, Fault.DROP);
        RecordedMessage incomplete = node.put(peer.nid, 1);
        RecordedMessage refusedBefore = node.put(peer.nid, LARGE);
        peer.finish(FrameType.PUT_NAK, peer.takeAll().getLast().cookie(), -Errno.ENOMEM);
        RecordedMessage queued = queuedForLackOfCredits();

        node.await(queued);

        awaitingAnswer.assertEnded(Errno.ECONNABORTED, HealthStatus.REMOTE_TIMEOUT);
        incomplete.assertEnded(Errno.ECONNABORTED, HealthStatus.NETWORK_TIMEOUT);
        queued.assertEnded(Errno.ECONNABORTED, HealthStatus.LOCAL_TIMEOUT);
        refusedBefore.assertEnded(Errno.ENOMEM, HealthStatus.REMOTE_ERROR);
        assertThat(Duration.ofNanos(queued.endedNs - startNs)).hasSeconds(50);
        assertThat(node.downReports).containsExactly(Scene.nid(2));
    }

    @Test
    void aSendThatNeverCompletesEndsAtItsDeadlineAndOnlyItsBufferWaitsForTheFlush() {
        connect();
        node.faults.posts(Work.SEND).next(Fault.DELAY);
        node.faults.failedCompletions().always(Fault.DELAY);
        node.faults.completions(Work.DRAIN).next(Fault.DELAY);

        RecordedMessage put = node.await(node.put(peer.nid, 100));

        put.assertEnded(Errno.ECONNABORTED, HealthStatus.NETWORK_TIMEOUT);
        assertThat(put.holds).isOne();
        node.faults.releaseDelayed();
        scene.network.runUntilIdle();
        put.assertEnded(Errno.ECONNABORTED, HealthStatus.NETWORK_TIMEOUT);
        assertThat(put.holds).isZero();
    }

    @Test
    void aDeviceThatNeverFlushesStrandsNothing() {
        connect();
        node.faults.completions(Work.SEND).next(Fault.DROP);
        node.faults.completions(Work.DRAIN).next(Fault.DROP);
        RecordedMessage put = node.put(peer.nid, 100);

        peer.disconnect();
        scene.pass(5);

        put.assertEnded(Errno.ECONNABORTED, HealthStatus.NETWORK_TIMEOUT);
        assertThat(put.holds).isZero();
        assertThat(node.counter("overdue_flushes")).isOne();
    }

    @Test
    void anyOtherCloseBlamesThisEndForWhatIsQueuedAndNobodyForWhatWasSent() {
        connect();
        RecordedMessage awaitingAnswer = node.put(peer.nid, LARGE);
        RecordedMessage queued = queuedForLackOfCredits();

        peer.disconnect();

        queued.assertEnded(Errno.ECONNABORTED, HealthStatus.LOCAL_ERROR);
        awaitingAnswer.assertEnded(Errno.ECONNABORTED, HealthStatus.NONE);
    }

    @Test
    void aPeerThatCannotBeCreatedIsLocalError() {
        node.put(Nid.parse("127.0.1.2@o2ib1"), 1).assertEnded(Errno.EHOSTUNREACH, HealthStatus.LOCAL_ERROR);
    }

    @Test
    void aSinkThatCannotBeSetUpIsLocalErrorAndCostsNoCredit() {
        connect();
        node.faults.calls(Call.OPEN_KEY).errno(Errno.ENOMEM).always(Fault.FAIL);
        for (int i = 0; i < 10; i++) {
            node.get(peer.nid, LARGE).assertEnded(Errno.ENOMEM, HealthStatus.LOCAL_ERROR);

            peer.send(FrameType.PUT_REQ, peer.putHeader(LARGE), request -> request.cookie(3));

            node.arrivals.getLast().assertEnded(Errno.ENOMEM, HealthStatus.LOCAL_ERROR);
            Frame nak = peer.expect(FrameType.PUT_NAK);
            assertThat(new long[] {nak.cookie(), nak.status(), nak.credits()}).containsExactly(3, -Errno.ENOMEM, 1);
        }
    }

    @Test
    void aReplyThatCannotBeBuiltIsLocalError() {
        connect();

        peer.send(FrameType.GET_REQ, peer.getHeader(LARGE), peer.sink(LARGE - 1));

        node.arrivals.getFirst().assertEnded(Errno.EPROTO, HealthStatus.LOCAL_ERROR);
        assertThat(peer.expect(FrameType.GET_DONE).status()).isEqualTo(-Errno.EPROTO);
    }

    @Test
    void aHandshakeThatCompletesOnADeletedPeerIsLocalError() {
        node.faults.cmEvents(EventType.RDMA_CM_EVENT_ESTABLISHED).next(Fault.DELAY);
        RecordedMessage put = node.put(peer.listen().nid, 1);
        peer.accept();

        node.stop();
        node.faults.releaseDelayed();
        scene.network.runUntilIdle();

        put.assertEnded(Errno.EIO, HealthStatus.LOCAL_ERROR);
    }

    @Test
    void anAbandonedReconnectIsLocalAborted() {
        RecordedMessage put = node.put(peer.nid, 1);

        node.stop();

        put.assertEnded(Errno.ECONNABORTED, HealthStatus.LOCAL_ABORTED);
    }

    @ParameterizedTest(name = "{0}, local NI works: {2}")
    @CsvSource({
        "ADDR_ERROR, 113, false, NETWORK_TIMEOUT",
        "ADDR_ERROR, 113, true, REMOTE_TIMEOUT",
        "ROUTE_ERROR, 113, false, NETWORK_TIMEOUT",
        "slow resolution, 110, false, NETWORK_TIMEOUT",
        "slow resolution, 110, true, REMOTE_TIMEOUT",
        "no listener, 113, false, REMOTE_DROPPED",
        "rejected, 111, false, REMOTE_DROPPED",
        "no answer, 100, false, LOCAL_DROPPED",
        "no answer, 100, true, REMOTE_DROPPED",
        "CONNECT_ERROR, 107, false, LOCAL_DROPPED",
        "no memory, 12, false, LOCAL_DROPPED"
    })
    void aFailedAttemptKeepsItsErrorNumber(String cause, int errno, boolean localNiWorks, HealthStatus refined) {
        if (localNiWorks) {
            succeedWithAnotherPeer();
        }
        switch (cause) {
            case "ADDR_ERROR" ->
                node.faults.cmEvents(EventType.RDMA_CM_EVENT_ADDR_RESOLVED).next(Fault.FAIL);
            case "ROUTE_ERROR" ->
                node.faults.cmEvents(EventType.RDMA_CM_EVENT_ROUTE_RESOLVED).next(Fault.FAIL);
            case "slow resolution" ->
                node.faults.cmEvents(EventType.RDMA_CM_EVENT_ADDR_RESOLVED).next(Fault.DROP);
            case "rejected" -> peer.listen().standingReject = new Reject(0x12, Reject.Reason.FATAL, 0, Limits.UNKNOWN);
            case "no answer" -> scene.network.blackHole("127.0.1.2");
            case "CONNECT_ERROR" ->
                node.faults.cmEvents(EventType.RDMA_CM_EVENT_REJECTED).next(Fault.FAIL);
            case "no memory" ->
                node.faults.calls(Call.CREATE_QP).errno(Errno.ENOMEM).always(Fault.FAIL);
            default -> assertThat(cause).isEqualTo("no listener");
        }

        node.await(node.put(peer.nid, 1)).assertEnded(errno, ifRefined(refined, HealthStatus.LOCAL_DROPPED));

        assertThat(node.downReports).containsExactly(Scene.nid(2));
    }

    @Test
    void successWithThatPeerOrLongAgoDoesNotSpareTheLocalNi() {
        succeedWithAnotherPeer();
        scene.pass(51);
        connect();
        peer.disconnect();
        scene.network.blackHole("127.0.1.2");

        node.await(node.put(peer.nid, 1)).assertEnded(Errno.ENETDOWN, HealthStatus.LOCAL_DROPPED);
    }

    @ParameterizedTest
    @CsvSource({"false, NETWORK_TIMEOUT", "true, REMOTE_TIMEOUT"})
    void theDeadlinePassesWhileWaitingForAConnection(boolean localNiWorks, HealthStatus refined) {
        if (localNiWorks) {
            succeedWithAnotherPeer();
        }
        peer.listen().standingReject = new Reject(Frame.VERSION, Reject.Reason.CONN_RACE, 0, Limits.UNKNOWN);
        long startNs = scene.network.nowNs();

        RecordedMessage put = node.await(node.put(peer.nid, 1));

        put.assertEnded(Errno.ETIMEDOUT, ifRefined(refined, HealthStatus.LOCAL_TIMEOUT));
        assertThat(Duration.ofNanos(put.endedNs - startNs)).hasMillis(22_500);
    }
}
