package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.testkit.sim.RawPeer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeoutTest extends ProtocolFixture {
    @Test
    void sendsAKeepaliveOnBulkInAfterThirtySilentSeconds() {
        node.start(SELF);
        Links links = openAll(HIGHER);
        passSeconds(20);
        links.bulkOut().send(HIGHER.noop(0, 1));
        passSeconds(29);
        assertThat(links.all()).allMatch(link -> link.available() == 0);
        passSeconds(1);
        assertThat(links.bulkIn().readAvailable()).isEqualTo(HIGHER.noop(0, 1));
    }

    @Test
    void keepalivesAreAtLeastTenSecondsApartAndSilenceClosesNothing() {
        node.start(SELF, "keepalive=1");
        Links links = openAll(HIGHER);
        passSeconds(1000);
        assertThat(links.bulkIn().available()).isEqualTo(100 * 24);
        assertThat(links.all()).noneMatch(RawPeer::isClosed);
    }

    @Test
    void version2HasNoKeepalives() {
        node.start(SELF);
        Links links = openAll(HIGHER.inVersion(2));
        passSeconds(100);
        assertThat(links.all()).allMatch(link -> link.available() == 0);
        assertThat(links.control().send(HIGHER.noop(0, 1)).isClosed()).isTrue();
    }

    @Test
    void aHangUpOnOneConnectionClosesAllOfThemWithoutALogLine() {
        node.start(SELF);
        Links links = openAll(HIGHER);
        links.bulkIn().close();
        assertThat(List.of(links.control(), links.bulkOut())).allMatch(RawPeer::isClosed);
        assertThat(node.downReports).isEmpty();
        assertThat(logLines()).isEmpty();
    }

    @Test
    void aPeerIsForgottenOnceItHasNoConnectionAndNoDelayToRemember() {
        node.start(SELF);
        node.put(LOWER.nid(), 0);
        RawPeer link = open(HIGHER, Wire.CONTROL);
        assertThat(node.counted(Counter.PEERS)).isEqualTo(2);
        link.close();
        assertThat(node.counted(Counter.PEERS)).isOne();
        passSeconds(61);
        assertThat(node.counted(Counter.PEERS)).isZero();
    }

    @Test
    void unsentDataThatMakesNoProgressIsANetworkTimeout() {
        node.start(SELF);
        Links links = openAll(HIGHER);
        node.sendLater(HIGHER.nid(), Header.MTU, Header.MTU);
        passSeconds(49);
        assertThat(node.sends).allMatch(send -> send.status == null);
        passSeconds(14);
        node.sends.forEach(send -> assertEnded(send, Errno.ETIMEDOUT, HealthStatus.NETWORK_TIMEOUT));
        assertThat(links.control().isClosed()).isTrue();
    }

    @Test
    void unacknowledgedDataClosesTheConnectionsAfterTheTimeout() {
        node.start(SELF);
        openAll(HIGHER);
        network.blackHole(HIGHER.address());
        assertEnded(node.put(HIGHER.nid(), 1), 0, HealthStatus.OK);
        passSeconds(49);
        assertThat(node.platform.openSockets()).isEqualTo(3);
        passSeconds(1);
        assertThat(node.platform.openSockets()).isZero();
    }

    @Test
    void aSlowLinkThatMakesProgressIsNotTimedOut() {
        node.start(SELF, "timeout=2");
        Links links = openAll(HIGHER);
        network.throttle(HIGHER.address(), 50_000);
        RecordedMessage send = node.put(HIGHER.nid(), Header.MTU);
        links.bulkOut().read(96 + Header.MTU);
        assertEnded(send, 0, HealthStatus.OK);
        links.bulkIn().send(HIGHER.put(Header.MTU));
        passSeconds(30);
        assertThat(node.arrivals).singleElement().matches(RecordedMessage::isIntact);
    }

    @ParameterizedTest
    @CsvSource({"110,REMOTE_TIMEOUT", "32,LOCAL_ERROR", "104,LOCAL_ERROR"})
    void aWriteErrorClosesAllAndDecidesWhoIsBlamed(int errno, HealthStatus status) {
        node.start(SELF);
        Links links = openAll(HIGHER);
        node.tap.writeErrno = errno;
        assertEnded(node.put(HIGHER.nid(), 1), errno, status);
        assertThat(links.all()).allMatch(RawPeer::isClosed);
    }

    @ParameterizedTest
    @CsvSource({"1,0", "95,0", "96,1", "5095,1"})
    void aFrameThatStallsClosesAllAfterTheTimeout(int bytesSent, int arrivals) {
        node.start(SELF);
        Links links = openAll(HIGHER);
        links.bulkIn().send(Arrays.copyOf(HIGHER.put(5000), bytesSent));
        passSeconds(49);
        assertThat(links.all()).noneMatch(RawPeer::isClosed);
        passSeconds(1);
        assertThat(links.all()).allMatch(RawPeer::isClosed);
        assertThat(node.arrivals)
                .hasSize(arrivals)
                .allSatisfy(arrival -> assertEnded(arrival, Errno.ETIMEDOUT, HealthStatus.REMOTE_ERROR));
    }

    @Test
    void theStallOfAResumedArrivalCountsFromTheResume() {
        node.start(SELF);
        node.arrivalsWait = true;
        open(HIGHER, Wire.CONTROL).send(Arrays.copyOf(HIGHER.put(500), 200));
        passSeconds(100);
        RecordedMessage arrival = node.arrivals.getFirst();
        node.resume(arrival);
        passSeconds(49);
        assertThat(arrival.status).isNull();
        passSeconds(1);
        assertEnded(arrival, Errno.ETIMEDOUT, HealthStatus.REMOTE_ERROR);
    }

    @Test
    void aHangUpInsideAPayloadIsARemoteError() {
        node.start(SELF);
        openAll(HIGHER).bulkIn().send(Arrays.copyOf(HIGHER.put(5000), 200)).close();
        assertEnded(node.arrivals.getFirst(), Errno.ECONNRESET, HealthStatus.REMOTE_ERROR);
        assertThat(logLines()).singleElement().asString().contains("inside a frame");
    }
}
