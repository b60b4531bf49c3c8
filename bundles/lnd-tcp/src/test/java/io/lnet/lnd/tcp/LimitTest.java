package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.testkit.sim.RawListener;
import io.lnet.testkit.sim.RawPeer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LimitTest extends ProtocolFixture {
    @Test
    void aConnectionBeyondTheLimitIsRefusedAtOnceUntilAnotherCloses() {
        node.global = node.global.with(GlobalKey.MAX_CONNECTIONS, 3);
        node.start(SELF);
        Links links = openAll(HIGHER);

        for (int i = 0; i < 50; i++) {
            assertRefused(offer(Wire.of("127.0.2." + (i + 1) + "@tcp"), Wire.CONTROL));
        }

        assertThat(node.counted(Counter.CONNECTIONS_OVER_LIMIT)).isEqualTo(50);
        assertThat(node.counted(Counter.PEERS)).isOne();
        assertThat(logLines()).isNotEmpty().allMatch(line -> line.contains("max_connections"));
        assertThat(links.all()).noneMatch(RawPeer::isClosed);
        links.control().close();
        openAll(LOWER);
    }

    @Test
    void atTheLimitARestartedPeerReplacesItsConnectionsAndTheNodeStillDials() {
        node.global = node.global.with(GlobalKey.MAX_CONNECTIONS, 3);
        node.start(SELF);
        openAll(HIGHER);

        assertRefused(offer(HIGHER.restarted(), Wire.CONTROL));
        openAll(HIGHER.restarted());
        RawListener listener = listen(LOWER);
        RecordedMessage send = node.put(LOWER.nid(), 1);
        answerAll(listener, LOWER);

        assertEnded(send, 0, HealthStatus.OK);
    }

    @Test
    void theOldestHandshakeMakesWayForANewOne() {
        node.global = node.global.with(GlobalKey.MAX_HANDSHAKES, 4);
        NiDriver ni = node.start(SELF);
        List<RawPeer> silent = Stream.generate(() -> connect(LOWER)).limit(100).toList();

        open(HIGHER, Wire.CONTROL);

        assertThat(silent.subList(0, 97)).allMatch(RawPeer::isClosed);
        assertThat(silent.subList(97, 100)).noneMatch(RawPeer::isClosed);
        assertThat(ni.counters()).containsEntry("handshakes_over_limit", 97L);
        assertThat(logLines()).hasSize(20).allMatch(line -> line.contains("max_handshakes"));
    }

    @Test
    void aPayloadThatTricklesInLosesItsBufferAfterTheTransactionTimeout() {
        node.start(SELF);
        RawPeer link = open(HIGHER, Wire.BULK_OUT).send(Arrays.copyOf(HIGHER.put(5000), 200));
        for (int i = 0; i < 4; i++) {
            passSeconds(49);
            link.send(new byte[1]);
        }
        assertThat(link.isClosed()).isFalse();

        passSeconds(4);

        assertEnded(node.arrivals.getFirst(), Errno.ETIMEDOUT, HealthStatus.REMOTE_ERROR);
        assertThat(logLines()).singleElement().asString().contains("transaction_timeout");
    }

    @Test
    void aPeerThatReadsATrickleLosesItsMessageAfterTheTransactionTimeout() {
        network.socketBufferBytes(4096);
        node.start(SELF);
        Links links = openAll(HIGHER);
        RecordedMessage send = node.put(HIGHER.nid(), Header.MTU);
        for (int i = 0; i < 19; i++) {
            passSeconds(10);
            links.bulkOut().read(4096);
        }
        assertThat(send.status).isNull();

        passSeconds(10);

        assertEnded(send, Errno.ETIMEDOUT, HealthStatus.NETWORK_TIMEOUT);
    }

    @Test
    void peersThatCannotBeDialledAreNotRememberedBeyondTheLimit() {
        node.global = node.global.with(GlobalKey.MAX_PEER_NIDS, 16);
        node.start(SELF);
        for (int host = 1; host <= 100; host++) {
            node.put(Wire.of("127.0.2." + host + "@tcp").nid(), 1);
        }

        passSeconds(1);

        assertThat(node.counted(Counter.PEERS)).isEqualTo(16);
    }
}
