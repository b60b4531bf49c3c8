package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.lnd.o2ib.wire.Reject;
import io.lnet.testkit.faults.Fault;
import io.lnet.verbs.CmId;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A request that names a NID whose address is not the one that it comes from. */
class TakeoverTest extends SceneFixture {
    private TestNode node;
    private ScriptedPeer owner;
    private ScriptedPeer elsewhere;

    @BeforeEach
    void makeAllThree() {
        node = scene.node(3);
        owner = scene.peer(2);
        elsewhere = new ScriptedPeer(scene.network, owner.nid, Scene.nid(9).ipAddress());
    }

    private void assertRefused() {
        byte[] request = elsewhere.request(node.nid, 8).encode(elsewhere.order, false);
        assertThat(elsewhere.dialForReject(node.nid, request).reason()).isEqualTo(Reject.Reason.FATAL);
    }

    private void assertOnlyConnectionIsWith(ScriptedPeer peer) {
        assertThat(node.counter("connections")).isOne();
        peer.takeAll();
        node.put(peer.nid, 1);
        peer.expect(FrameType.IMMEDIATE);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1})
    void itIsRefusedWhileTheOwnerIsConnectedWhateverItsStamp(long stampDifference) {
        node.start();
        owner.connect(node.nid, 8);
        elsewhere.stamp += stampDifference;

        assertRefused();

        assertOnlyConnectionIsWith(owner);
        assertThat(scene.log())
                .anyMatch(line -> line.contains("comes from 127.0.1.9") && line.contains("connected at 127.0.1.2"));
    }

    @Test
    void aConnectionThatWasDialledHoldsTheNidToo() {
        node.infiniBand().start();
        owner.listen();
        node.put(owner.nid, 1);
        owner.accept();

        assertRefused();

        assertOnlyConnectionIsWith(owner);
    }

    @Test
    void aRefusalTestsWhetherTheOwnerIsStillThere() {
        node.start();
        owner.connect(node.nid, 8);
        owner.takeAll();

        assertRefused();

        owner.expect(FrameType.NOOP);
    }

    @Test
    void itIsAcceptedOnceTheOwnerHasLeft() {
        node.start();
        owner.connect(node.nid, 8);
        owner.disconnect();

        elsewhere.connect(node.nid, 8);

        assertOnlyConnectionIsWith(elsewhere);
    }

    @Test
    void aNodeBehindNatMayRestartAndComeFromAnotherAddress() {
        node.start();
        elsewhere.connect(node.nid, 8);
        ScriptedPeer moved =
                new ScriptedPeer(scene.network, owner.nid, Scene.nid(8).ipAddress());
        moved.stamp++;

        moved.connect(node.nid, 8);

        assertOnlyConnectionIsWith(moved);
    }

    @Test
    void theOwnerTakesItsNidBack() {
        node.start();
        elsewhere.connect(node.nid, 8);
        owner.stamp++;

        owner.connect(node.nid, 8);

        assertOnlyConnectionIsWith(owner);
    }

    @Test
    void aHandshakeThatBeganBeforeTheOwnerConnectedDoesNotDisplaceIt() {
        node.start().faults.cmEvents(EventType.RDMA_CM_EVENT_ESTABLISHED).always(Fault.DROP);
        elsewhere.stamp++;
        elsewhere.connectSilently(node.nid, 8);
        CmId late = node.faults.connections().getFirst();
        node.faults.clearFaults();
        owner.connect(node.nid, 8);

        node.faults.inject(late, EventType.RDMA_CM_EVENT_ESTABLISHED, 0);
        scene.network.runUntilIdle();

        assertThat(elsewhere.isConnected()).isFalse();
        assertOnlyConnectionIsWith(owner);
    }
}
