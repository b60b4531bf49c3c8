package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.message.Header;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.testkit.sim.RawPeer;
import io.lnet.testkit.support.Bytes;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the data path costs, counted in calls, copies and buffers. */
class BatchingTest extends ProtocolFixture {
    private static final long READ_BUFFER_BYTES = 132 * 1024;
    private static final int KEPT_BUFFERS = 64;

    @BeforeEach
    void start() {
        network.shortTransfers(false);
        node.start(SELF);
    }

    @Test
    void aBurstOfSmallFramesTakesOneRead() {
        open(HIGHER, Wire.CONTROL).send(repeat(64, HIGHER.put(256)));
        assertThat(node.arrivals).hasSize(64).allMatch(RecordedMessage::isIntact);
        assertThat(node.counted(Counter.READS)).isOne();
    }

    @Test
    void laterBurstsAreTakenInPartsSoThatTheNextHopCanStart() {
        RawPeer link = open(HIGHER, Wire.CONTROL);
        link.send(HIGHER.put(256));
        link.send(repeat(64, HIGHER.put(256)));
        assertThat(node.arrivals).hasSize(65).allMatch(RecordedMessage::isIntact);
        assertThat(node.counted(Counter.READS)).isEqualTo(1 + 2);
    }

    @Test
    void aStreamOfPagesOnABulkConnectionIsReadAheadToo() {
        open(HIGHER, Wire.BULK_OUT).send(repeat(200, HIGHER.put(4096)));
        assertThat(node.arrivals).hasSize(200).allMatch(RecordedMessage::isIntact);
        assertThat(node.counted(Counter.READS)).isLessThan(40);
    }

    @Test
    void aBulkStreamIsNotCopiedAndTakesOneReadForEachFrame() {
        open(HIGHER, Wire.BULK_OUT).send(repeat(10, Bytes.join(HIGHER.put(4097), HIGHER.put(1000))));
        assertThat(node.arrivals).hasSize(20).allMatch(RecordedMessage::isIntact);
        assertThat(node.counted(Counter.BULK_BYTES_COPIED)).isZero();
        assertThat(node.counted(Counter.READS)).isLessThanOrEqualTo(21);
    }

    @Test
    void readAheadStopsAtTheFirstBulkFrame() {
        open(HIGHER, Wire.CONTROL).send(repeat(4, HIGHER.put(Header.MTU)));
        assertThat(node.arrivals).hasSize(4).allMatch(RecordedMessage::isIntact);
        assertThat(node.counted(Counter.BULK_BYTES_COPIED)).isBetween(1L, READ_BUFFER_BYTES);
    }

    @Test
    void theSendsOfOneBatchLeaveInOneWrite() {
        RawPeer link = open(HIGHER, Wire.CONTROL);
        node.sendLater(HIGHER.nid(), IntStream.generate(() -> 256).limit(64).toArray());
        assertThat(link.available()).isEqualTo(64 * (96 + 256));
        assertThat(node.counted(Counter.WRITES)).isOne();
    }

    @Test
    void aBatchLargerThanOneFlushStillLeaves() {
        RawPeer link = open(HIGHER, Wire.CONTROL);
        node.sendLater(HIGHER.nid(), IntStream.generate(() -> 1).limit(1500).toArray());
        assertThat(link.available()).isEqualTo(1500 * 97);
    }

    @Test
    void idlePeersHoldNoBuffersAndWaitingOnesABoundedNumber() {
        int before = node.lndSlabs();
        // All of these belong to one loop.
        List<RawPeer> links = IntStream.range(0, 2 * KEPT_BUFFERS)
                .mapToObj(i -> open(Wire.of("127.1." + i + ".1@tcp"), Wire.CONTROL))
                .toList();
        byte[] frames = repeat(3, HIGHER.put(200));
        links.forEach(link -> link.send(Arrays.copyOf(frames, 50)));
        assertThat(node.lndSlabs() - before).isOne();

        node.arrivalsWait = true;
        links.forEach(link -> link.send(Arrays.copyOfRange(frames, 50, frames.length)));
        assertThat(node.lndSlabs() - before).isEqualTo(KEPT_BUFFERS + 1);
        for (int i = 0; i < 3 * links.size(); i++) {
            node.resume(node.arrivals.get(i));
        }
        assertThat(node.arrivals).allMatch(RecordedMessage::isIntact);
        assertThat(node.lndSlabs() - before).isEqualTo(KEPT_BUFFERS + 1);
    }

    private static byte[] repeat(int times, byte[] frame) {
        return Bytes.join(Collections.nCopies(times, frame).toArray(byte[][]::new));
    }
}
