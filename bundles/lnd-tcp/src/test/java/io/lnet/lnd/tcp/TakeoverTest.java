package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.lnd.tcp.wire.Cookies;
import io.lnet.testkit.sim.RawListener;
import io.lnet.testkit.sim.RawPeer;
import io.lnet.testkit.support.Bytes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A HELLO that names a NID whose address is not the one that it comes from. */
class TakeoverTest extends ProtocolFixture {
    private static final Wire ELSEWHERE = Wire.of("127.0.1.99@tcp");

    @BeforeEach
    void startNode() {
        node.start(SELF);
    }

    private RawPeer claim(Wire from, Wire claimed, int type) {
        return connect(from).send(Bytes.join(claimed.request(SELF), claimed.hello(type)));
    }

    private RawPeer accepted(RawPeer link) {
        assertThat(answerType(link)).isNotEqualTo(Wire.NONE);
        return link;
    }

    private void assertGetsTheMessages(RawPeer link) {
        link.readAvailable();
        node.put(HIGHER.nid(), 10);
        assertThat(link.read(106)).endsWith(Bytes.pattern(10));
    }

    @Test
    void itIsRefusedWhileTheOwnerIsConnectedWhateverItsIncarnationOrVersion() {
        RawPeer owner = open(HIGHER, Wire.CONTROL);

        assertRefused(claim(ELSEWHERE, HIGHER, Wire.CONTROL));
        assertRefused(claim(ELSEWHERE, HIGHER.restarted(), Wire.CONTROL));
        assertRefused(claim(ELSEWHERE, HIGHER.inVersion(2), Wire.CONTROL));

        assertGetsTheMessages(owner);
        assertThat(logLines().getFirst()).contains("comes from 127.0.1.99", "connected at 127.0.1.10");
    }

    @Test
    void aConnectionThatWasDialledHoldsTheNidToo() {
        RawListener listener = listen(HIGHER);
        node.put(HIGHER.nid(), 10);
        Links links = answerAll(listener, HIGHER);

        assertRefused(claim(ELSEWHERE, HIGHER.restarted(), Wire.CONTROL));

        assertGetsTheMessages(links.control());
    }

    @Test
    void aRefusalTestsWhetherTheOwnerIsStillThere() {
        RawPeer owner = open(HIGHER, Wire.CONTROL);

        assertRefused(claim(ELSEWHERE, HIGHER.restarted(), Wire.CONTROL));

        assertThat(owner.readAvailable()).isEqualTo(HIGHER.noop(0, Cookies.KEEPALIVE));
    }

    @Test
    void itIsAcceptedOnceTheOwnerHasLeft() {
        open(HIGHER, Wire.CONTROL).reset();

        assertGetsTheMessages(accepted(claim(ELSEWHERE, HIGHER.restarted(), Wire.CONTROL)));
    }

    @Test
    void aNodeBehindNatMayUseSeveralAddressesAndRestart() {
        RawPeer old = accepted(claim(ELSEWHERE, HIGHER, Wire.CONTROL));
        accepted(claim(LOWER, HIGHER, Wire.BULK_OUT));
        assertGetsTheMessages(old);

        assertRefused(claim(LOWER, HIGHER.restarted(), Wire.CONTROL));

        assertThat(old.isClosed()).isTrue();
        assertGetsTheMessages(accepted(claim(LOWER, HIGHER.restarted(), Wire.CONTROL)));
    }

    @Test
    void theOwnerTakesItsNidBack() {
        RawPeer other = accepted(claim(ELSEWHERE, HIGHER, Wire.CONTROL));

        assertRefused(offer(HIGHER.restarted(), Wire.CONTROL));

        assertThat(other.isClosed()).isTrue();
        assertGetsTheMessages(open(HIGHER.restarted(), Wire.CONTROL));
    }
}
