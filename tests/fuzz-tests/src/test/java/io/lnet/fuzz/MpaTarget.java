package io.lnet.fuzz;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.testkit.sim.RawListener;
import io.lnet.testkit.sim.RawPeer;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.verbs.IwarpFrames;
import io.lnet.testkit.verbs.VerbsEnd;
import io.lnet.testkit.verbs.VerbsRig;
import io.lnet.verbs.CmEvent;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** Any bytes as an MPA request, and as a reply. Exactly the valid frames are passed on, with their private data. */
final class MpaTarget implements Target {
    private static final int PORT = 987;
    private static final int MARKERS_FLAG = 0x80;

    @Override
    public boolean accepts(byte[] input) {
        try (SimulatedNetwork network = new SimulatedNetwork(input.length)) {
            boolean accepted;
            try (VerbsRig rig = VerbsRig.simulated(new IwarpProvider(), network, "127.0.1.1")) {
                boolean asRequest = acceptsRequest(network, rig, input);
                accepted = acceptsReply(network, rig, input) || asRequest;
            }
            assertThat(network.openSockets()).isZero();
            return accepted;
        }
    }

    private static boolean acceptsRequest(SimulatedNetwork network, VerbsRig rig, byte[] input) {
        VerbsEnd end = rig.end(0);
        end.listen(PORT);
        RawPeer peer = RawPeer.connect(network, SimulatedNetwork.address("127.0.2.1", 0), rig.address(PORT));
        peer.send(input);
        byte[] expected = privateDataOf(input, IwarpFrames.REQUEST_KEY);
        if (expected == null || !isSupported(input)) {
            network.advance(Duration.ofMinutes(1));
            assertThat(end.events.unread()).isEmpty();
            assertThat(peer.isClosed()).isTrue();
            return false;
        }
        CmEvent request = end.expect(EventType.RDMA_CM_EVENT_CONNECT_REQUEST);
        assertThat(request.privateData()).isEqualTo(expected);
        byte[] answer = {1, 2, 3};
        end.accept(request.id(), answer);
        byte[] reply = peer.readAvailable();
        // Bytes behind the request may end the connection, and its reset may overtake the reply.
        if (!peer.isClosed()) {
            assertThat(privateDataOf(reply, IwarpFrames.REPLY_KEY)).isEqualTo(answer);
            assertThat(reply[16] & IwarpFrames.CRC_FLAG).isEqualTo(input[16] & IwarpFrames.CRC_FLAG);
            assertThat(reply[17]).isEqualTo(input[17]);
        }
        return true;
    }

    private static boolean acceptsReply(SimulatedNetwork network, VerbsRig rig, byte[] input) {
        VerbsEnd end = rig.end(1);
        try (RawListener listener = RawPeer.listen(network, SimulatedNetwork.address("127.0.2.1", PORT))) {
            end.dial(listener.address(), new byte[0]);
            listener.accept().send(input);
        }
        CmEvent outcome = end.events.next();
        byte[] expected = privateDataOf(input, IwarpFrames.REPLY_KEY);
        boolean rejects = expected != null && (input[16] & IwarpFrames.REJECT_FLAG) != 0;
        boolean established = outcome.type() == EventType.RDMA_CM_EVENT_ESTABLISHED;
        assertThat(outcome.type() == EventType.RDMA_CM_EVENT_REJECTED).isEqualTo(rejects);
        if (established) {
            assertThat(expected != null && isSupported(input)).isTrue();
        }
        if (established || rejects) {
            assertThat(outcome.privateData()).isEqualTo(expected);
        }
        return established || rejects;
    }

    /** Null unless the bytes begin with a whole frame. */
    private static byte[] privateDataOf(byte[] bytes, String key) {
        if (bytes.length < IwarpFrames.MPA_HEADER_BYTES || !new String(bytes, 0, key.length(), US_ASCII).equals(key)) {
            return null;
        }
        int length = ByteBuffer.wrap(bytes).getChar(18);
        int depths = bytes[17] == 2 && (bytes[16] & IwarpFrames.ENHANCED_FLAG) != 0 ? 4 : 0;
        return length < depths || length > 512 || length > bytes.length - IwarpFrames.MPA_HEADER_BYTES
                ? null
                : Arrays.copyOfRange(
                        bytes, IwarpFrames.MPA_HEADER_BYTES + depths, IwarpFrames.MPA_HEADER_BYTES + length);
    }

    private static boolean isSupported(byte[] frame) {
        return (frame[16] & MARKERS_FLAG) == 0 && (frame[17] == 1 || frame[17] == 2);
    }

    @Override
    public List<byte[]> seeds() {
        byte[] peerToPeer = {(byte) 0xc0, 1, (byte) 0xc0, 1, 7, 7};
        return List.of(
                IwarpFrames.mpa(IwarpFrames.REQUEST_KEY, IwarpFrames.CRC_FLAG, 1, new byte[] {9, 8, 8}),
                IwarpFrames.mpa(IwarpFrames.REQUEST_KEY, IwarpFrames.ENHANCED_FLAG, 2, peerToPeer),
                IwarpFrames.mpa(IwarpFrames.REPLY_KEY, IwarpFrames.ENHANCED_FLAG, 2, new byte[8]),
                IwarpFrames.mpa(
                        IwarpFrames.REPLY_KEY, IwarpFrames.ENHANCED_FLAG | IwarpFrames.REJECT_FLAG, 2, new byte[6]));
    }
}
