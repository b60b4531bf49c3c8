package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.message.HealthStatus;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.testkit.sim.RawListener;
import io.lnet.testkit.sim.RawPeer;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.support.Bytes;
import io.lnet.testkit.support.CapturedLog;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** A node at {@link #SELF} and the means to play its peers. Every test ends by checking that nothing leaked. */
@ParameterizedClass(name = "{0} loops")
@ValueSource(ints = {1, 4})
abstract class ProtocolFixture {
    static final Nid SELF = Nid.parse("127.0.1.5@tcp");
    static final Wire HIGHER = Wire.of("127.0.1.10@tcp");
    static final Wire LOWER = Wire.of("127.0.1.3@tcp");

    @Parameter
    int loops;

    final SimulatedNetwork network = new SimulatedNetwork(988);
    RecordingNode node;

    private CapturedLog log;
    private int nextPort = 1023;

    /** A full set of connections, named by the node's view of them. */
    record Links(RawPeer control, RawPeer bulkIn, RawPeer bulkOut) {
        List<RawPeer> all() {
            return List.of(control, bulkIn, bulkOut);
        }
    }

    @BeforeEach
    void createNode() {
        log = CapturedLog.start();
        node = new RecordingNode(network, loops);
    }

    @AfterEach
    void checkForLeaks() {
        log.close();
        try (network) {
            node.stopAndCheckForLeaks();
        }
    }

    List<String> logLines() {
        return log.lines();
    }

    void passSeconds(long seconds) {
        network.advance(Duration.ofSeconds(seconds));
    }

    RawPeer connect(Wire peer) {
        return connect(peer, nextPort--);
    }

    RawPeer connect(Wire peer, int port) {
        return RawPeer.connect(
                network, SimulatedNetwork.address(peer.address(), port), new InetSocketAddress(SELF.ipAddress(), 988));
    }

    RawPeer offer(Wire peer, int type) {
        return connect(peer).send(Bytes.join(peer.request(SELF), peer.hello(type)));
    }

    /** The peer dials, and the node accepts. */
    RawPeer open(Wire peer, int type) {
        RawPeer link = offer(peer, type);
        assertThat(answerType(link)).isNotEqualTo(Wire.NONE);
        return link;
    }

    Links openAll(Wire peer) {
        return new Links(open(peer, Wire.CONTROL), open(peer, Wire.BULK_OUT), open(peer, Wire.BULK_IN));
    }

    static int answerType(RawPeer link) {
        return Wire.fields(link.read(56)).getInt(48);
    }

    static void assertRefused(RawPeer link) {
        assertThat(answerType(link)).isEqualTo(Wire.NONE);
        assertThat(link.isClosed()).isTrue();
    }

    static void assertClosedInSilence(RawPeer link) {
        assertThat(link.isClosed()).isTrue();
        assertThat(link.available()).isZero();
    }

    RawListener listen(Wire peer) {
        return RawPeer.listen(network, SimulatedNetwork.address(peer.address(), 988));
    }

    /** Takes the node's next dial, which must be of that type, and leaves it unanswered. */
    static RawPeer expectDial(RawListener listener, int type) {
        RawPeer link = listener.accept();
        link.read(16);
        assertThat(answerType(link)).isEqualTo(type);
        return link;
    }

    static Links answerAll(RawListener listener, Wire peer) {
        return new Links(
                expectDial(listener, Wire.CONTROL).send(peer.hello(Wire.CONTROL)),
                expectDial(listener, Wire.BULK_IN).send(peer.hello(Wire.BULK_OUT)),
                expectDial(listener, Wire.BULK_OUT).send(peer.hello(Wire.BULK_IN)));
    }

    static void assertEnded(RecordedMessage transfer, int errno, HealthStatus status) {
        assertThat(transfer.status).isEqualTo(status);
        assertThat(transfer.errno).isEqualTo(errno);
    }
}
