package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.testkit.faults.Fault;
import io.lnet.testkit.faults.Work;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.testkit.support.Bytes;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TransferTest extends SceneFixture {
    private static final int[] SIZES = {0, 1, 3975, 3976, 3977, 4096, 4097, 65_536, Header.MTU - 1, Header.MTU};

    private TestNode node;
    private ScriptedPeer peer;

    private void connectScriptedPeer(boolean bigEndian) {
        node = scene.node(1).start();
        peer = scene.peer(2);
        peer.order = bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        peer.connect(node.nid, 8);
    }

    /** 1 MiB that starts inside a page. */
    private static int[] unalignedPages() {
        int[] lengths = new int[257];
        Arrays.fill(lengths, 4096);
        lengths[0] = 96;
        lengths[256] = 4000;
        return lengths;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void putsAndGetsOfEveryBoundarySizeArriveIntactInBothDirections(int checksums) {
        TestNode first = scene.node(1).with("cksum", checksums).start();
        TestNode second = scene.node(2).with("cksum", checksums).start();
        for (int size : SIZES) {
            for (List<TestNode> pair : List.of(List.of(first, second), List.of(second, first))) {
                TestNode from = pair.getFirst();
                TestNode to = pair.getLast();
                from.put(to.nid, size).assertOk();
                to.arrivals.getLast().assertHolds(size);

                RecordedMessage get = from.get(to.nid, size);
                to.arrivals.getLast().assertOk();
                assertThat(to.arrivals.getLast().directGet).isEqualTo(size > 3976);
                assertThat(get.replyLength).isEqualTo(size > 3976 ? size : -1);
                if (size > 3976) {
                    get.assertHolds(size);
                }
            }
        }
        assertThat(first.counter("established")).isOne();
        assertThat(scene.log()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"8, 8, 0, 1", "32, 8, 4, 1", "255, 255, 0, 1", "8, 8, 16, 3"})
    void aFloodInBothDirectionsArrivesWhole(int firstCredits, int secondCredits, int sends, int connections) {
        TestNode first = scene.node(1).peerCredits(firstCredits).with("conns_per_peer", connections);
        TestNode second = scene.node(2).peerCredits(secondCredits).with("concurrent_sends", sends);
        first.start();
        second.start();
        for (int i = 0; i < 400; i++) {
            first.startPut(second.nid, i % 3 == 0 ? LARGE + i : i);
            second.startPut(first.nid, i % 5 == 0 ? i : LARGE + i);
        }
        scene.network.runUntilIdle();

        for (TestNode each : List.of(first, second)) {
            each.sends.forEach(RecordedMessage::assertOk);
            assertThat(each.arrivals).hasSize(400).allSatisfy(arrival -> arrival.assertHolds(arrival.length));
            assertThat(each.counter("transmits")).isZero();
        }
        assertThat(scene.log()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMegabyteFillsASinkOf257FragmentsByteForByte(boolean bigEndian) {
        connectScriptedPeer(bigEndian);
        RecordedMessage put = node.put(peer.nid, Header.MTU);
        long cookie = peer.expect(FrameType.PUT_REQ).cookie();

        peer.send(
                FrameType.PUT_ACK,
                peer.sink(unalignedPages()).andThen(ack -> ack.cookie(cookie).sinkCookie(-5)));

        Frame done = peer.expect(FrameType.PUT_DONE);
        assertThat(done.cookie()).isEqualTo(-5);
        assertThat(done.status()).isEqualTo(Header.MTU);
        assertThat(peer.gather(unalignedPages())).isEqualTo(Bytes.pattern(Header.MTU));
        put.assertOk();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void severalGetsOf257FragmentsShareTheSendQueue(boolean bigEndian) {
        connectScriptedPeer(bigEndian);
        node.faults.completions(Work.SEND).always(Fault.DELAY);
        Consumer<Frame> sink = peer.sink(unalignedPages());
        for (int i = 0; i < 3; i++) {
            peer.send(FrameType.GET_REQ, peer.getHeader(Header.MTU), sink.andThen(get -> get.cookie(7)));
        }
        assertThat(peer.expect(FrameType.GET_DONE).status()).isEqualTo(Header.MTU);
        assertThat(peer.takeAll()).isEmpty();

        node.faults.clearFaults();
        node.faults.releaseDelayed();
        scene.network.runUntilIdle();

        assertThat(peer.takeAll()).extracting(Frame::status).containsExactly(Header.MTU, Header.MTU);
        assertThat(peer.gather(unalignedPages())).isEqualTo(Bytes.pattern(Header.MTU));
        node.arrivals.forEach(RecordedMessage::assertOk);
    }

    @Test
    void aBigEndianPeerCanPutAndAnswerAGet() {
        connectScriptedPeer(true);
        peer.send(FrameType.IMMEDIATE, peer.putHeader(100), Frame::sign);
        node.arrivals.getLast().assertHolds(100);

        Frame ack = peer.requestPut(LARGE);
        assertThat(ack.cookie()).isEqualTo(42);
        peer.write(ack, LARGE);
        peer.finish(FrameType.PUT_DONE, ack.sinkCookie(), LARGE);
        node.arrivals.getLast().assertHolds(LARGE);

        RecordedMessage get = node.get(peer.nid, LARGE);
        Frame request = peer.expect(FrameType.GET_REQ);
        peer.write(request, 5000);
        peer.finish(FrameType.GET_DONE, request.cookie(), 5000);
        get.assertOk();
        assertThat(get.replyLength).isEqualTo(5000);
        assertThat(get.payload()).startsWith(Bytes.pattern(5000));
    }

    @Test
    void aReceiverThatKeepsLessGetsOnlyThat() {
        TestNode from = scene.node(1).start();
        TestNode to = scene.node(2).start();
        to.onArrival = arrival -> arrival.length = 10;
        for (int size : new int[] {100, LARGE}) {
            from.put(to.nid, size).assertOk();
            to.arrivals.getLast().assertOk();
            assertThat(to.arrivals.getLast().payload()).isEqualTo(Arrays.copyOf(Bytes.pattern(size), 10));
            assertThat(to.arrivals
                            .getLast()
                            .slab
                            .memory()
                            .get(ValueLayout.JAVA_LONG_UNALIGNED, RecordedMessage.OFFSET + 10))
                    .isZero();
        }
    }

    @Test
    void aDroppedPutSucceedsAndAnUnmatchedGetHasNoData() {
        TestNode from = scene.node(1).start();
        TestNode to = scene.node(2).start();
        to.onArrival = arrival -> {
            arrival.discarded = true;
            arrival.length = 0;
        };
        for (int i = 0; i < 20; i++) {
            from.put(to.nid, LARGE).assertOk();
            from.get(to.nid, LARGE).assertEnded(Errno.ENODATA, HealthStatus.REMOTE_ERROR);
        }
        to.arrivals.forEach(RecordedMessage::assertOk);
    }

    @Test
    void aSinkLargerThanThePutIsNotWritten() {
        connectScriptedPeer(false);
        RecordedMessage put = node.put(peer.nid, LARGE);
        long cookie = peer.expect(FrameType.PUT_REQ).cookie();

        peer.send(FrameType.PUT_ACK, peer.sink(LARGE + 1).andThen(ack -> ack.cookie(cookie)));

        assertThat(peer.expect(FrameType.PUT_DONE).status()).isEqualTo(-Errno.EPROTO);
        assertThat(peer.gather(LARGE + 1)).containsOnly(0);
        put.assertEnded(Errno.EPROTO, HealthStatus.REMOTE_ERROR);
    }

    @Test
    void moreFragmentsThanWereAgreedAreTooLong() {
        node = scene.node(1).start();
        peer = scene.peer(2).listen();
        RecordedMessage put = node.put(peer.nid, LARGE);
        peer.accept(peer.ack(Limits.of(8, 2)));
        long cookie = peer.expect(FrameType.PUT_REQ).cookie();

        peer.send(FrameType.PUT_ACK, peer.sink(1, 1, 1).andThen(ack -> ack.cookie(cookie)));

        assertThat(peer.expect(FrameType.PUT_DONE).status()).isEqualTo(-Errno.EMSGSIZE);
        put.assertEnded(Errno.EMSGSIZE, HealthStatus.REMOTE_ERROR);
    }

    @ParameterizedTest(name = "wrote {0}, claimed {1}")
    @CsvSource({"10000, 10001", "9999, 10000", "9999, 9999", "10000, 0", "10000, -2147483648"})
    void aPutWhoseCountIsWrongIsNeverTakenAsWhole(int written, int claimed) {
        connectScriptedPeer(false);
        Frame ack = peer.requestPut(LARGE);
        peer.write(ack, written);

        peer.finish(FrameType.PUT_DONE, ack.sinkCookie(), claimed);

        node.arrivals.getLast().assertEnded(Errno.EPROTO, HealthStatus.REMOTE_ERROR);
        assertThat(peer.isConnected()).isTrue();
    }

    @ParameterizedTest(name = "wrote {0}, claimed {1}")
    @CsvSource({"10000, 10001", "4999, 5000"})
    void aGetWhoseCountIsWrongFails(int written, int claimed) {
        connectScriptedPeer(false);
        RecordedMessage get = node.get(peer.nid, LARGE);
        Frame request = peer.expect(FrameType.GET_REQ);
        peer.write(request, written);

        peer.finish(FrameType.GET_DONE, request.cookie(), claimed);

        get.assertEnded(Errno.EPROTO, HealthStatus.REMOTE_ERROR);
        assertThat(node.counter("bad_transfers")).isOne();
    }

    @Test
    void aPayloadIsHandedOverOnlyOnceItsKeyIsDead() {
        connectScriptedPeer(false);
        node.faults.completions(Work.REVOKE).next(Fault.DELAY);
        Frame ack = peer.requestPut(LARGE);
        assertThat(ack.descriptorBytes()).isEqualTo(LARGE);
        peer.write(ack, LARGE);
        peer.finish(FrameType.PUT_DONE, ack.sinkCookie(), LARGE);
        RecordedMessage arrival = node.arrivals.getLast();
        assertThat(arrival.ends).isZero();

        node.faults.releaseDelayed();
        scene.network.runUntilIdle();
        peer.write(ack, 100);

        arrival.assertHolds(LARGE);
        assertThat(peer.isConnected()).isFalse();
    }

    @Test
    void aSinkThatWasCutShortIsHeldUntilTheFlush() {
        connectScriptedPeer(false);
        node.faults.completions(Work.DRAIN).next(Fault.DELAY);
        peer.write(peer.requestPut(LARGE), 100);

        peer.disconnect();

        RecordedMessage arrival = node.arrivals.getLast();
        arrival.assertEnded(Errno.ECONNABORTED, HealthStatus.NONE);
        assertThat(arrival.holds).isOne();
        node.faults.releaseDelayed();
        scene.network.runUntilIdle();
        assertThat(arrival.holds).isZero();
    }

    @Test
    void anAnswerMayOvertakeItsRequestsCompletion() {
        TestNode from = scene.node(1).start();
        TestNode to = scene.node(2).start();
        from.faults.completions(Work.SEND).next(Fault.DELAY, Fault.DELAY);
        RecordedMessage put = from.put(to.nid, LARGE);
        RecordedMessage get = from.get(to.nid, LARGE);
        assertThat(put.ends + get.ends).isZero();

        from.faults.releaseDelayed();
        scene.network.runUntilIdle();

        put.assertOk();
        get.assertHolds(LARGE);
        to.arrivals.getFirst().assertHolds(LARGE);
    }

    @Test
    void aMessageThatCameBeforeTheDisconnectIsDelivered() {
        connectScriptedPeer(false);
        node.faults.completions(Work.RECEIVE).next(Fault.DELAY);
        peer.sendImmediate(100);

        node.faults.releaseDelayed();
        node.faults.inject(node.faults.connections().getFirst(), EventType.RDMA_CM_EVENT_DISCONNECTED, 0);
        scene.network.runUntilIdle();

        assertThat(node.arrivals).singleElement().satisfies(arrival -> arrival.assertHolds(100));
    }
}
