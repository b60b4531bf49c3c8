package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.lnd.Burst;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.testkit.sim.RawPeer;
import io.lnet.testkit.support.Bytes;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FrameTest extends ProtocolFixture {
    private static final Wire V2 = HIGHER.inVersion(2);

    @Test
    void framesUnderMinBulkTakeControlAndTheRestBulkOut() {
        node.start(SELF);
        Links links = openAll(HIGHER);
        node.put(HIGHER.nid(), 1023 - 96);
        node.put(HIGHER.nid(), 1024 - 96);
        assertThat(links.control().readAvailable())
                .hasSize(1023)
                .startsWith(HIGHER.with(HIGHER.noop(0, 0), 0, 0xC1))
                .endsWith(Bytes.pattern(1023 - 96));
        assertThat(links.bulkOut().available()).isEqualTo(1024);
        assertThat(links.bulkIn().available()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"3,0,false", "3,1,true", "3,2,true", "3,3,false", "2,0,true", "2,3,true"})
    void aLoneConnectionCarriesEverySizeIfItsTypeAllowsMessages(int version, int peerType, boolean carries) {
        node.start(SELF);
        RawPeer link = open(HIGHER.inVersion(version), peerType);
        node.sendLater(HIGHER.nid(), 0, 2000);
        assertThat(link.available()).isEqualTo(carries ? 96 + 2096 : 0);
        link.send(Bytes.join(HIGHER.put(0), HIGHER.put(5000)));
        assertThat(node.arrivals).hasSize(2).allMatch(RecordedMessage::isIntact);
    }

    @Test
    void bulkConnectionsTakeTurnsUnlessOneHasABacklog() {
        node.start(SELF);
        open(HIGHER, Wire.CONTROL);
        RawPeer first = open(HIGHER, Wire.BULK_IN);
        RawPeer second = open(HIGHER, Wire.BULK_IN);
        for (int length : new int[] {2000, 0, 2000, 0}) {
            node.put(HIGHER.nid(), length);
        }
        assertThat(first.readAvailable()).hasSameSizeAs(second.readAvailable());
        RecordedMessage stuck = node.put(HIGHER.nid(), Header.MTU);
        assertEnded(node.put(HIGHER.nid(), 2000), 0, HealthStatus.OK);
        assertEnded(node.put(HIGHER.nid(), 2000), 0, HealthStatus.OK);
        assertThat(stuck.status).isNull();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 5000})
    void skipsWhatTheRouterDoesNotKeep(int kept) {
        node.start(SELF);
        node.bytesKept = kept;
        open(HIGHER, Wire.BULK_OUT)
                .send(Bytes.join(HIGHER.put(Header.MTU), HIGHER.put(40), HIGHER.put(5001), HIGHER.put(1)));
        assertThat(node.arrivals).hasSize(4).allMatch(RecordedMessage::isIntact);
    }

    @Test
    void aWaitingArrivalHoldsThePeerBackForAsLongAsItTakes() {
        node.start(SELF, "keepalive=0");
        node.arrivalsWait = true;
        RawPeer link = open(HIGHER, Wire.BULK_OUT).send(Bytes.join(HIGHER.put(Header.MTU), HIGHER.put(0)));
        passSeconds(200);
        assertThat(link.undeliveredBytes()).isPositive();
        assertThat(node.arrivals).hasSize(1);
        node.resume(node.arrivals.get(0));
        node.resume(node.arrivals.get(1));
        assertThat(node.arrivals).allMatch(RecordedMessage::isIntact);
    }

    @Test
    void aWaitingArrivalWhoseConnectionClosedFailsWhenResumedAndLeavesItsSuccessorAlone() {
        node.start(SELF);
        node.arrivalsWait = true;
        open(HIGHER, Wire.CONTROL).send(HIGHER.put(10)).reset();
        open(HIGHER, Wire.CONTROL).send(HIGHER.put(20));
        node.resume(node.arrivals.get(0));
        assertEnded(node.arrivals.get(0), Errno.ECONNABORTED, HealthStatus.REMOTE_ERROR);
        node.resume(node.arrivals.get(1));
        assertThat(node.arrivals.get(1).isIntact()).isTrue();
    }

    @Test
    void theLinkNidIsTheHandshakesWhateverAHeaderSays() {
        node.start(SELF);
        RawPeer link = open(HIGHER, Wire.CONTROL).send(LOWER.put(1));
        assertThat(node.arrivals.getFirst().neighbour).isEqualTo(HIGHER.nid());
        assertThat(link.send(LOWER.hello(Wire.CONTROL)).isClosed()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "0,194,frame type",
        "4,1,checksum",
        "8,1,cookie",
        "16,5,cookie",
        "48,4,message type",
        "48,2,GET with",
        "52,1048577,limit",
        "52,-1,limit"
    })
    void aMalformedFrameClosesThatPeerOnlyWithOneLogLine(int offset, int value, String logged) {
        node.start(SELF);
        Links bystander = openAll(LOWER);
        Links offender = openAll(HIGHER);
        offender.control().send(HIGHER.with(HIGHER.put(8), offset, value));
        assertThat(offender.all()).allMatch(RawPeer::isClosed);
        assertThat(logLines()).singleElement().asString().contains("127.0.1.10@tcp", logged);
        bystander.control().send(LOWER.put(8));
        assertThat(bystander.all()).noneMatch(RawPeer::isClosed);
        assertThat(node.arrivals.getLast().isIntact()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void version2VerifiesAChecksumIfThereIsOne(boolean bigEndian) {
        node.start(SELF);
        node.bytesKept = 6000;
        Wire peer = bigEndian ? V2.bigEndian() : V2;
        RawPeer link = open(peer, Wire.ANY);
        link.send(Bytes.join(peer.checksummed(peer.put(9000)), peer.checksummed(peer.noop(0, 0)), peer.put(9)));
        assertThat(node.arrivals).hasSize(2).allMatch(RecordedMessage::isIntact);

        byte[] damaged = peer.checksummed(peer.put(9000));
        damaged[8000] ^= 1;
        assertThat(link.send(damaged).isClosed()).isTrue();
        assertEnded(node.arrivals.getLast(), Errno.EPROTO, HealthStatus.REMOTE_ERROR);
    }

    @Test
    void aNoopWithABadChecksumAndAnyChecksumInVersion3CloseTheConnections() {
        node.start(SELF);
        assertThat(open(V2, Wire.ANY).send(V2.with(V2.noop(0, 0), 4, 1)).isClosed())
                .isTrue();
        assertThat(open(LOWER, Wire.CONTROL)
                        .send(LOWER.checksummed(LOWER.put(4)))
                        .isClosed())
                .isTrue();
    }

    @Test
    void enableCsumAppliesToVersion2Only() {
        node.start(SELF, "enable_csum=1");
        RawPeer old = open(V2, Wire.ANY);
        RawPeer current = open(LOWER, Wire.CONTROL);
        node.put(V2.nid(), 700);
        node.put(LOWER.nid(), 700);
        byte[] frame = old.readAvailable();
        assertThat(frame).isEqualTo(V2.checksummed(frame));
        assertThat(Wire.fields(current.readAvailable()).getInt(4)).isZero();
    }

    @Test
    void aBurstIsDeclinedWhereItsFramesWouldNeedChecksums() {
        node.start(SELF, "enable_csum=1");
        RawPeer old = open(V2, Wire.ANY);
        byte[] frame = LOWER.put(700);
        Burst burst = new Frames(
                V2.nid(), Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, frame), frame.length, 700, 700, 0);

        node.askLane(V2.nid(), lane -> {
            lane.offer(burst);
            return lane;
        });

        assertThat(old.readAvailable()).isEmpty();
    }

    private record Frames(
            Nid nextHop, MemorySegment memory, int bytes, int leastPayloadBytes, int mostPayloadBytes, int begunBytes)
            implements Burst {}
}
