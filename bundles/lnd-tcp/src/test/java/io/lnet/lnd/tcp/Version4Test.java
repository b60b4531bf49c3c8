package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.testkit.sim.RawListener;
import io.lnet.testkit.sim.RawPeer;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.support.Bytes;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class Version4Test extends ProtocolFixture {
    private static final Nid SELF6 = Nid.parse("fd00::5@tcp");
    private static final Wire HIGHER6 = Wire.of("fd00::1:0@tcp").inVersion(4);
    private static final Wire LOWER6 = Wire.of("fd00::3@tcp").inVersion(4);
    private static final Nid FAR = Nid.parse("fd00:9::9@tcp9");

    private int port = 1023;

    private void startOnIpv6() {
        node.platform.addInterface("eth0", "fd00::5");
        node.start(SELF6);
    }

    private RawPeer dial(Wire peer, byte[] hello) {
        return RawPeer.connect(
                        network,
                        SimulatedNetwork.address(peer.address(), port--),
                        new InetSocketAddress(SELF6.ipAddress(), 988))
                .send(Bytes.join(peer.request(SELF6), hello));
    }

    /** Reads our HELLO, which must be in version 4, and gives its type. */
    private static int typeOfHello(RawPeer link, Nid from) {
        byte[] hello = link.read(80);
        ByteBuffer fields = Wire.fields(hello);
        assertThat(List.of(fields.getInt(0), fields.getInt(4), fields.getInt(48), fields.getInt(76)))
                .containsExactly(0x45726963, 4, 12_345, 0);
        assertThat(Arrays.copyOfRange(hello, 8, 28)).isEqualTo(from.toLargeBytes());
        return fields.getInt(72);
    }

    @Test
    void takesFramesInEitherByteOrderHoweverTheyAreCut() {
        startOnIpv6();
        for (Wire peer : List.of(HIGHER6, LOWER6.bigEndian())) {
            RawPeer link = dial(peer, peer.hello(Wire.CONTROL));
            assertThat(typeOfHello(link, SELF6)).isEqualTo(Wire.CONTROL);

            for (byte each : Bytes.join(peer.put(3), peer.noop(0, 0), peer.put(0))) {
                link.send(new byte[] {each});
            }
            link.send(peer.put(70_000));

            assertThat(node.arrivals)
                    .filteredOn(arrival -> peer.nid().is(arrival.header.source()))
                    .allMatch(arrival -> arrival.status == HealthStatus.OK)
                    .map(arrival -> arrival.length)
                    .containsExactly(3, 0, 70_000);
        }
    }

    @Test
    void dialsAnIpv6PeerInVersion4() {
        startOnIpv6();
        RawListener listener = listen(HIGHER6);

        RecordedMessage send = node.put(HIGHER6.nid(), 5);

        RawPeer link = listener.accept();
        assertThat(link.remoteAddress()).isEqualTo(new InetSocketAddress(SELF6.ipAddress(), 1023));
        assertThat(link.read(28)).isEqualTo(HIGHER6.request(HIGHER6.nid()));
        assertThat(typeOfHello(link, SELF6)).isEqualTo(Wire.CONTROL);
        byte[] frame = link.send(HIGHER6.hello(Wire.CONTROL)).read(125);
        assertThat(Arrays.copyOfRange(frame, 24, 44)).isEqualTo(HIGHER6.nid().toLargeBytes());
        assertThat(Arrays.copyOfRange(frame, 120, 125)).isEqualTo(Bytes.pattern(5));
        assertEnded(send, 0, HealthStatus.OK);
    }

    @Test
    void theHigherIpv6NidWinsARace() {
        startOnIpv6();
        for (Wire peer : List.of(LOWER6, HIGHER6)) {
            listen(peer);
            node.put(peer.nid(), 0);
        }

        assertThat(typeOfHello(dial(LOWER6, LOWER6.hello(Wire.CONTROL)), SELF6)).isEqualTo(Wire.NONE);
        assertThat(typeOfHello(dial(HIGHER6, HIGHER6.hello(Wire.CONTROL)), SELF6))
                .isEqualTo(Wire.CONTROL);
    }

    @Test
    void anIpv6NiAnswersAnOlderVersionInVersion4AndCloses() {
        startOnIpv6();

        RawPeer link = dial(HIGHER6, HIGHER.hello(Wire.CONTROL));

        assertThat(typeOfHello(link, SELF6)).isEqualTo(Wire.NONE);
        assertThat(link.isClosed()).isTrue();
        assertThat(logLines()).singleElement().asString().contains("[fd00::5]:988", "IPv6 needs version 4");
    }

    @Test
    void aMalformedNidClosesTheConnection() {
        startOnIpv6();
        assertClosedInSilence(dial(HIGHER6, HIGHER6.with(HIGHER6.hello(Wire.CONTROL), 8, 13)));
        RawPeer link = dial(LOWER6, LOWER6.hello(Wire.CONTROL));
        typeOfHello(link, SELF6);

        assertClosedInSilence(link.send(LOWER6.with(LOWER6.put(0), 24, 13)));

        assertThat(node.arrivals).isEmpty();
        assertThat(logLines()).hasSize(2).allMatch(line -> line.contains("address of 17 bytes"));
    }

    @Test
    void aPeerOfTheOtherFamilyIsNotDialled() {
        startOnIpv6();

        assertEnded(node.put(HIGHER.nid(), 0), Errno.EAFNOSUPPORT, HealthStatus.NONE);

        assertThat(node.downReports).isEmpty();
        assertThat(node.counted(Counter.PEERS)).isZero();
    }

    @Test
    void aLargeNidIsNotSentToAnOlderPeerAndNothingElseSuffers() {
        node.start(SELF);
        Links links = openAll(HIGHER);

        List<RecordedMessage> sends = node.sendLater(HIGHER.nid(), 1, 2);
        sends.getFirst().header.source(FAR);
        network.runUntilIdle();

        assertEnded(sends.getFirst(), Errno.EAFNOSUPPORT, HealthStatus.NONE);
        assertEnded(sends.getLast(), 0, HealthStatus.OK);
        assertThat(links.control().available()).isEqualTo(96 + 2);
        assertThat(logLines()).singleElement().asString().contains("large_nids: 1");
    }

    @Test
    void anIpv4PeerThatDialsInVersion4GetsLargeNids() {
        node.start(SELF);
        RawPeer link = offer(HIGHER.inVersion(4), Wire.CONTROL);
        assertThat(typeOfHello(link, SELF)).isEqualTo(Wire.CONTROL);

        node.sendLater(HIGHER.nid(), 0).getFirst().header.source(FAR);
        network.runUntilIdle();

        assertThat(Arrays.copyOfRange(link.read(120), 44, 64)).isEqualTo(FAR.toLargeBytes());
    }

    @Test
    void withLargeNidsAnIpv4PeerIsAskedForVersion4AndItsLateDialClosesNothing() {
        node.start(SELF, "large_nids=1");

        assertThat(typeOfHello(offer(HIGHER, Wire.CONTROL), SELF)).isEqualTo(Wire.NONE);
        RawPeer link = offer(HIGHER.inVersion(4), Wire.CONTROL);
        assertThat(typeOfHello(link, SELF)).isEqualTo(Wire.CONTROL);
        assertThat(typeOfHello(offer(HIGHER, Wire.BULK_IN), SELF)).isEqualTo(Wire.NONE);

        assertThat(link.isClosed()).isFalse();
    }

    @Test
    void withLargeNidsAPeerThatDialsInVersion3AgainIsAcceptedAndOneThatDoesNotIsForgotten() {
        node.start(SELF, "large_nids=1");
        typeOfHello(offer(HIGHER, Wire.CONTROL), SELF);
        typeOfHello(offer(LOWER, Wire.CONTROL), SELF);
        passSeconds(61);

        openAll(HIGHER);
        passSeconds(120);

        assertThat(node.counted(Counter.CONNECTIONS)).isEqualTo(3);
        assertThat(node.counted(Counter.PEERS)).isOne();
    }

    @Test
    void withLargeNidsTheDialFallsBackToVersion3() {
        node.start(SELF, "large_nids=1");
        RawListener listener = listen(HIGHER);
        RecordedMessage send = node.put(HIGHER.nid(), 0);
        RawPeer first = listener.accept();
        first.read(16);
        assertThat(typeOfHello(first, SELF)).isEqualTo(Wire.CONTROL);

        first.send(HIGHER.hello(Wire.NONE));
        answerAll(listener, HIGHER);

        assertEnded(send, 0, HealthStatus.OK);
    }
}
