package io.lnet.iwarp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.api.memory.Slab;
import io.lnet.testkit.sim.RawPeer;
import io.lnet.testkit.support.Bytes;
import io.lnet.verbs.CmId;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HandshakeTest {
    private Wire wire = new Wire();

    @AfterEach
    void close() {
        wire.close();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "revision 1,              00 01 0000,           00 01 0000",
        "revision 1 with CRC,     40 01 0000,           40 01 0000",
        "a reserved bit,          10 01 0000,           00 01 0000",
        "revision 2 not enhanced, 00 02 0000,           00 02 0000",
        "READ depths are lowered, 10 02 0004 0010 0010, 10 02 0004 0000 0000",
        "ready by anything,       10 02 0004 c001 c001, 10 02 0004 8000 8000",
        "ready by SEND or READ,   10 02 0004 c001 4001, 10 02 0004 c000 0000",
        "ready by READ alone,     10 02 0004 8001 4001, 10 02 0004 8000 8000"
    })
    void theReplySuitsTheRequest(String name, String request, String reply) {
        assertThat(wire.establish(request)).isEqualTo(Frames.reply(reply));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "markers,    90 02 0004 0000 0000, 30 02 0004 0000 0000",
        "revision 3, 00 03 0000,           20 02 0000",
        "revision 0, 00 00 0000,           20 01 0000"
    })
    void anUnsupportedRequestIsRejectedWithoutAnEvent(String name, String request, String reply) {
        wire.dial().send(Frames.request(request));
        wire.assertEndsWith(Frames.reply(reply));
        assertThat(wire.end.events.unread()).isEmpty();
    }

    @Test
    void aMalformedRequestIsClosedAndTheListenerGoesOn() {
        for (byte[] bad :
                List.of(Frames.reply(Wire.PLAIN), Frames.request("00 01 0201"), Frames.request("10 02 0002 0000"))) {
            wire.dial().send(bad);
            wire.assertEndsWith(Frames.NO_DATA);
        }
        assertThat(wire.establish(Wire.PLAIN)).isEqualTo(Frames.reply(Wire.PLAIN));
    }

    @Test
    void theSettingAsksForCrcAsResponderAndAsInitiator() {
        wire.close();
        wire = new Wire(new IwarpSettings(true, 1, 1024), 988);
        assertThat(wire.establish(Wire.PLAIN)).isEqualTo(Frames.reply(Wire.WITH_CRC));
        assertThat(wire.beDialled(new byte[] {7})).isEqualTo(Frames.request("40 01 0001 07"));
    }

    @Test
    void aPeerThatStopsInItsRequestIsClosedAfterTenSeconds() {
        wire.dial().send(Frames.request("10 02"));
        wire.network.advance(Duration.ofSeconds(9));
        assertThat(wire.peer.isClosed()).isFalse();
        wire.network.advance(Duration.ofSeconds(1));
        assertThat(wire.peer.isClosed()).isTrue();
    }

    @Test
    void theOldestSilentConnectionMakesWayForANewOne() {
        RawPeer oldest = wire.dial();
        for (int i = 1; i < Acceptor.DEFAULT_LIMIT; i++) {
            wire.dial();
        }
        assertThat(oldest.isClosed()).isFalse();
        assertThat(wire.establish(Wire.PLAIN)).isEqualTo(Frames.reply(Wire.PLAIN));
        assertThat(oldest.isClosed()).isTrue();
    }

    @Test
    void aRequestThatNobodyAnswersGivesUpItsSocket() {
        wire.end.leave();
        wire.dial().send(Frames.request(Wire.PLAIN));
        wire.network.advance(Duration.ofSeconds(30));
        assertThat(wire.network.openSockets()).isZero();
        wire.end.attend();
        CmId id = wire.end.expect(EventType.RDMA_CM_EVENT_CONNECT_REQUEST).id();
        assertThat(wire.end.expect(EventType.RDMA_CM_EVENT_UNREACHABLE).id()).isSameAs(id);
        assertThatThrownBy(() -> wire.end.accept(id, Frames.NO_DATA)).hasMessageContaining("waited too long");
    }

    @Test
    void aRequestThatWaitsWhileItsListenerIsDestroyedIsRejected() {
        wire.end.leave();
        wire.dial().send(Frames.request(Wire.PLAIN));
        wire.end.run(wire.listener::destroyId);
        wire.end.attend();
        wire.assertEndsWith(Frames.reply("30 02 0004 0000 0000"));
        assertThat(wire.end.events.unread()).isEmpty();
    }

    @Test
    void aDialThatGetsNoReplyIsUnreachableAfterThirtySeconds() {
        long startNs = wire.network.nowNs();
        wire.beDialled(Frames.NO_DATA);
        assertThat(wire.end.expect(EventType.RDMA_CM_EVENT_UNREACHABLE).getStatus())
                .isEqualTo(-Errno.ETIMEDOUT);
        assertThat(Duration.ofNanos(wire.network.nowNs() - startNs)).hasSeconds(30);
        assertThat(wire.peer.isClosed()).isTrue();
    }

    @Test
    void aCloseInPlaceOfTheReplyIsAConnectError() {
        wire.beDialled(Frames.NO_DATA);
        wire.peer.close();
        assertThat(wire.end.expect(EventType.RDMA_CM_EVENT_CONNECT_ERROR).getStatus())
                .isEqualTo(-Errno.ECONNRESET);
    }

    @Test
    void aDrainEndsAHandshakeThatIsUnderWay() {
        wire.beDialled(Frames.NO_DATA);
        assertThat(wire.end.drain(wire.qp)).isEmpty();
        wire.assertEndsWith(Frames.NO_DATA);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "markers,      90 02 0004 0000 0000, 0",
        "revision 3,   00 03 0000,           0",
        "READs,        10 02 0004 0000 0001, 0x2006",
        "peer to peer, 10 02 0004 8000 8000, 0x2007"
    })
    void aReplyThatDemandsTooMuchIsAConnectError(String name, String reply, int terminate) {
        wire.beDialled(Frames.NO_DATA);
        wire.peer.send(Frames.reply(reply));
        assertThat(wire.end.expect(EventType.RDMA_CM_EVENT_CONNECT_ERROR).getStatus())
                .isEqualTo(-Errno.EPROTO);
        wire.assertEndsWith(terminate == 0 ? Frames.NO_DATA : Frames.terminate(terminate));
        assertThat(wire.end.events.unread()).isEmpty();
    }

    @Test
    void anFpduRightBehindARevisionOneReplyIsKept() {
        wire.beDialled(Frames.NO_DATA);
        Slab slab = wire.postReceive(8);
        wire.peer.send(Bytes.join(Frames.reply("00 01 0001 09"), Frames.send(1, Bytes.pattern(5))));
        assertThat(wire.end.expect(EventType.RDMA_CM_EVENT_ESTABLISHED).privateData())
                .containsExactly(9);
        assertThat(wire.received(slab)).isEqualTo(Bytes.pattern(5));
    }

    @Test
    void theResponderSendsNothingUntilAnEmptyWriteShowsThatThePeerIsReady() {
        wire.establish("10 02 0004 8000 8000");
        Slab slab = wire.slabOf(Bytes.pattern(9));
        wire.end.post(() -> wire.qp.postSend(1, slab, 0, 9, false));
        assertThat(wire.peer.available()).isZero();
        wire.peer.send(Frames.write(1, 0, Frames.NO_DATA));
        assertThat(wire.peer.readAvailable()).isEqualTo(Frames.send(1, Bytes.pattern(9)));
    }

    @Test
    void anEmptySendThatShowsReadinessTakesNoReceive() {
        wire.establish("10 02 0004 c000 0000");
        Slab slab = wire.postReceive(8);
        wire.peer.send(Bytes.join(Frames.send(1, Frames.NO_DATA), Frames.send(2, Bytes.pattern(8))));
        assertThat(wire.received(slab)).isEqualTo(Bytes.pattern(8));
    }
}
