package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.testkit.support.Bytes;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** A peer claims to have filled a buffer that still holds an earlier message, and writes only its start. */
class StaleMemoryTest extends SceneFixture {
    private static final int OFFERED = 50_000;
    private static final int WRITTEN = 100;
    private static final byte STALE = 0x5A;

    private RecordedMessage putShort(TestNode node) {
        node.onArrival = arrival -> arrival.slab.memory().fill(STALE);
        ScriptedPeer peer = scene.peer(2);
        peer.connect(node.start().nid, 8);
        Frame ack = peer.requestPut(OFFERED);
        peer.write(ack, WRITTEN);
        peer.finish(FrameType.PUT_DONE, ack.sinkCookie(), OFFERED);
        return node.arrivals.getLast();
    }

    private TestNode nodeOnAnAdapter() {
        TestNode node = scene.node(1);
        node.faults.poseAsAdapter();
        return node;
    }

    @Test
    void onIwarpTheMessageFails() {
        putShort(scene.node(1)).assertEnded(Errno.EPROTO, HealthStatus.REMOTE_ERROR);
    }

    @Test
    void aSiteCanChooseToHaveNothingZeroed() {
        TestNode node = nodeOnAnAdapter().with("scrub_buffers", 0);

        putShort(node).assertOk();

        assertThat(node.counter("scrubbed_bytes")).isZero();
    }

    @Test
    void onAnAdapterZerosGoOnInPlaceOfTheEarlierBytes() {
        RecordedMessage arrival = putShort(nodeOnAnAdapter());

        arrival.assertOk();
        assertThat(arrival.payload()).isEqualTo(Arrays.copyOf(Bytes.pattern(WRITTEN), OFFERED));
        assertThat(arrival.slab.memory().get(ValueLayout.JAVA_BYTE, RecordedMessage.OFFSET - 1))
                .isEqualTo(STALE);
    }
}
