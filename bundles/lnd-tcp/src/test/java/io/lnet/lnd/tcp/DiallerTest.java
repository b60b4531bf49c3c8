package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.testkit.sim.RawListener;
import io.lnet.testkit.sim.RawPeer;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiallerTest extends ProtocolFixture {
    @Test
    void sendsItsRequestAndHelloWithoutWaiting() {
        node.start(SELF);
        RawListener listener = listen(HIGHER);
        node.put(HIGHER.nid(), 0);
        RawPeer link = listener.accept();
        assertThat(link.remoteAddress()).isEqualTo(new InetSocketAddress(SELF.ipAddress(), 1023));
        assertThat(link.read(16)).isEqualTo(HIGHER.request(HIGHER.nid()));
        ByteBuffer hello = Wire.fields(link.readAvailable());
        Wire self = new Wire(SELF, ByteOrder.LITTLE_ENDIAN, 3, hello.getLong(32));
        assertThat(hello)
                .isEqualTo(Wire.fields(self.hello(Wire.CONTROL))
                        .putLong(16, HIGHER.nid().value()));
    }

    @Test
    void opensControlAndThenTheBulkTypesInTurnFromFallingPorts() {
        node.start(SELF, "conns_per_peer=2");
        RawListener listener = listen(HIGHER);
        RecordedMessage send = node.put(HIGHER.nid(), 8);
        int port = 1023;
        for (int type : new int[] {Wire.CONTROL, Wire.BULK_IN, Wire.BULK_OUT, Wire.BULK_IN, Wire.BULK_OUT}) {
            RawPeer link = expectDial(listener, type);
            assertThat(listener.pending()).isZero();
            assertThat(link.remoteAddress().getPort()).isEqualTo(port--);
            link.send(HIGHER.bigEndian().hello(type == Wire.CONTROL ? type : 5 - type));
            assertEnded(send, 0, HealthStatus.OK);
        }
        passSeconds(20);
        assertThat(listener.pending()).isZero();
        assertThat(node.counted(Counter.CONNECTIONS)).isEqualTo(5);
    }

    @Test
    void withoutTheRightToAPrivilegedPortItFailsUnlessHighPortsAreTrusted() {
        node.start(SELF);
        node.platform.privileged(false);
        RawListener listener = listen(LOWER);
        assertEnded(node.put(HIGHER.nid(), 0), Errno.EACCES, HealthStatus.LOCAL_ERROR);
        assertThat(logLines()).singleElement().asString().contains("CAP_NET_BIND_SERVICE", "trust_high_ports");

        node.global = node.global.with(GlobalKey.TRUST_HIGH_PORTS, 1);
        node.put(LOWER.nid(), 0);
        assertThat(listener.accept().remoteAddress().getPort()).isGreaterThan(1023);
    }

    @Test
    void doesNotDialAPeerThatItHasOnlyAccepted() {
        node.start(SELF);
        RawListener listener = listen(HIGHER);
        open(HIGHER, Wire.CONTROL);
        assertEnded(node.put(HIGHER.nid(), 5000), 0, HealthStatus.OK);
        passSeconds(20);
        assertThat(listener.pending()).isZero();
    }

    @Test
    void postponesDiallingWhileThePeerIsConnecting() {
        node.start(SELF);
        RawListener listener = listen(HIGHER);
        open(HIGHER, Wire.BULK_OUT);
        RecordedMessage send = node.put(HIGHER.nid(), 0);
        assertThat(listener.pending()).isZero();
        passSeconds(1);
        assertThat(send.status).isNull();
        expectDial(listener, Wire.CONTROL).send(HIGHER.hello(Wire.CONTROL));
        assertEnded(send, 0, HealthStatus.OK);
    }

    @Test
    void winsARaceAgainstALowerNid() {
        node.start(SELF);
        RawListener listener = listen(LOWER);
        RecordedMessage send = node.put(LOWER.nid(), 0);
        assertRefused(offer(LOWER, Wire.CONTROL));
        answerAll(listener, LOWER);
        assertEnded(send, 0, HealthStatus.OK);
    }

    @Test
    void refusesALowerNidsHelloThatCrossedItsOwnAndLaterTakesMoreConnections() {
        node.start(SELF);
        RawListener listener = listen(LOWER);
        node.put(LOWER.nid(), 0);
        answerAll(listener, LOWER);

        assertRefused(offer(LOWER, Wire.CONTROL));

        passSeconds(2);
        assertThat(open(LOWER, Wire.BULK_OUT).isClosed()).isFalse();
    }

    @Test
    void losesARaceAgainstAHigherNidAndUsesItsConnections() {
        node.start(SELF);
        RawListener listener = listen(HIGHER);
        node.put(HIGHER.nid(), 0);
        RawPeer ours = expectDial(listener, Wire.CONTROL);
        Links theirs = openAll(HIGHER);
        ours.send(HIGHER.hello(Wire.NONE)).close();
        passSeconds(20);
        assertThat(theirs.control().readAvailable()).hasSize(96);
        assertThat(theirs.all()).noneMatch(RawPeer::isClosed);
        assertThat(listener.pending()).isZero();
        assertThat(logLines()).isEmpty();
    }

    @Test
    void retriesARefusalAfterMinReconnectWhileMessagesKeepWaiting() {
        node.start(SELF);
        RawListener listener = listen(HIGHER);
        node.put(HIGHER.nid(), 0);
        assertThat(expectDial(listener, Wire.CONTROL)
                        .send(HIGHER.hello(Wire.NONE))
                        .isClosed())
                .isTrue();
        node.put(HIGHER.nid(), 0);
        network.advance(Duration.ofMillis(999));
        assertThat(listener.pending()).isZero();
        network.advance(Duration.ofMillis(1));
        assertThat(listener.pending()).isOne();
        answerAll(listener, HIGHER);
        assertThat(node.sends).allMatch(send -> send.status == HealthStatus.OK);
    }

    @Test
    void retriesInTheVersionOfARefusal() {
        node.start(SELF);
        RawListener listener = listen(HIGHER);
        RecordedMessage send = node.put(HIGHER.nid(), 0);
        expectDial(listener, Wire.CONTROL).send(HIGHER.inVersion(2).hello(Wire.NONE));
        RawPeer retry = listener.accept();
        assertThat(Wire.fields(retry.read(72)).getInt(20)).isEqualTo(2);
        retry.send(HIGHER.inVersion(2).hello(Wire.CONTROL));
        assertEnded(send, 0, HealthStatus.OK);
        assertThat(Wire.fields(listener.accept().read(72)).getInt(20)).isEqualTo(2);
    }

    @Test
    void settlesForOneOfEachTypeAfterThreeRefusals() {
        node.start(SELF, "conns_per_peer=4");
        RawListener listener = listen(HIGHER);
        node.put(HIGHER.nid(), 0);
        Links links = answerAll(listener, HIGHER);
        for (int i = 0; i < 3; i++) {
            expectDial(listener, Wire.BULK_IN).send(HIGHER.hello(Wire.NONE)).close();
        }
        passSeconds(20);
        assertEnded(node.put(HIGHER.nid(), 0), 0, HealthStatus.OK);
        assertThat(listener.pending()).isZero();
        assertThat(links.all()).noneMatch(RawPeer::isClosed);
        assertThat(logLines()).isEmpty();
    }

    @Test
    void failsAfterThreeRefusalsWithNothingToSettleFor() {
        node.start(SELF);
        RawListener listener = listen(HIGHER);
        RecordedMessage send = node.put(HIGHER.nid(), 0);
        for (int i = 0; i < 3; i++) {
            assertThat(send.status).isNull();
            expectDial(listener, Wire.CONTROL).send(HIGHER.hello(Wire.NONE)).close();
        }
        assertEnded(send, Errno.EPROTO, HealthStatus.LOCAL_ERROR);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void closesAllAndRetriesWhenAnAnswerShowsARestartOrAnotherVersion(boolean restart) {
        node.start(SELF);
        Wire changed = restart ? HIGHER.restarted() : HIGHER.inVersion(2);
        RawListener listener = listen(HIGHER);
        node.put(HIGHER.nid(), 0);
        RawPeer old = expectDial(listener, Wire.CONTROL).send(HIGHER.hello(Wire.CONTROL));
        RawPeer revealing = expectDial(listener, Wire.BULK_IN).send(changed.hello(Wire.BULK_OUT));
        assertThat(List.of(old, revealing)).allMatch(RawPeer::isClosed);
        assertThat(answerAll(listener, changed).all()).noneMatch(RawPeer::isClosed);
    }

    @ParameterizedTest
    @CsvSource({"0,1", "4,5", "8,99", "24,54321", "48,3", "48,9"})
    void aWrongAnswerFailsTheAttemptAsALocalError(int offset, int value) {
        node.start(SELF);
        RawListener listener = listen(HIGHER);
        RecordedMessage send = node.put(HIGHER.nid(), 0);
        assertClosedInSilence(
                expectDial(listener, Wire.CONTROL).send(HIGHER.with(HIGHER.hello(Wire.CONTROL), offset, value)));
        assertEnded(send, Errno.EPROTO, HealthStatus.LOCAL_ERROR);
        assertThat(logLines()).hasSize(1);
    }

    @Test
    void noListenerIsARemoteDropAndReportsThePeerDown() {
        node.start(SELF);
        assertEnded(node.put(HIGHER.nid(), 0), Errno.ECONNREFUSED, HealthStatus.REMOTE_DROPPED);
        assertThat(node.downReports).containsExactly(HIGHER.nid());
    }

    @Test
    void aHangUpBeforeTheHelloIsARemoteDrop() {
        node.start(SELF);
        RawListener listener = listen(HIGHER);
        RecordedMessage send = node.put(HIGHER.nid(), 0);
        expectDial(listener, Wire.CONTROL).close();
        assertEnded(send, Errno.ECONNRESET, HealthStatus.REMOTE_DROPPED);
    }

    @ParameterizedTest
    @CsvSource({
        "100,REMOTE_DROPPED",
        "101,REMOTE_DROPPED",
        "113,REMOTE_DROPPED",
        "110,NETWORK_TIMEOUT",
        "24,LOCAL_ERROR",
        "98,LOCAL_ERROR"
    })
    void aConnectErrorDecidesWhoIsBlamed(int errno, HealthStatus status) {
        node.start(SELF);
        node.tap.connectErrno = errno;
        assertEnded(node.put(HIGHER.nid(), 0), errno, status);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aConnectOrAHelloThatNeverComesIsANetworkTimeout(boolean connects) {
        node.start(SELF);
        listen(HIGHER);
        if (!connects) {
            network.blackHole(HIGHER.address());
        }
        node.put(HIGHER.nid(), 0);
        passSeconds(49);
        node.put(HIGHER.nid(), 0);
        assertThat(node.sends).allMatch(send -> send.status == null);
        passSeconds(1);
        node.sends.forEach(send -> assertEnded(send, Errno.ETIMEDOUT, HealthStatus.NETWORK_TIMEOUT));
        assertThat(node.downReports).containsExactly(HIGHER.nid());
        assertThat(node.platform.openSockets()).isZero();
    }

    @Test
    void aMessageWaitsForAConnectionNoLongerThanTheTimeout() {
        node.start(SELF);
        RawListener listener = listen(HIGHER);
        RecordedMessage early = node.put(HIGHER.nid(), 0);
        passSeconds(40);
        RecordedMessage late = node.put(HIGHER.nid(), 0);
        expectDial(listener, Wire.CONTROL).send(HIGHER.hello(Wire.NONE));
        passSeconds(10);
        assertEnded(early, Errno.ETIMEDOUT, HealthStatus.NETWORK_TIMEOUT);
        answerAll(listener, HIGHER);
        assertEnded(late, 0, HealthStatus.OK);
    }

    @Test
    void theDelayDoublesUpToItsLimitAndSendsDuringItFailAtOnce() {
        node.start(SELF);
        for (int seconds : new int[] {1, 2, 4, 8, 16, 32, 60, 60}) {
            assertEnded(node.put(HIGHER.nid(), 0), Errno.ECONNREFUSED, HealthStatus.REMOTE_DROPPED);
            network.advance(Duration.ofSeconds(seconds).minusNanos(1));
            assertEnded(node.put(HIGHER.nid(), 0), Errno.EHOSTUNREACH, HealthStatus.REMOTE_ERROR);
            network.advance(Duration.ofNanos(1));
        }
        passSeconds(600);
        assertThat(node.counted(Counter.DIAL_FAILURES)).isEqualTo(8);
    }

    @Test
    void aConnectionResetsTheDelay() {
        node.start(SELF);
        node.put(HIGHER.nid(), 0);
        passSeconds(1);
        node.put(HIGHER.nid(), 0);
        open(HIGHER, Wire.CONTROL).close();
        assertThat(node.put(HIGHER.nid(), 0).errno).isEqualTo(Errno.ECONNREFUSED);
        passSeconds(1);
        assertThat(node.put(HIGHER.nid(), 0).errno).isEqualTo(Errno.ECONNREFUSED);
    }

    @Test
    void aFailedExtraConnectionLeavesThePeerUpAndIsDialledAgainForNewTraffic() {
        node.start(SELF);
        RawListener listener = listen(HIGHER);
        node.put(HIGHER.nid(), 0);
        expectDial(listener, Wire.CONTROL).send(HIGHER.hello(Wire.CONTROL));
        expectDial(listener, Wire.BULK_IN).reset();
        assertEnded(node.put(HIGHER.nid(), 0), 0, HealthStatus.OK);
        passSeconds(5);
        assertThat(listener.pending()).isZero();
        assertThat(node.downReports).isEmpty();
        node.put(HIGHER.nid(), 0);
        expectDial(listener, Wire.BULK_IN);
    }
}
