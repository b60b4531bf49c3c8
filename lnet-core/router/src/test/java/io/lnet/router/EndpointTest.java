package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.endpoint.Target;
import io.lnet.testkit.support.Bytes;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EndpointTest extends NetworkFixture {
    private static final String OTHER = "127.0.1.21@tcp";

    private TestNode one;
    private TestNode other;

    @BeforeEach
    void startBoth() {
        one = start(config(CLIENT).with(GlobalKey.DISCOVERY, 0));
        other = start(config(OTHER).with(GlobalKey.DISCOVERY, 0));
    }

    private static Target target(int bufferSize, int offset) {
        return new Target(Nid.parse(OTHER), TestNode.PORTAL, bufferSize, offset);
    }

    @Test
    void theAckOfAPutTellsHowMuchTheTargetKept() {
        assertThat(network.await(one.startPut(target(10, 4), 100, true)).bytes).hasSize(6);
        assertThat(other.received.getFirst())
                .endsWith(Arrays.copyOf(Bytes.pattern(100), 6))
                .hasSize(10);
    }

    @Test
    void aGetReadsFromItsOffsetAndNoMoreThanItsSink() {
        assertThat(one.get(target(100, 90), 50).bytes).isEqualTo(Arrays.copyOfRange(Bytes.pattern(100), 90, 100));
        assertThat(one.get(target(100, 0), 5).bytes).isEqualTo(Arrays.copyOf(Bytes.pattern(100), 5));
        assertThat(one.get(target(100, -1), 5).bytes).isEmpty();
    }

    @Test
    void aRequestLeavesFromTheSourceThatItNames() {
        TestNode twoRails = start(config("127.0.1.31@tcp", "127.0.1.32@tcp"));
        Nid second = Nid.parse("127.0.1.32@tcp");
        Target pinned = new Target(Nid.parse(OTHER), TestNode.PORTAL, 8, 0, second);

        for (int i = 0; i < 4; i++) {
            assertThat(network.await(twoRails.startPut(pinned, 8, true)).errno).isZero();
        }

        assertThat(twoRails.ni("127.0.1.32@tcp").traffic().sent().put()).isEqualTo(4);
        assertThat(network.await(one.startPut(pinned, 8, true)).errno).isEqualTo(Errno.EADDRNOTAVAIL);
    }

    @Test
    void aRequestThatMatchesNothingTimesOut() {
        long startNs = network.nowNs();
        assertThat(one.get(new Target(Nid.parse(OTHER), 9, 0, 0), 1).errno).isEqualTo(Errno.ETIMEDOUT);
        assertThat(Duration.ofNanos(network.nowNs() - startNs).toSeconds()).isBetween(150L, 151L);
        assertThat(one.statistics().responseTimeouts()).isEqualTo(1);
        assertThat(other.statistics().drops()).containsEntry(DropReason.NO_MATCH, 1L);
    }

    @Test
    void aResponseThatIsRepeatedOrOfTheWrongTypeIsIgnored() {
        fabric.lost = hop -> hop.header().type() == MessageType.ACK;
        CompletableFuture<TestNode.Outcome> put = one.startPut(OTHER, 4);
        network.runUntilIdle();
        Header ack = fabric.hops.getLast().header();
        fabric.inject(
                OTHER, CLIENT, new Header().copyFrom(ack).asReply(4).handle(ack.handleInterface(), ack.handleObject()));
        network.runUntilIdle();
        assertThat(put).isNotDone();
        fabric.inject(OTHER, CLIENT, ack);
        fabric.inject(OTHER, CLIENT, ack);
        assertThat(network.await(put).errno).isZero();
        network.runUntilIdle();
        assertThat(one.statistics().drops()).containsEntry(DropReason.NO_MATCH, 2L);
    }

    @Test
    void aNodeReachesItself() {
        assertThat(one.put(CLIENT, 9).errno).isZero();
        assertThat(one.received.getFirst()).isEqualTo(Bytes.pattern(9));
        assertThat(one.get("0@lo", 9).bytes).isEqualTo(Bytes.pattern(9));
        assertThat(one.ping(CLIENT).nis().getFirst().nid()).isEqualTo(Nid.parse(CLIENT));
        assertThat(fabric.hops).isEmpty();
    }

    @Test
    void aPingGivesUpAtItsOwnTimeout() {
        fabric.stall(OTHER);
        assertThatThrownBy(() -> one.ping(OTHER))
                .cause()
                .isInstanceOf(ErrnoException.class)
                .hasMessage("failed to ping 127.0.1.21@tcp: Connection timed out");
    }

    @Test
    void closingEndsWhatIsInFlightAndRefusesMore() {
        fabric.lost = hop -> true;
        CompletableFuture<TestNode.Outcome> put = one.startPut(OTHER, 4);
        network.runUntilIdle();
        stop(one);
        assertThat(put.join().errno).isEqualTo(Errno.ESHUTDOWN);
        assertThat(one.put(OTHER, 1).errno).isEqualTo(Errno.ESHUTDOWN);
    }

    @Test
    void aPayloadAboveTheMtuIsRefused() {
        assertThatThrownBy(() -> one.put(OTHER, Header.MTU + 1)).hasMessageContaining("limit of 1048576");
    }
}
