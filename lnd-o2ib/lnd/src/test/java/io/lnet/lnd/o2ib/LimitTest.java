package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.config.GlobalKey;
import io.lnet.lnd.o2ib.wire.Reject;
import io.lnet.testkit.faults.Fault;
import io.lnet.testkit.sim.RawPeer;
import io.lnet.testkit.sim.SimulatedNetwork;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LimitTest extends SceneFixture {
    private TestNode node;

    private void start(GlobalKey key, int limit) {
        node = scene.node(1);
        node.global = node.global.with(key, limit);
        node.start();
    }

    private void assertRefused(ScriptedPeer peer) {
        byte[] request = peer.request(node.nid, 8).encode(peer.order, false);
        assertThat(peer.dialForReject(node.nid, request).reason()).isEqualTo(Reject.Reason.NO_RESOURCES);
    }

    private void loseTheNextEstablished() {
        node.faults.cmEvents(EventType.RDMA_CM_EVENT_ESTABLISHED).next(Fault.DROP);
    }

    @Test
    void aConnectionBeyondTheLimitIsRejectedUntilAnotherCloses() {
        start(GlobalKey.MAX_CONNECTIONS, 1);
        ScriptedPeer first = scene.peer(2);
        ScriptedPeer second = scene.peer(3);
        first.connect(node.nid, 8);

        for (int i = 0; i < 30; i++) {
            assertRefused(second);
        }

        assertThat(node.counter("connections_over_limit")).isEqualTo(30);
        assertThat(node.counter("peers")).isOne();
        assertThat(scene.log()).hasSize(20).allMatch(line -> line.contains("max_connections"));
        first.disconnect();
        second.connect(node.nid, 8);
    }

    @Test
    void atTheLimitARestartedPeerReplacesItsConnectionAndTheNodeStillDials() {
        start(GlobalKey.MAX_CONNECTIONS, 1);
        ScriptedPeer peer = scene.peer(2);
        peer.connect(node.nid, 8);

        peer.stamp++;
        peer.connect(node.nid, 8);

        assertThat(node.counter("connections")).isOne();
        node.put(scene.node(3).start().nid, 1).assertOk();
    }

    @Test
    void onePeerCannotTakeAllTheConnections() {
        node = scene.node(1).start();
        ScriptedPeer peer = scene.peer(2);
        for (int i = 0; i < 254; i++) {
            peer.connect(node.nid, 1);
        }

        assertRefused(peer);
        scene.peer(3).connect(node.nid, 8);
    }

    @Test
    void aHandshakeThatIsNeverFinishedCountsAgainstTheLimitUntilItTimesOut() {
        start(GlobalKey.MAX_HANDSHAKES, 1);
        ScriptedPeer next = scene.peer(3);
        loseTheNextEstablished();
        scene.peer(2).connectSilently(node.nid, 8);

        assertRefused(next);
        assertThat(node.counter("handshakes_over_limit")).isOne();
        scene.pass(13);

        assertThat(node.counter("timeouts")).isOne();
        next.connect(node.nid, 8);
        assertThat(node.counter("handshakes")).isZero();
    }

    @Test
    void onIwarpTheLimitAlsoBoundsSocketsThatSendNoRequestAndFollowsAChange() {
        start(GlobalKey.MAX_HANDSHAKES, 4);
        List<RawPeer> silent = Stream.generate(this::silentSocket).limit(10).toList();
        assertThat(silent).filteredOn(RawPeer::isClosed).hasSize(6);

        node.global = node.global.with(GlobalKey.MAX_HANDSHAKES, 1);
        scene.pass(5);
        scene.peer(2).connect(node.nid, 8);

        assertThat(silent).allMatch(RawPeer::isClosed);
        assertThat(node.counter("handshakes_over_limit")).isEqualTo(10);
    }

    private RawPeer silentSocket() {
        return RawPeer.connect(
                scene.network, SimulatedNetwork.address("127.0.1.9", 0), SimulatedNetwork.address("127.0.1.1", 987));
    }

    @Test
    void anIwarpInitiatorThatNeverSendsIsDisconnected() {
        node = scene.node(1).start();
        ScriptedPeer peer = scene.peer(2);
        peer.connectSilently(node.nid, 8);

        scene.pass(312);
        assertThat(peer.isConnected()).isTrue();
        scene.pass(1);

        assertThat(node.counter("connections")).isZero();
    }

    @Test
    void peersThatCannotBeDialledLeaveRoomForOneThatCan() {
        start(GlobalKey.MAX_PEER_NIDS, 16);
        for (int host = 100; host < 130; host++) {
            node.await(node.put(Scene.nid(host), 1));
        }

        assertThat(node.counter("peers")).isLessThanOrEqualTo(8);
        node.put(scene.node(2).start().nid, 1).assertOk();
    }
}
