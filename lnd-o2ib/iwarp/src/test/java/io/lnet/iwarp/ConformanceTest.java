package io.lnet.iwarp;

import static io.lnet.testkit.verbs.IwarpFrames.untagged;
import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.memory.Slab;
import io.lnet.testkit.sim.RawPeer;
import io.lnet.testkit.support.Bytes;
import java.nio.ByteBuffer;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rules of the RFCs, and of Declarative Services, that no exchange with siw shows. */
class ConformanceTest {
    private final Wire wire = new Wire();

    @AfterEach
    void close() {
        wire.close();
    }

    /** RFC 6581, 9.1. */
    @ParameterizedTest
    @CsvSource({
        "10 02 0004 3fff 0001, 10 02 0004 0000 3fff",
        "10 02 0004 0001 3fff, 10 02 0004 3fff 0000",
        "10 02 0004 bfff bfff, 10 02 0004 bfff bfff"
    })
    void aDepthThatIsLeftToTheApplicationsIsConfirmed(String request, String reply) {
        assertThat(wire.establish(request)).isEqualTo(Frames.reply(reply));
    }

    @Test
    void newSettingsHoldForNewConnectionsAndBadOnesChangeNothing() {
        wire.establish(Wire.PLAIN);
        RawPeer earlier = wire.peer;
        Slab slab = wire.postReceive(8);
        IwarpProvider provider = (IwarpProvider) wire.rig.provider();

        provider.reconfigure(Map.of("crc", "true"));
        provider.reconfigure(Map.of("crc", "perhaps"));

        assertThat(wire.establish(Wire.PLAIN)).isEqualTo(Frames.reply(Wire.WITH_CRC));
        earlier.send(Frames.send(1, Bytes.pattern(8)));
        assertThat(wire.received(slab)).isEqualTo(Bytes.pattern(8));
    }

    /** RFC 5044, 3. */
    @Test
    void noSegmentIsLongerThanMpaAllows() {
        wire.establish(Wire.PLAIN);
        wire.peer.send(Frames.write(1, 0, Frames.NO_DATA));
        Slab slab = wire.slabOf(Bytes.pattern(70_000));

        wire.end.post(() -> wire.qp.postSend(1, slab, 0, 70_000, false));

        int length = ByteBuffer.wrap(wire.peer.read(2)).getChar();
        assertThat(length).isBetween(64_000, 64_768);
    }

    /** RFC 5040, 7.2. */
    @Test
    void aKeyCanBeInvalidatedOnlyOnce() {
        wire.establish(Wire.PLAIN);
        int key = wire.end.openKey(wire.qp, wire.rig.slab(8), 0, 8);
        wire.postReceive(8);
        wire.postReceive(8);
        byte[] again = untagged(0x4144, key, 0, 2, 0, Frames.NO_DATA);

        wire.peer.send(Bytes.join(untagged(0x4144, key, 0, 1, 0, Frames.NO_DATA), again));

        wire.assertEndsWith(Frames.terminate(0x0109, again));
    }

    /** RFC 5040, 7.1. */
    @Test
    void aLocalFailureIsToldToThePeer() {
        wire.establish(Wire.PLAIN);
        Slab slab = wire.postReceive(8);
        wire.rig.platform().memory().free(slab);
        wire.network.runUntilIdle();

        wire.peer.send(Frames.send(1, Bytes.pattern(8)));

        wire.assertEndsWith(Frames.terminate(0));
    }
}
