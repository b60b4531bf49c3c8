package io.lnet.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.memory.Slab;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.testkit.sim.RawPeer;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.support.Bytes;
import io.lnet.testkit.verbs.IwarpFrames;
import io.lnet.testkit.verbs.VerbsEnd;
import io.lnet.testkit.verbs.VerbsRig;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.QueuePair;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Any stream on an established iWARP connection. The provider must deliver and place what {@link DdpModel} does, however
 * the stream is cut into reads, and touch no other byte. The first byte switches CRCs on and chooses the cuts.
 */
final class DdpTarget implements Target {
    private static final int PORT = 987;
    private static final int RECEIVES_AT = 1024;
    private static final int RECEIVE_STRIDE = 256;
    private static final int SLAB_BYTES = 2048;

    /** A connection with its key open and its receives posted. */
    private static final class Connection implements AutoCloseable {
        final SimulatedNetwork network;
        final VerbsRig rig;
        final VerbsEnd end;
        final RawPeer peer;
        final QueuePair qp;
        final Slab slab;
        final int key;

        Connection(int seed, boolean crc) {
            network = new SimulatedNetwork(seed);
            rig = VerbsRig.simulated(new IwarpProvider(), network, "127.0.1.1");
            end = rig.end(0);
            end.listen(PORT);
            peer = RawPeer.connect(network, SimulatedNetwork.address("127.0.2.1", 0), rig.address(PORT))
                    .send(IwarpFrames.mpa(IwarpFrames.REQUEST_KEY, crc ? IwarpFrames.CRC_FLAG : 0, 1, new byte[0]));
            qp = end.accept(end.expect(EventType.RDMA_CM_EVENT_CONNECT_REQUEST).id(), new byte[0]);
            slab = rig.slab(SLAB_BYTES);
            key = end.openKey(qp, slab, DdpModel.KEY_AT, DdpModel.KEY_BYTES);
            IntStream.range(0, DdpModel.RECEIVES)
                    .forEach(i -> end.post(() -> qp.postRecv(i, slab, receiveAt(i), DdpModel.RECEIVE_BYTES)));
        }

        @Override
        public void close() {
            try (network) {
                rig.close();
                assertThat(network.openSockets()).isZero();
            }
        }
    }

    @Override
    public boolean accepts(byte[] input) {
        int mode = Script.byteAt(input, 0);
        boolean crc = mode % 2 == 1;
        byte[] stream = Script.from(input, 1);
        try (Connection connection = new Connection(mode, crc)) {
            DdpModel model = new DdpModel(stream, connection.key, crc);
            connection.peer.send(stream);
            if (model.sound) {
                assertThat(connection.peer.isClosed()).isFalse();
            }
            connection.end.post(() -> connection.qp.revokeKey(DdpModel.RECEIVES, connection.key));
            List<VerbsEnd.Polled> completions = connection.end.drain(connection.qp);

            assertThat(completions.stream().map(VerbsEnd.Polled::wrId)).containsExactlyInAnyOrder(0L, 1L, 2L, 3L);
            assertThat(succeeded(completions, CompletionQueue.OPCODE_RECV).stream()
                            .map(done -> VerbsRig.bytes(connection.slab, receiveAt(done.wrId()), done.length())))
                    .containsExactlyElementsOf(model.messages);
            assertThat(succeeded(completions, CompletionQueue.OPCODE_KEY_REVOKED)
                            .getFirst()
                            .length())
                    .as("the bytes reported as placed")
                    .isLessThanOrEqualTo(model.written.nextClearBit(0));
            assertMemory(VerbsRig.bytes(connection.slab, 0, SLAB_BYTES), model);
            return model.sound && stream.length > 0;
        }
    }

    private static void assertMemory(byte[] memory, DdpModel model) {
        byte[] expected = new byte[SLAB_BYTES];
        System.arraycopy(model.sink, 0, expected, DdpModel.KEY_AT, DdpModel.KEY_BYTES);
        model.unsettled.stream().forEach(i -> expected[DdpModel.KEY_AT + i] = memory[DdpModel.KEY_AT + i]);
        for (int i = 0; i < DdpModel.RECEIVES; i++) {
            System.arraycopy(memory, receiveAt(i), expected, receiveAt(i), DdpModel.RECEIVE_BYTES);
        }
        assertThat(Arrays.mismatch(memory, expected)).as("the first wrong byte").isNegative();
    }

    private static List<VerbsEnd.Polled> succeeded(List<VerbsEnd.Polled> completions, int opcode) {
        return completions.stream()
                .filter(done -> done.opcode() == opcode && done.status() == CompletionQueue.STATUS_SUCCESS)
                .toList();
    }

    private static int receiveAt(long index) {
        return RECEIVES_AT + (int) index * RECEIVE_STRIDE;
    }

    @Override
    public List<byte[]> seeds() {
        int key;
        try (Connection connection = new Connection(0, false)) {
            key = connection.key;
        }
        byte[] text = {1, 2, 3, 4, 5};
        byte[] firstSend = IwarpFrames.untagged(IwarpFrames.LAST_SEND, 0, 0, 1, 0, text);
        byte[] lastBytes = IwarpFrames.tagged(
                IwarpFrames.LAST_WRITE, key, DdpModel.KEY_AT + DdpModel.KEY_BYTES - text.length, text);
        return List.of(
                Bytes.join(new byte[] {0}, lastBytes, firstSend),
                Bytes.join(new byte[] {1}, withCrc(lastBytes), withCrc(firstSend)),
                Bytes.join(
                        new byte[] {2},
                        IwarpFrames.tagged(0x8140, key, DdpModel.KEY_AT, text),
                        IwarpFrames.tagged(IwarpFrames.LAST_WRITE, key, DdpModel.KEY_AT + text.length, text),
                        IwarpFrames.untagged(0x0144, key, 0, 1, 0, text),
                        IwarpFrames.untagged(0x4144, key, 0, 1, text.length, text)));
    }

    private static byte[] withCrc(byte[] fpdu) {
        return ByteBuffer.wrap(fpdu.clone())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(fpdu.length - 4, DdpModel.sum(fpdu, fpdu.length))
                .array();
    }
}
