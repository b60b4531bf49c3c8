package io.lnet.iwarp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.ErrnoException;
import io.lnet.api.memory.Slab;
import io.lnet.testkit.support.Bytes;
import io.lnet.testkit.verbs.VerbsRig;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class CodecTest {
    @Property(seed = "988")
    void anMpaFrameSurvivesARoundTrip(
            @ForAll boolean reply,
            @ForAll @IntRange(max = 255) int flags,
            @ForAll @IntRange(min = 1, max = 2) int revision,
            @ForAll @IntRange(max = 65_535) int ird,
            @ForAll @IntRange(max = 65_535) int ord,
            @ForAll @Size(max = 508) byte[] data)
            throws ErrnoException {
        boolean enhanced = revision == 2 && (flags & MpaFrame.ENHANCED) != 0;
        MpaFrame frame = new MpaFrame(reply, flags, revision, enhanced ? ird : 0, enhanced ? ord : 0, data);
        assertThat(MpaFrame.decode(frame.encode(), reply))
                .usingRecursiveComparison()
                .isEqualTo(frame);
    }

    @Property(seed = "988")
    void aTaggedHeaderSurvivesARoundTrip(
            @ForAll @IntRange(max = 65_521) int payload, @ForAll boolean last, @ForAll int stag, @ForAll long offset) {
        MemorySegment memory = MemorySegment.ofArray(new byte[17]);
        Fpdu.putTagged(memory, 1, payload, last, stag, offset);
        assertThat(List.<Object>of(
                        Fpdu.isTagged(memory, 1),
                        Fpdu.payloadBytes(memory, 1),
                        Fpdu.isLast(memory, 1),
                        Fpdu.opcode(memory, 1),
                        Fpdu.stag(memory, 1),
                        Fpdu.taggedOffset(memory, 1)))
                .containsExactly(true, payload, last, Fpdu.WRITE, stag, offset);
    }

    @Property(seed = "988")
    void anUntaggedHeaderSurvivesARoundTrip(
            @ForAll @IntRange(max = 65_517) int payload,
            @ForAll boolean last,
            @ForAll @IntRange(min = 3, max = 7) int opcode,
            @ForAll int msn,
            @ForAll int offset) {
        MemorySegment memory = MemorySegment.ofArray(new byte[21]);
        Fpdu.putUntagged(memory, 1, payload, last, opcode, msn, offset);
        assertThat(List.<Object>of(
                        Fpdu.isTagged(memory, 1),
                        Fpdu.payloadBytes(memory, 1),
                        Fpdu.isLast(memory, 1),
                        Fpdu.opcode(memory, 1),
                        Fpdu.msn(memory, 1),
                        Fpdu.messageOffset(memory, 1)))
                .containsExactly(false, payload, last, opcode, msn, offset);
    }

    @Property(seed = "988", tries = 100)
    void aWriteAndASendSurviveAnySegmentingAndAnyCutsInTheStream(
            @ForAll long seed,
            @ForAll boolean crc,
            @ForAll @IntRange(min = 128, max = IwarpSettings.MAX_SEGMENT_BYTES) int segmentBytes,
            @ForAll @IntRange(min = 1, max = 150_000) int written,
            @ForAll @IntRange(max = 5000) int sent) {
        try (Wire wire = new Wire(new IwarpSettings(crc, 2, segmentBytes), seed)) {
            wire.beDialled(Frames.NO_DATA);
            wire.peer.send(Frames.reply(crc ? Wire.WITH_CRC : Wire.PLAIN));
            Slab sink = wire.rig.slab(written);
            int key = wire.end.openKey(wire.qp, sink, 0, written);
            Slab inbox = wire.postReceive(sent);
            Slab payload = wire.slabOf(Bytes.pattern(written));
            Slab message = wire.slabOf(Bytes.pattern(sent));
            wire.end.post(() -> wire.qp.postWrite(0, payload, 0, written, 0, key, false));
            wire.end.post(() -> wire.qp.postSend(0, message, 0, sent / 3, message, sent / 3, sent - sent / 3, false));

            byte[] stream = wire.peer.readAvailable();
            Random cuts = new Random(seed);
            for (int at = 0; at < stream.length; ) {
                int next = Math.min(stream.length, at + 1 + cuts.nextInt(cuts.nextBoolean() ? 20 : 20_000));
                wire.peer.send(Arrays.copyOfRange(stream, at, next));
                at = next;
            }

            assertThat(wire.received(inbox)).isEqualTo(Bytes.pattern(sent));
            assertThat(wire.revoke(key)).isEqualTo(written);
            assertThat(VerbsRig.bytes(sink, 0, written)).isEqualTo(Bytes.pattern(written));
        }
    }

    @Property(seed = "988")
    void aDamagedStreamNeverWritesOutsideItsBuffers(@ForAll long seed) {
        try (Wire wire = new Wire(IwarpSettings.DEFAULTS, seed)) {
            wire.establish(Wire.PLAIN);
            Slab slab = wire.rig.slab(320);
            int key = wire.end.openKey(wire.qp, slab, 64, 64);
            wire.end.post(() -> wire.qp.postRecv(1, slab, 192, 64));
            byte[] stream = Bytes.join(Frames.write(key, 64, Bytes.pattern(64)), Frames.send(1, Bytes.pattern(64)));
            Random random = new Random(seed);
            stream[random.nextBoolean() ? random.nextInt(16) : 84 + random.nextInt(20)] ^=
                    (byte) (1 << random.nextInt(8));
            wire.peer.send(Bytes.join(stream, Bytes.pattern(300)));
            for (int guard = 0; guard < 320; guard += 128) {
                assertThat(VerbsRig.bytes(slab, guard, 64)).containsOnly(0);
            }
        }
    }
}
