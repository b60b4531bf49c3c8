package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.testkit.sim.RawPeer;
import io.lnet.testkit.support.Bytes;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ZeroCopyTest extends ProtocolFixture {
    @Test
    void acknowledgesOnBulkInOnceThePayloadIsReadEvenIfItIsDropped() {
        node.start(SELF);
        node.bytesKept = 0;
        Links links = openAll(HIGHER);
        byte[] frame = HIGHER.put(20_000, 2, 0);
        links.control().send(Arrays.copyOf(frame, frame.length - 1));
        assertThat(links.bulkIn().available()).isZero();
        links.control().send(new byte[1]);
        assertThat(links.bulkIn().readAvailable()).isEqualTo(HIGHER.noop(0, 2));
    }

    @Test
    void acknowledgesOnTheSameConnectionWhenThereIsNoBulkIn() {
        node.start(SELF);
        assertThat(open(HIGHER, Wire.CONTROL).send(HIGHER.put(1, -1, 0)).readAvailable())
                .isEqualTo(HIGHER.noop(0, -1));
    }

    @Test
    void version3FoldsAcksIntoRangesAndPairs() {
        assertThat(acksFor(HIGHER, 3, 4, 2, 7, 9, 11))
                .isEqualTo(Bytes.join(HIGHER.noop(2, 4), HIGHER.noop(9, 7), HIGHER.noop(0, 11)));
    }

    @Test
    void version2AcknowledgesEachCookieByItself() {
        assertThat(acksFor(HIGHER.inVersion(2), 2, 3)).isEqualTo(Bytes.join(HIGHER.noop(0, 2), HIGHER.noop(0, 3)));
    }

    private byte[] acksFor(Wire peer, int... cookies) {
        network.shortTransfers(false);
        node.start(SELF);
        byte[][] frames =
                IntStream.of(cookies).mapToObj(cookie -> peer.put(1, cookie, 0)).toArray(byte[][]::new);
        return open(peer, Wire.CONTROL).send(Bytes.join(frames)).readAvailable();
    }

    @Test
    void anAckThatHasBegunToLeaveIsNotChanged() {
        node.start(SELF);
        Links links = openAll(HIGHER);
        network.socketBufferBytes(10);
        links.control().send(HIGHER.put(1, 2, 0)).send(HIGHER.put(1, 3, 0));
        assertThat(links.bulkIn().readAvailable()).isEqualTo(Bytes.join(HIGHER.noop(0, 2), HIGHER.noop(0, 3)));
    }

    @Test
    void aPeerThatNeverReadsItsAcksCannotFillTheHeap() {
        network.socketBufferBytes(4096);
        node.start(SELF);
        Wire peer = HIGHER.inVersion(2);
        byte[][] frames = IntStream.range(2, 4096 + 1000)
                .mapToObj(cookie -> peer.put(0, cookie, 0))
                .toArray(byte[][]::new);
        assertThat(open(peer, Wire.ANY).send(Bytes.join(frames)).isClosed()).isTrue();
        assertThat(logLines()).singleElement().asString().contains("does not read");
    }

    @Test
    void asksForNoAckByDefault() {
        node.start(SELF);
        RawPeer link = openAll(HIGHER).bulkOut();
        RecordedMessage send = node.put(HIGHER.nid(), Header.MTU);
        assertThat(Wire.fields(link.readAvailable()).getLong(8)).isZero();
        assertEnded(send, 0, HealthStatus.OK);
    }

    @ParameterizedTest
    @CsvSource({"0,0,''", "0,1,''", "0,3,3", "3,3,3", "2,4,234", "5,2,25"})
    void eachNoopFormEndsExactlyTheSendsThatItNames(long cookie0, long cookie1, String ended) {
        Links links = sendCookies2To5();
        links.bulkOut().send(HIGHER.noop(cookie0, cookie1));
        assertThat(endedCookies()).isEqualTo(ended);
        assertThat(links.all()).noneMatch(RawPeer::isClosed).allMatch(link -> link.available() == 0);
    }

    @Test
    void anLnetFrameCanCarryAnAck() {
        sendCookies2To5().control().send(HIGHER.put(1, 0, 4));
        assertThat(endedCookies()).isEqualTo("4");
        assertThat(node.arrivals).singleElement().matches(RecordedMessage::isIntact);
    }

    @ParameterizedTest
    @CsvSource({"0,6", "0,2", "3,6", "9,3", "3,-1", "1,-1"})
    void anUnknownOrRepeatedCookieClosesTheConnections(long cookie0, long cookie1) {
        Links links = sendCookies2To5();
        links.bulkOut().send(HIGHER.noop(0, 2)).send(HIGHER.noop(cookie0, cookie1));
        assertThat(links.all()).allMatch(RawPeer::isClosed);
    }

    @Test
    void aMissingAckIsALocalErrorAfterTheTimeout() {
        Links links = sendCookies2To5();
        passSeconds(49);
        assertThat(endedCookies()).isEmpty();
        passSeconds(1);
        node.sends.forEach(send -> assertEnded(send, Errno.ETIMEDOUT, HealthStatus.LOCAL_ERROR));
        assertThat(links.all()).allMatch(RawPeer::isClosed);
    }

    @Test
    void aCloseBeforeTheAckIsALocalError() {
        sendCookies2To5().control().close();
        node.sends.forEach(send -> assertEnded(send, Errno.ECONNRESET, HealthStatus.LOCAL_ERROR));
    }

    @Test
    void noAckIsAskedForWhileItCouldOnlyQueueBehindThePeersMessages() {
        node.start(SELF, "zc_min_payload=16384");
        RawPeer control = open(HIGHER, Wire.CONTROL);
        node.put(HIGHER.nid(), 16_384);
        assertThat(Wire.fields(control.readAvailable()).getLong(8)).isZero();
        assertEnded(node.sends.getFirst(), 0, HealthStatus.OK);
    }

    private Links sendCookies2To5() {
        node.start(SELF, "zc_min_payload=16384");
        Links links = openAll(HIGHER);
        for (long cookie = 2; cookie <= 5; cookie++) {
            node.put(HIGHER.nid(), 16_384);
            assertThat(Wire.fields(links.bulkOut().readAvailable()).getLong(8)).isEqualTo(cookie);
        }
        return links;
    }

    private String endedCookies() {
        return node.sends.stream()
                .filter(send -> send.status == HealthStatus.OK)
                .map(send -> Long.toString(send.header.matchBits() + 2))
                .collect(Collectors.joining());
    }
}
