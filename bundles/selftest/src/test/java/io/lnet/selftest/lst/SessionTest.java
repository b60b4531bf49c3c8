package io.lnet.selftest.lst;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SessionTest extends LstFixture {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aConsoleOfEitherByteOrderMakesReadsAndRemovesASession(boolean bigEndian) {
        console.order = bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        assertThat(console.debug().getInt(24)).isEqualTo(Errno.ESRCH);

        ByteBuffer made = console.makeSession("accept", false);
        assertThat(List.of(made.getInt(20), made.getInt(24), made.getInt(44))).containsExactly(1, 0, 100);
        assertThat(List.of(made.getLong(28), made.getLong(36))).containsExactly(CONSOLE.value(), 77L);
        assertThat(ScriptedNode.nameIn(console.debug(), 52)).isEqualTo("accept");

        ByteBuffer removed = console.call(2, console.inSession(2));
        assertThat(removed.getInt(24)).isZero();
        assertThat(List.of(removed.getLong(28), removed.getLong(36))).containsOnly(-1L);
        assertThat(console.status(2, console.inSession(2))).isEqualTo(Errno.ESRCH);
    }

    @Test
    void anotherConsoleIsRefusedUnlessItForces() {
        console.makeSession("first", false);
        console.stamp = 78;

        ByteBuffer refused = console.makeSession("second", false);
        assertThat(refused.getInt(24)).isEqualTo(Errno.EBUSY);
        assertThat(refused.getLong(36)).isEqualTo(77);
        assertThat(ScriptedNode.nameIn(refused, 48)).isEqualTo("first");
        assertThat(console.status(2, console.inSession(2))).isEqualTo(Errno.EBUSY);
        assertThat(console.stat().getInt(24)).isEqualTo(Errno.ESRCH);
        assertThat(console.batch(1, 0, 0).getInt(24)).isEqualTo(Errno.ESRCH);
        assertThat(console.status(4, console.test(12, 1, 1, SERVER))).isEqualTo(Errno.ENOENT);

        assertThat(console.makeSession("second", true).getLong(36)).isEqualTo(78);
    }

    @Test
    void aSessionMadeTwiceMustBeRemovedTwice() {
        console.makeSession("twice", false);
        console.makeSession("twice", false);

        assertThat(console.call(2, console.inSession(2)).getLong(36)).isEqualTo(77);
        assertThat(console.call(2, console.inSession(2)).getLong(36)).isEqualTo(-1);
    }

    @Test
    void controlRequestsKeepASessionAliveAndTestTrafficDoesNot() {
        console.makeSession("idle", false);
        pass(99);
        assertThat(console.debug().getInt(24)).isZero();
        pass(99);
        assertThat(console.debug().getInt(24)).isZero();

        pass(99);
        assertThat(console.status(12, console.ping(1))).isZero();
        pass(1);
        assertThat(console.debug().getInt(24)).isEqualTo(Errno.ESRCH);
    }

    @Test
    void aNameIsCutAndMadePrintable() {
        console.makeSession("a\n\u001b" + "x".repeat(40), false);

        assertThat(ScriptedNode.nameIn(console.debug(), 52)).isEqualTo("a??" + "x".repeat(28));
    }

    @Test
    void featuresMustBeKnownAndThoseOfTheSession() {
        console.features = 3;
        ByteBuffer refused = console.makeSession("new", false);
        assertThat(List.of(refused.getInt(20), refused.getInt(24))).containsExactly(1, Errno.EPROTO);

        console.features = 0;
        assertThat(console.makeSession("old", false).getInt(20)).isZero();
        console.features = 1;
        assertThat(console.stat().getInt(24)).isEqualTo(Errno.EPROTO);
        assertThat(console.debug().getInt(24)).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void aRequestWithNoSessionIdIsInvalid(int service) {
        assertThat(console.status(
                        service, console.request(service).putLong(32, -1).putLong(40, -1)))
                .isEqualTo(Errno.EINVAL);
    }

    @Test
    void aMalformedRequestGetsNoReplyAndIsCounted() {
        console.makeSession("bad", false);

        assertThat(console.call(0, console.request(0).putInt(0, 5))).isNull();
        assertThat(console.call(0, console.request(5))).isNull();
        assertThat(console.call(12, console.request(12))).isNull();
        assertThat(console.call(
                        0, ByteBuffer.wrap(Arrays.copyOf(console.request(0).array(), 159))))
                .isNull();
        assertThat(console.call(
                        0, ByteBuffer.wrap(Arrays.copyOf(console.request(0).array(), 161))))
                .isNull();
        assertThat(console.call(6, console.frame(16))).isNull();
        console.put(NODE, 51, 12, console.ping(1).array());

        assertThat(console.status(0, console.request(0).putInt(4, 2))).isEqualTo(Errno.EPROTO);
        assertThat(console.stat().getInt(76)).isEqualTo(7);
    }

    @Test
    void statGivesTheSessionsAgeAndTheNodesRealCounters() {
        console.makeSession("stat", false);
        pass(2);
        ByteBuffer before = console.stat();
        console.call(11, console.brw(1, 3, 8192, console.expose(new byte[8192])));
        console.call(11, console.brw(2, 1, 4096, console.expose(new byte[4096])));
        pass(5);
        ByteBuffer after = console.stat();

        assertThat(after.getInt(44) - before.getInt(44)).isBetween(5000, 5200);
        assertThat(after.getInt(72) - before.getInt(72)).isEqualTo(3);
        assertThat(List.of(after.getLong(84), after.getLong(92))).containsExactly(4096L, 8192L);
        assertThat(after.getInt(112) - before.getInt(112)).isEqualTo(5);
        assertThat(after.getInt(116) - before.getInt(116)).isEqualTo(4);
        assertThat(after.getLong(128) - before.getLong(128)).isEqualTo(8192 + 3 * 160);
        assertThat(after.getLong(136) - before.getLong(136)).isEqualTo(4096 + 3 * 160);
    }

    @Test
    void aNodeIsSilentUnlessItIsEnabled() {
        Nid plain = Nid.parse("127.0.3.9@tcp");
        startRouter(config(plain), true);
        console.callee = plain;

        assertThat(console.makeSession("off", true)).isNull();
        assertThat(console.call(12, console.ping(1))).isNull();
    }

    @Test
    void turningItOffEndsTheSessionAndItsTraffic() {
        console.makeSession("live", false);
        console.call(4, console.test(12, -1, 2, SERVER));
        console.batch(1, 0, 0);

        enable(0);
        assertThat(console.debug()).isNull();
        server.requests.clear();
        pass(1);
        assertThat(server.requests).isEmpty();

        enable(1);
        assertThat(console.debug().getInt(24)).isEqualTo(Errno.ESRCH);
    }
}
