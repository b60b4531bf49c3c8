package io.lnet.iwarp;

import static io.lnet.testkit.verbs.IwarpFrames.tagged;
import static io.lnet.testkit.verbs.IwarpFrames.untagged;
import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.memory.Slab;
import io.lnet.testkit.sim.RawPeer;
import io.lnet.testkit.support.Bytes;
import io.lnet.testkit.verbs.VerbsRig;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CompletionQueue;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamTest {
    private static final byte[] EIGHT = Bytes.pattern(8);

    private final Wire wire = new Wire();

    @AfterEach
    void close() {
        wire.close();
    }

    /** The key covers bytes 64 to 127 of its slab, and the receive holds 16 bytes. */
    static Stream<Arguments> faults() {
        return Stream.of(
                fault("an unknown key", 0x1100, key -> Frames.write(key + 1, 64, EIGHT)),
                fault("an older key of the slot", 0x1100, key -> Frames.write(key - 4096, 64, EIGHT)),
                fault("before the buffer", 0x1101, key -> Frames.write(key, 63, EIGHT)),
                fault("past the buffer", 0x1101, key -> Frames.write(key, 121, EIGHT)),
                fault("a high offset", 0x1101, key -> Frames.write(key, (1L << 32) + 64, EIGHT)),
                fault("the sign bit", 0x1101, key -> Frames.write(key, Long.MAX_VALUE - 3, EIGHT)),
                fault("a wrapping offset", 0x1103, key -> Frames.write(key, -4, EIGHT)),
                fault("tagged DDP version", 0x1104, key -> tagged(0xc240, key, 64, EIGHT)),
                fault("a READ response", 0x0206, key -> tagged(0xc142, key, 64, EIGHT)),
                fault("RDMAP version", 0x0205, key -> untagged(0x4183, 0, 0, 1, 0, EIGHT)),
                fault("an untagged WRITE", 0x0206, key -> untagged(0x4140, 0, 0, 1, 0, EIGHT)),
                fault("an unknown opcode", 0x0206, key -> untagged(0x4148, 0, 0, 1, 0, EIGHT)),
                fault("a queue number", 0x1201, key -> untagged(0x4143, 0, 3, 1, 0, EIGHT)),
                fault("a READ request", 0x1202, key -> untagged(0x4141, 0, 1, 1, 0, new byte[28])),
                fault("a skipped message", 0x1203, key -> Frames.send(2, EIGHT)),
                fault("a message offset", 0x1204, key -> untagged(0x4143, 0, 0, 1, 4, EIGHT)),
                fault("a long message", 0x1205, key -> Frames.send(1, new byte[17])),
                fault("untagged DDP version", 0x1206, key -> untagged(0x4043, 0, 0, 1, 0, EIGHT)),
                fault("invalidating an unknown key", 0x0109, key -> untagged(0x4144, key + 1, 0, 1, 0, EIGHT)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void aBadSegmentDrawsItsTerminateAndEndsTheConnection(String name, int code, IntFunction<byte[]> segment) {
        wire.establish(Wire.PLAIN);
        Slab sink = wire.rig.slab(192);
        byte[] bad = segment.apply(wire.end.openKey(wire.qp, sink, 64, 64));
        wire.postReceive(16);
        wire.peer.send(bad);

        wire.assertEndsWith(Frames.terminate(code, bad));
        wire.end.expect(EventType.RDMA_CM_EVENT_DISCONNECTED);
        assertThat(wire.end.queuePairEvents.unread()).hasSize(1);
        assertThat(wire.end.drain(wire.qp)).singleElement().matches(receive -> receive.status() != 0);
        assertThat(VerbsRig.bytes(sink, 0, 192)).containsOnly(0);
    }

    @Test
    void aLengthThatDoesNotCoverTheHeaderIsTerminated() {
        wire.establish(Wire.PLAIN);
        wire.peer.send(Frames.hex("0011 4143"));
        wire.assertEndsWith(Frames.terminate(0x1000));
    }

    @Test
    void aKeyMeansNothingOnAnotherConnectionWhichAloneIsClosed() {
        wire.establish(Wire.PLAIN);
        RawPeer owner = wire.peer;
        Slab sink = wire.rig.slab(8);
        byte[] write = Frames.write(wire.end.openKey(wire.qp, sink, 0, 8), 0, EIGHT);
        wire.establish(Wire.PLAIN);
        wire.end.openKey(wire.qp, wire.rig.slab(8), 0, 8);

        wire.peer.send(write);
        wire.assertEndsWith(Frames.terminate(0x1100, write));
        assertThat(VerbsRig.bytes(sink, 0, 8)).containsOnly(0);
        owner.send(write);
        assertThat(VerbsRig.bytes(sink, 0, 8)).isEqualTo(EIGHT);
    }

    @Test
    void aKeyRevokedInsideASegmentPlacesNoMore() {
        wire.establish(Wire.PLAIN);
        Slab sink = wire.rig.slab(1000);
        int key = wire.end.openKey(wire.qp, sink, 0, 1000);
        byte[] write = Frames.write(key, 0, Bytes.pattern(1000));
        wire.peer.send(Arrays.copyOf(write, 16 + 400));
        assertThat(wire.revoke(key)).isZero();
        wire.end.openKey(wire.qp, sink, 0, 1000);

        wire.peer.send(Arrays.copyOfRange(write, 16 + 400, write.length));
        wire.assertEndsWith(Frames.terminate(0x1100, write));
        assertThat(VerbsRig.bytes(sink, 400, 600)).containsOnly(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {0x4144, 0x4146})
    void aSendMayInvalidateAKeyWhichKeepsItsCount(int control) {
        wire.establish(Wire.PLAIN);
        int key = wire.end.openKey(wire.qp, wire.rig.slab(16), 0, 16);
        Slab inbox = wire.postReceive(8);
        byte[] late = Frames.write(key, 8, EIGHT);
        wire.peer.send(Bytes.join(Frames.write(key, 0, EIGHT), untagged(control, key, 0, 1, 0, EIGHT), late));

        assertThat(wire.received(inbox)).isEqualTo(EIGHT);
        wire.assertEndsWith(Frames.terminate(0x1100, late));
        assertThat(wire.revoke(key)).isEqualTo(8);
    }

    @Test
    void aSolicitedSendInSegmentsMayHaveAWriteBetweenThem() {
        wire.establish(Wire.PLAIN);
        int key = wire.end.openKey(wire.qp, wire.rig.slab(8), 0, 8);
        Slab inbox = wire.postReceive(11);
        wire.peer.send(Bytes.join(
                untagged(0x0145, 0, 0, 1, 0, Bytes.pattern(3)),
                Frames.write(key, 0, EIGHT),
                untagged(0x4145, 0, 0, 1, 3, EIGHT)));
        assertThat(wire.received(inbox)).isEqualTo(Bytes.join(Bytes.pattern(3), EIGHT));
        assertThat(wire.revoke(key)).isEqualTo(8);
    }

    @Test
    void withNoReceivePostedThePeerIsHeldBackAndNothingIsLost() {
        wire.network.socketBufferBytes(8192);
        wire.establish(Wire.PLAIN);
        for (int i = 1; i <= 200; i++) {
            wire.peer.send(Frames.send(i, Bytes.pattern(300 + i)));
        }
        wire.network.advance(Duration.ofMinutes(5));
        assertThat(wire.peer.undeliveredBytes()).isPositive();
        for (int i = 1; i <= 200; i++) {
            assertThat(wire.received(wire.postReceive(500))).isEqualTo(Bytes.pattern(300 + i));
        }
        assertThat(wire.peer.isClosed()).isFalse();
    }

    @Test
    void writesArePlacedWhileThereIsNoHandlerAndNoReceive() {
        wire.establish(Wire.PLAIN);
        Slab sink = wire.rig.slab(8);
        int key = wire.end.openKey(wire.qp, sink, 0, 8);
        wire.end.leave();
        wire.peer.send(Frames.write(key, 0, EIGHT));
        assertThat(VerbsRig.bytes(sink, 0, 8)).isEqualTo(EIGHT);
    }

    @Test
    void theCrcCoversThePaddingAndGoesLowByteFirst() {
        byte[] fpdu = Frames.withCrc(Frames.send(1, Frames.hex("01 02 03 04 05")));
        wire.establish(Wire.WITH_CRC);
        Slab slab = wire.postReceive(8);
        wire.peer.send(fpdu);
        assertThat(wire.received(slab)).containsExactly(1, 2, 3, 4, 5);
        wire.end.post(() -> wire.qp.postSend(1, slab, 0, 5, false));
        assertThat(wire.peer.readAvailable()).isEqualTo(fpdu).endsWith(Frames.hex("16053efb"));
    }

    @Test
    void aWrongCrcIsTerminatedAndItsBytesDoNotCountAsPlaced() {
        wire.establish(Wire.WITH_CRC);
        int key = wire.end.openKey(wire.qp, wire.rig.slab(8), 0, 8);
        byte[] damaged = Frames.withCrc(Frames.write(key, 0, EIGHT));
        damaged[20] ^= 1;
        wire.peer.send(damaged);
        wire.assertEndsWith(Frames.withCrc(Frames.terminate(0x2002)));
        assertThat(wire.revoke(key)).isZero();
    }

    @Test
    void aPeersTerminateEndsTheConnectionWithoutAnAnswer() {
        wire.establish(Wire.PLAIN);
        wire.peer.send(Frames.terminate(0x1100));
        wire.assertEndsWith(Frames.NO_DATA);
        wire.end.expect(EventType.RDMA_CM_EVENT_DISCONNECTED);
        assertThat(wire.end.queuePairEvents.unread()).containsExactly(AsyncEvent.QP_FATAL);
    }

    @Test
    void aResetFlushesWorkThatAPeerWhoDoesNotReadHasHeldUp() {
        wire.establish(Wire.PLAIN);
        wire.peer.send(Frames.write(0, 0, Frames.NO_DATA));
        Slab slab = wire.rig.slab(1 << 20);
        wire.end.post(() -> wire.qp.postWrite(4, slab, 0, 1 << 20, 0, 1, false));
        wire.network.runUntilIdle();
        wire.peer.reset();
        wire.end.expect(EventType.RDMA_CM_EVENT_DISCONNECTED);
        assertThat(wire.end.drain(wire.qp))
                .singleElement()
                .matches(write -> write.wrId() == 4 && write.status() == CompletionQueue.STATUS_FLUSHED);
    }

    @Test
    void aReceiveInFreedMemoryEndsOnlyItsConnection() {
        wire.establish(Wire.PLAIN);
        wire.rig.platform().memory().free(wire.postReceive(8));
        wire.network.runUntilIdle();
        wire.peer.send(Frames.send(1, EIGHT));
        wire.end.expect(EventType.RDMA_CM_EVENT_DISCONNECTED);
        assertThat(wire.establish(Wire.PLAIN)).isEqualTo(Frames.reply(Wire.PLAIN));
    }

    private static Arguments fault(String name, int code, IntFunction<byte[]> segment) {
        return Arguments.of(name, code, segment);
    }
}
