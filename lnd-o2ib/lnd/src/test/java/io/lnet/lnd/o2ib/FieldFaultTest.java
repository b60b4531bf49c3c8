package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.lnd.o2ib.wire.Reject;
import io.lnet.testkit.faults.Fault;
import io.lnet.testkit.faults.Work;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CmId;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sequences of events that have brought kernel routers down. */
class FieldFaultTest extends SceneFixture {
    private TestNode node;
    private TestNode other;

    private CmId connect() {
        node = scene.node(1).start();
        other = scene.node(2).start();
        node.put(other.nid, LARGE).assertOk();
        return node.faults.connections().getFirst();
    }

    private void raise(CmId id, EventType... events) {
        for (EventType event : events) {
            node.faults.inject(id, event, 0);
        }
        scene.network.runUntilIdle();
    }

    private void assertReleasedOnceAfterTheFlush(CmId id) {
        assertThat(id.isOpen()).isTrue();
        node.faults.releaseDelayed();
        scene.network.runUntilIdle();

        assertThat(id.isOpen()).isFalse();
        assertThat(node.faults.doubleReleases()).isZero();
        assertThat(node.counter("connections")).isZero();
        node.put(other.nid, LARGE).assertOk();
    }

    @Test
    void aDialThatIsNeverAnsweredEndsAtItsOwnDeadline() {
        node = scene.node(1).start();
        scene.network.blackHole("127.0.1.2");
        long startNs = scene.network.nowNs();

        RecordedMessage put = node.await(node.put(Scene.nid(2), 1));

        put.assertEnded(Errno.ENETDOWN, HealthStatus.LOCAL_DROPPED);
        assertThat(Duration.ofNanos(put.endedNs - startNs)).isEqualTo(Duration.ofMillis(12_500));
        assertThat(node.platform.openSockets()).isZero();
    }

    @Test
    void aRequestBeforeTheNiIsActiveIsRefusedAsEarlyAndALaterOneSucceeds() {
        Nid early = Nid.parse("127.0.1.1@o2ib7");
        node = scene.node(1).start();
        ScriptedPeer peer = new ScriptedPeer(scene.network, Nid.parse("127.0.1.2@o2ib7"));
        byte[] request = peer.request(early, 8).encode(peer.order, false);

        assertThat(peer.dialForReject(early, request).reason()).isEqualTo(Reject.Reason.EARLY);

        node.stop();
        scene.node(early).start();
        assertThat(peer.connect(early, 8).type()).isEqualTo(FrameType.CONNACK);
    }

    @Test
    void unreachableOnAnEstablishedConnectionIsLoggedAndTheConnectionGoesOn() {
        raise(connect(), EventType.RDMA_CM_EVENT_UNREACHABLE);

        node.put(other.nid, LARGE).assertOk();
        assertThat(node.counter("established")).isOne();
        assertThat(scene.log()).singleElement().asString().contains("UNREACHABLE", "in state ESTABLISHED");
    }

    @Test
    void rejectedAfterTheDisconnectTearsTheConnectionDownOnce() {
        CmId id = connect();
        node.faults.completions(Work.DRAIN).next(Fault.DELAY);

        raise(id, EventType.RDMA_CM_EVENT_DISCONNECTED, EventType.RDMA_CM_EVENT_REJECTED);

        assertReleasedOnceAfterTheFlush(id);
    }

    @Test
    void unreachableAfterTheDisconnectIsLoggedAndEachHandleIsReleasedOnce() {
        CmId id = connect();
        node.faults.completions(Work.DRAIN).next(Fault.DELAY);

        raise(id, EventType.RDMA_CM_EVENT_DISCONNECTED, EventType.RDMA_CM_EVENT_UNREACHABLE);

        assertThat(scene.log()).singleElement().asString().contains("UNREACHABLE", "in state CLOSING");
        assertReleasedOnceAfterTheFlush(id);
    }

    /** The pulled cable raises PORT_ERR, and since it stays out, no PORT_ACTIVE follows. */
    @Test
    void theFatalFlagClearsWhenABondFailsOver() {
        CmId id = connect();
        node.faults.inject(AsyncEvent.PORT_ERR);
        raise(id, EventType.RDMA_CM_EVENT_ADDR_CHANGE);
        assertThat(node.fatal).isTrue();

        scene.pass(5);

        assertThat(node.fatal).isFalse();
        node.put(other.nid, LARGE).assertOk();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAddressThatMovesToAnotherPortHasTheNiStartAgain(boolean withEvent) {
        connect();
        node.faults.moveAddress();

        if (withEvent) {
            raise(node.faults.listeners().getFirst(), EventType.RDMA_CM_EVENT_ADDR_CHANGE);
        } else {
            scene.pass(5);
        }

        assertThat(node.losses).singleElement().asString().contains("has moved");
    }
}
