package io.lnet.iwarp;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.memory.Slab;
import io.lnet.testkit.sim.RawListener;
import io.lnet.testkit.sim.RawPeer;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.verbs.VerbsEnd;
import io.lnet.testkit.verbs.VerbsRig;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.QueuePair;
import java.lang.foreign.MemorySegment;
import java.util.HexFormat;

/** The provider, listening on a simulated host, with a raw peer at the other end. */
final class Wire implements AutoCloseable {
    static final String PLAIN = "10 02 0004 0000 0000";
    static final String WITH_CRC = "50 02 0004 0000 0000";

    final SimulatedNetwork network;
    final VerbsRig rig;
    final VerbsEnd end;
    final CmId listener;
    RawPeer peer;
    CmEvent request;
    QueuePair qp;

    Wire(IwarpSettings settings, long seed) {
        network = new SimulatedNetwork(seed);
        rig = VerbsRig.simulated(IwarpProvider.with(settings), network, "127.0.1.1");
        end = rig.end(0);
        listener = end.listen(987);
    }

    Wire() {
        this(IwarpSettings.DEFAULTS, 988);
    }

    RawPeer dial() {
        peer = RawPeer.connect(network, SimulatedNetwork.address("127.0.2.1", 0), rig.address(987));
        return peer;
    }

    /** Has the provider accept this request, and returns its reply. */
    byte[] establish(byte[] mpaRequest, byte[] answer) {
        dial().send(mpaRequest);
        request = end.expect(EventType.RDMA_CM_EVENT_CONNECT_REQUEST);
        qp = end.accept(request.id(), answer);
        end.expect(EventType.RDMA_CM_EVENT_ESTABLISHED);
        return peer.readAvailable();
    }

    byte[] establish(String requestDigits) {
        return establish(Frames.request(requestDigits), Frames.NO_DATA);
    }

    /** Has the provider dial a raw listener, and returns its request. */
    byte[] beDialled(byte[] privateData) {
        try (RawListener raw = RawPeer.listen(network, SimulatedNetwork.address("127.0.2.1", 987))) {
            qp = end.queuePairOf(end.dial(raw.address(), privateData));
            peer = raw.accept();
        }
        return peer.readAvailable();
    }

    Slab postReceive(int length) {
        Slab slab = rig.slab(Math.max(length, 1));
        end.post(() -> qp.postRecv(1, slab, 0, length));
        return slab;
    }

    Slab slabOf(byte[] bytes) {
        Slab slab = rig.slab(bytes.length + 1);
        slab.memory().copyFrom(MemorySegment.ofArray(bytes));
        return slab;
    }

    /** The next completion's message, which must lie in this slab. */
    byte[] received(Slab slab) {
        VerbsEnd.Polled polled = end.completions.next();
        assertThat(polled.status()).isEqualTo(CompletionQueue.STATUS_SUCCESS);
        assertThat(polled.opcode()).isEqualTo(CompletionQueue.OPCODE_RECV);
        return VerbsRig.bytes(slab, 0, polled.length());
    }

    /** Returns the count of bytes placed. */
    int revoke(int key) {
        end.post(() -> qp.revokeKey(2, key));
        VerbsEnd.Polled polled = end.completions.next();
        assertThat(polled.opcode()).isEqualTo(CompletionQueue.OPCODE_KEY_REVOKED);
        return polled.length();
    }

    void assertEndsWith(byte[] lastBytes) {
        assertThat(peer.readAvailable())
                .asHexString()
                .isEqualTo(HexFormat.of().withUpperCase().formatHex(lastBytes));
        assertThat(peer.isClosed()).isTrue();
    }

    @Override
    public void close() {
        rig.close();
        assertThat(network.openSockets()).isZero();
        network.close();
    }
}
