package io.lnet.rdmacore;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.memory.Slab;
import io.lnet.guest.Shell;
import io.lnet.guest.SoftRoce;
import io.lnet.testkit.verbs.VerbsEnd;
import io.lnet.testkit.verbs.VerbsEnd.Polled;
import io.lnet.testkit.verbs.VerbsRig;
import io.lnet.verbs.CmId;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.QueuePair;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The provider against rdma-core's own example programs. */
public class ForeignPeersInGuest {
    private static final String ADDRESS = SoftRoce.FIRST.getHostAddress();
    private static final int MESSAGE_BYTES = 16;
    private static final int PINGS = 3;
    private static final int PING_BYTES = 60_000;

    private final VerbsRig rig = Rigs.open(true);
    private final VerbsEnd end = rig.end(0);
    private final Slab message = rig.slab(2 * MESSAGE_BYTES);

    @AfterEach
    void closeRig() {
        rig.close();
    }

    /** rping expects its text to be read and written back. We never READ, so we write the text that it is known to make. */
    @Test
    void rpingConnectsAndValidatesWhatWeWriteToIt() throws Exception {
        end.listen(7174);
        CompletableFuture<String> rping =
                Shell.start("rping", "-c", "-V", "-a", ADDRESS, "-p", "7174", "-C", "" + PINGS, "-S", "" + PING_BYTES);
        CmId id = end.expect(EventType.RDMA_CM_EVENT_CONNECT_REQUEST).id();
        QueuePair qp = end.createQueuePair(id, VerbsEnd.DEPTH);
        for (int i = 0; i < 2 * PINGS; i++) {
            end.post(() -> qp.postRecv(1, message, 0, MESSAGE_BYTES));
        }
        end.run(() -> id.accept(VerbsEnd.param(Rigs.NO_DATA)));
        end.expect(EventType.RDMA_CM_EVENT_ESTABLISHED);

        Slab text = rig.slab(PING_BYTES);
        for (int ping = 0; ping < PINGS; ping++) {
            nextAdvertisement();
            end.post(() -> qp.postSend(2, message, MESSAGE_BYTES, MESSAGE_BYTES, false));
            ByteBuffer sink = nextAdvertisement();
            text.memory().copyFrom(MemorySegment.ofArray(textOf(ping)));
            end.post(() -> qp.postWrite(3, text, 0, PING_BYTES, sink.getLong(0), sink.getInt(8), false));
            end.post(() -> qp.postSend(4, message, MESSAGE_BYTES, MESSAGE_BYTES, false));
        }
        end.expect(EventType.RDMA_CM_EVENT_DISCONNECTED);
        assertThat(rping.get(60, TimeUnit.SECONDS)).doesNotContain("mismatch");
    }

    @Test
    void weConnectToRdmaServerAndExchangeAMessage() throws Exception {
        CompletableFuture<String> server = Shell.start("rdma_server", "-s", ADDRESS, "-p", "7471");
        Shell.await(
                "rdma_server to listen",
                () -> Shell.run("rdma", "resource", "show", "cm_id"),
                ids -> ids.lines().anyMatch(id -> id.contains("LISTEN") && id.contains(":7471")));
        QueuePair qp = end.queuePairOf(end.dial(rig.address(7471), Rigs.NO_DATA));
        message.memory().fill((byte) 1);
        end.post(() -> qp.postRecv(1, message, 0, MESSAGE_BYTES));
        end.expect(EventType.RDMA_CM_EVENT_ESTABLISHED);
        end.post(() -> qp.postSend(2, message, MESSAGE_BYTES, MESSAGE_BYTES, false));

        assertReceived(end.completions.next());
        assertThat(VerbsRig.bytes(message, 0, MESSAGE_BYTES)).containsOnly(0);
        assertThat(server.get(60, TimeUnit.SECONDS)).contains("end 0");
    }

    /** An address, a key and a size, all big-endian. */
    private ByteBuffer nextAdvertisement() {
        assertReceived(end.completions.next());
        ByteBuffer advertisement =
                ByteBuffer.wrap(message.memory().asSlice(0, MESSAGE_BYTES).toArray(JAVA_BYTE));
        assertThat(advertisement.getInt(12)).isEqualTo(PING_BYTES);
        return advertisement;
    }

    private static void assertReceived(Polled polled) {
        assertThat(polled)
                .isEqualTo(new Polled(
                        1,
                        CompletionQueue.STATUS_SUCCESS,
                        CompletionQueue.OPCODE_RECV,
                        MESSAGE_BYTES,
                        polled.qpNumber()));
    }

    /** A heading, the characters from A to z over and over, starting one later for each ping, and a zero. */
    private static byte[] textOf(int ping) {
        ByteBuffer text = ByteBuffer.allocate(PING_BYTES).put(("rdma-ping-" + ping + ": ").getBytes(US_ASCII));
        for (int i = ping; text.remaining() > 1; i++) {
            text.put((byte) ('A' + i % ('z' - 'A' + 1)));
        }
        return text.array();
    }
}
