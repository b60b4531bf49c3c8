package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.lnd.NiDriver;
import io.lnet.lnd.tcp.state.Tunables;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.testkit.sim.RawPeer;
import io.lnet.testkit.support.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AcceptorTest extends ProtocolFixture {
    @ParameterizedTest
    @CsvSource({"0,0", "1,1", "2,3", "3,2"})
    void answersEachTypeWithItsInverse(int offered, int answered) {
        node.start(SELF);
        ByteBuffer hello = Wire.fields(offer(HIGHER, offered).read(56));
        assertThat(hello.getInt(0)).isEqualTo(0x45726963);
        assertThat(hello.getInt(4)).isEqualTo(3);
        assertThat(hello.getLong(8)).isEqualTo(SELF.value());
        assertThat(hello.getLong(16)).isEqualTo(HIGHER.nid().value());
        assertThat(hello.getInt(24)).isEqualTo(12_345);
        assertThat(hello.getInt(48)).isEqualTo(answered);
        assertThat(hello.getInt(52)).isZero();
    }

    @Test
    void answersInTheInitiatorsVersion() {
        node.start(SELF);
        assertThat(Wire.fields(offer(HIGHER.inVersion(2), Wire.ANY).read(56)).getInt(4))
                .isEqualTo(2);
    }

    @Test
    void readsABigEndianPeerAndAnswersLittleEndian() {
        node.start(SELF);
        Wire peer = HIGHER.bigEndian();
        RawPeer link = open(peer, Wire.BULK_OUT).send(peer.put(300, 9, 0));
        assertThat(node.arrivals).singleElement().matches(RecordedMessage::isIntact);
        assertThat(node.arrivals.getFirst().neighbour).isEqualTo(HIGHER.nid());
        assertThat(link.readAvailable()).isEqualTo(HIGHER.noop(0, 9));
    }

    @Test
    void skipsListedAddressesAndKeepsFramesThatFollowTheHelloAtOnce() {
        node.start(SELF);
        byte[] addresses = new byte[16 * 4];
        Arrays.fill(addresses, (byte) 1);
        byte[] hello = HIGHER.with(HIGHER.hello(Wire.CONTROL), 52, 16);
        connect(HIGHER).send(Bytes.join(HIGHER.request(SELF), hello, addresses, HIGHER.put(10)));
        assertThat(node.arrivals).singleElement().matches(RecordedMessage::isIntact);
    }

    @Test
    void completesAHandshakeThatMovesOneByteAtATime() {
        network.socketBufferBytes(1);
        node.start(SELF);
        RawPeer link = offer(HIGHER, Wire.CONTROL);
        node.put(HIGHER.nid(), 10);
        assertThat(answerType(link)).isEqualTo(Wire.CONTROL);
        assertThat(link.read(106)).endsWith(Bytes.pattern(10));
    }

    @Test
    void takesAVersion2RequestOnlyForItsOwnNid() {
        node.start(SELF);
        byte[] request = Bytes.join(
                Arrays.copyOf(HIGHER.with(HIGHER.request(SELF), 4, 2), 8),
                ByteBuffer.allocate(20).putLong(SELF.value()).array());
        assertThat(answerType(connect(HIGHER).send(request).send(HIGHER.hello(Wire.CONTROL))))
                .isEqualTo(Wire.CONTROL);
        request[8] = 12;
        assertClosedInSilence(connect(HIGHER).send(request));
        assertThat(logLines()).singleElement().asString().contains("7f00:105::@tcp, which is no NI");
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.1.5@tcp1", "127.0.1.6@tcp", "127.0.1.5@o2ib"})
    void closesARequestForAnotherNid(String target) {
        node.start(SELF);
        assertClosedInSilence(connect(HIGHER).send(HIGHER.request(Nid.parse(target))));
        assertThat(logLines()).singleElement().asString().contains(target);
    }

    @Test
    void answersAnUnknownRequestVersionOrABareHelloWithItsOwnVersion() {
        node.start(SELF);
        for (byte[] first : List.of(HIGHER.with(HIGHER.request(SELF), 4, 3), HIGHER.hello(Wire.CONTROL))) {
            RawPeer link = connect(HIGHER).send(first);
            assertThat(link.readAvailable()).isEqualTo(HIGHER.request(new Nid(0)));
            assertThat(link.isClosed()).isTrue();
        }
    }

    @Test
    void closesAnotherProtocolWithoutAReply() {
        node.start(SELF);
        assertClosedInSilence(connect(HIGHER).send("GET ".getBytes(StandardCharsets.US_ASCII)));
        assertThat(logLines()).singleElement().asString().contains("bad magic");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5, 99})
    void answersAnUnknownHelloVersionWithVersion3(int version) {
        node.start(SELF);
        RawPeer link = offer(HIGHER.inVersion(version), Wire.CONTROL);
        assertThat(Wire.fields(link.read(56)).getInt(4)).isEqualTo(3);
        assertThat(link.isClosed()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "0,5,magic",
        "48,4,connection type 4",
        "48,-1,no connection type",
        "52,17,17 addresses",
        "52,-1,addresses",
        "52,1,0.0.0.0"
    })
    void closesAMalformedHello(int offset, int value, String logged) {
        node.start(SELF);
        byte[] hello = HIGHER.with(HIGHER.hello(Wire.CONTROL), offset, value);
        assertClosedInSilence(connect(HIGHER).send(Bytes.join(HIGHER.request(SELF), hello, new byte[4])));
        assertThat(logLines()).singleElement().asString().contains(logged);
    }

    @Test
    void closesAHelloFromANidThatCannotBeAPeer() {
        node.start(SELF);
        for (Nid claimed : List.of(Nid.ANY, SELF, Nid.parse("127.0.1.10@o2ib"))) {
            byte[] hello = new Wire(claimed, ByteOrder.LITTLE_ENDIAN, 3, 7).hello(Wire.CONTROL);
            assertClosedInSilence(connect(HIGHER).send(Bytes.join(HIGHER.request(SELF), hello)));
        }
    }

    @Test
    void closesAHighPortAndNamesTheSetting() {
        node.start(SELF);
        assertClosedInSilence(connect(HIGHER, 1024));
        assertThat(logLines()).singleElement().asString().contains("127.0.1.10:1024", "trust_high_ports");
    }

    @Test
    void takesATrustedHighPortForARealNode() {
        node.global = node.global.with(GlobalKey.TRUST_HIGH_PORTS, 1);
        node.start(SELF);
        connect(HIGHER, 40_000).send(Bytes.join(HIGHER.request(SELF), HIGHER.hello(Wire.CONTROL), HIGHER.put(1)));
        assertThat(node.arrivals.getFirst().neighbour).isEqualTo(HIGHER.nid());
    }

    @Test
    void closesSilentAndTricklingHandshakesAfterAcceptTimeout() {
        node.start(SELF);
        RawPeer silent = connect(HIGHER);
        RawPeer slowRequest = connect(HIGHER);
        RawPeer slowHello = connect(HIGHER).send(HIGHER.request(SELF));
        for (int second = 0; second < 5; second++) {
            slowRequest.send(new byte[] {HIGHER.request(SELF)[second]});
            slowHello.send(new byte[] {HIGHER.hello(Wire.CONTROL)[second]});
            assertThat(List.of(silent, slowRequest, slowHello)).noneMatch(RawPeer::isClosed);
            passSeconds(1);
        }
        assertThat(List.of(silent, slowRequest, slowHello)).allMatch(RawPeer::isClosed);
    }

    @Test
    void keepsAFloodOutOfTheLog() {
        NiDriver ni = node.start(SELF);
        for (int i = 0; i < 100; i++) {
            connect(HIGHER, 2000 + i);
        }
        assertThat(logLines()).hasSize(20);
        assertThat(ni.counters()).containsEntry("handshakes_rejected", 100L);
    }

    @Test
    void closesEverythingAndRefusesOnceWhenThePeerRestartsOrChangesVersion() {
        node.start(SELF);
        Links links = openAll(HIGHER);
        for (Wire next : List.of(HIGHER.restarted(), HIGHER.restarted().inVersion(2))) {
            assertRefused(offer(next, Wire.CONTROL));
            assertThat(links.all()).allMatch(RawPeer::isClosed);
            links = openAll(next);
        }
        assertThat(links.all()).noneMatch(RawPeer::isClosed);
    }

    @Test
    void acceptsMoreThanItWouldDialAndRefusesOnlyTheSurplus() {
        node.start(SELF, "conns_per_peer=1");
        List<RawPeer> links = IntStream.range(0, Tunables.MAX_CONNS_PER_PEER)
                .mapToObj(i -> open(HIGHER, Wire.BULK_OUT))
                .toList();
        assertRefused(offer(HIGHER, Wire.BULK_OUT));
        open(HIGHER, Wire.CONTROL);
        assertThat(links).noneMatch(RawPeer::isClosed);
    }

    @Test
    void netsOnOneAddressShareTheListenerUntilTheLastStops() {
        Nid second = Nid.parse("127.0.1.5@tcp1");
        Wire peer = Wire.of("127.0.1.10@tcp1");
        NiDriver first = node.start(SELF);
        NiDriver other = node.start(second);
        assertThat(node.platform.openListeners()).isOne();
        RawPeer halfOpen = connect(HIGHER).send(HIGHER.request(SELF));
        RawPeer link = connect(peer).send(peer.request(second));

        node.stop(first);
        assertThat(halfOpen.isClosed()).isTrue();
        assertThat(Wire.fields(link.send(peer.hello(Wire.CONTROL)).read(56)).getLong(8))
                .isEqualTo(second.value());
        node.stop(other);
        assertThat(node.platform.openListeners()).isZero();
    }

    @Test
    void aRestartedNiHasANewIncarnation() {
        NiDriver ni = node.start(SELF);
        long before = Wire.fields(offer(HIGHER, Wire.CONTROL).read(56)).getLong(32);
        assertThat(Wire.fields(offer(HIGHER, Wire.BULK_IN).read(56)).getLong(32))
                .isEqualTo(before);
        node.stop(ni);
        node.start(SELF);
        assertThat(Wire.fields(offer(HIGHER, Wire.CONTROL).read(56)).getLong(32))
                .isGreaterThan(before);
    }
}
