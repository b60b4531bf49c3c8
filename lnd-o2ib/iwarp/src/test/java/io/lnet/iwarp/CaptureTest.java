package io.lnet.iwarp;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.memory.Slab;
import io.lnet.testkit.support.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each resource is an extract of one direction of a connection between two kernel Lustre nodes on siw, a frame to a line. */
class CaptureTest {
    private static final int CAPTURED_SEGMENT_BYTES = 1428;

    private final Wire wire = new Wire(new IwarpSettings(false, 2, CAPTURED_SEGMENT_BYTES), 988);
    private final List<byte[]> initiator = frames("siw-initiator.hex");
    private final List<byte[]> responder = frames("siw-responder.hex");
    private final byte[] connReq = Arrays.copyOfRange(initiator.getFirst(), 24, 80);
    private final byte[] connAck = Arrays.copyOfRange(responder.getFirst(), 24, 80);

    @AfterEach
    void close() {
        wire.close();
    }

    @Test
    void theInitiatorsFramesAreAnsweredDecodedAndEncodedAgainByteForByte() {
        assertThat(wire.establish(initiator.getFirst(), connAck)).isEqualTo(responder.getFirst());
        assertThat(wire.request.privateData()).isEqualTo(connReq);
        echo(initiator);
    }

    @Test
    void theRespondersFramesAreAskedForDecodedAndEncodedAgainByteForByte() {
        assertThat(wire.beDialled(connReq)).isEqualTo(initiator.getFirst());
        wire.peer.send(responder.getFirst());
        assertThat(wire.end.expect(EventType.RDMA_CM_EVENT_ESTABLISHED).privateData())
                .isEqualTo(connAck);
        echo(responder);
    }

    private void echo(List<byte[]> frames) {
        List<byte[]> message = new ArrayList<>();
        for (byte[] frame : frames.subList(1, frames.size())) {
            message.add(frame);
            if ((frame[2] & 0x40) != 0) {
                if (frame[2] < 0) {
                    echoWrite(message);
                } else {
                    echoSend(frame);
                }
                assertThat(wire.peer.readAvailable()).isEqualTo(Bytes.join(message.toArray(byte[][]::new)));
                assertThat(wire.end.completions.next().wrId()).isEqualTo(3);
                message.clear();
            }
        }
        assertThat(message).isEmpty();
    }

    private void echoSend(byte[] frame) {
        Slab slab = wire.postReceive(4096);
        wire.peer.send(frame);
        int length = wire.received(slab).length;
        wire.end.post(() -> wire.qp.postSend(3, slab, 0, length, true));
    }

    /** On the way in, the kernel's key and address give way to ours. */
    private void echoWrite(List<byte[]> segments) {
        ByteBuffer first = ByteBuffer.wrap(segments.getFirst());
        Slab slab = wire.rig.slab(1 << 20);
        int key = wire.end.openKey(wire.qp, slab, 0, 1 << 20);
        for (byte[] segment : segments) {
            ByteBuffer ours = ByteBuffer.wrap(segment.clone());
            wire.peer.send(ours.putInt(4, key)
                    .putLong(8, ours.getLong(8) - first.getLong(8))
                    .array());
        }
        int length = wire.revoke(key);
        wire.end.post(() -> wire.qp.postWrite(3, slab, 0, length, first.getLong(8), first.getInt(4), true));
    }

    private static List<byte[]> frames(String resource) {
        try (InputStream in = CaptureTest.class.getResourceAsStream(resource)) {
            return new String(in.readAllBytes(), StandardCharsets.US_ASCII)
                    .lines()
                    .map(Frames::hex)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
