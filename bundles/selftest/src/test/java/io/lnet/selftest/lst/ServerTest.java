package io.lnet.selftest.lst;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.router.Router;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is a whole array.
class ServerTest extends LstFixture {
    @Test
    void aPingIsEchoedWithNoSession() {
        console.order = ByteOrder.BIG_ENDIAN;

        ByteBuffer reply = console.call(12, console.ping(41));

        assertThat(List.of(reply.getInt(24), reply.getInt(28), reply.getInt(32)))
                .containsExactly(0, 0xBABEFACE, 41);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8, 4096, 4104, 65_544, 1 << 20})
    void aReadBringsThePatternAndAWriteOfItPasses(int length) {
        long sink = console.expose(new byte[1 << 20]);
        assertThat(console.status(11, console.brw(1, 3, length, sink))).isZero();
        assertThat(console.arrived.get(sink).array())
                .isEqualTo(Arrays.copyOf(console.pattern(1 << 20).array(), length));

        console.order = ByteOrder.BIG_ENDIAN;
        assertThat(write(ScriptedNode.FULL, console.pattern(length))).isZero();
        assertThat(write(ScriptedNode.SIMPLE, console.pattern(length))).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "3, 0, 74",
        "3, 5000, 74",
        "3, 8215, 74",
        "2, 0, 74",
        "2, 4095, 74",
        "2, 4096, 74",
        "2, 8215, 74",
        "2, 8, 0",
        "2, 8200, 0",
        "1, 0, 0"
    })
    void aWriteIsCheckedWhereItsModeSays(int check, int spoiledByte, int status) {
        assertThat(write(check, console.pattern(8216).put(spoiledByte, (byte) 0)))
                .isEqualTo(status);
    }

    @Test
    void aPatternInTheWrongByteOrderIsCorrupt() {
        ByteBuffer little = console.pattern(64);
        console.order = ByteOrder.BIG_ENDIAN;

        assertThat(write(ScriptedNode.FULL, little)).isEqualTo(Errno.EBADMSG);
    }

    @Test
    void aShortWriteIsCorruptEvenUnchecked() {
        assertThat(console.status(11, console.brw(2, 1, 4096, console.expose(new byte[2048]))))
                .isEqualTo(Errno.EBADMSG);
    }

    @ParameterizedTest
    @CsvSource({
        "1, 0, 1, 8, 22",
        "1, 3, 1, 8, 22",
        "1, 1, 0, 8, 22",
        "1, 1, 4, 8, 22",
        "1, 1, 1, 0, 22",
        "1, 1, 1, -8, 22",
        "1, 2, 1, 1048577, 22",
        "0, 1, 1, 8, 22",
        "2, 1, 1, 4096, 71"
    })
    void aBadBrwIsRefusedWithNoBulk(int features, int direction, int check, int length, int status) {
        console.features = features;
        long bulk = console.expose(new byte[4096]);

        assertThat(console.status(11, console.brw(direction, check, length, bulk)))
                .isEqualTo(status);
        assertThat(console.arrived).doesNotContainKey(bulk);
    }

    @Test
    void anAnswerLeavesFromTheNidThatWasAsked() {
        Nid second = Nid.parse("127.0.3.12@tcp");
        startRouter(config(Nid.parse("127.0.3.11@tcp"), second).with(GlobalKey.SELFTEST, 1), true);
        Router asker = startRouter(config(Nid.parse("127.0.3.13@tcp")).with(GlobalKey.DISCOVERY, 0), false);
        ScriptedNode client = new ScriptedNode(network, asker.endpoint());
        client.callee = Nid.parse("127.0.3.11@tcp");
        client.call(12, client.ping(0));
        client.answeredBy.clear();
        client.callee = second;

        for (int i = 0; i < 4; i++) {
            client.call(11, client.brw(1, 1, 8, client.expose(new byte[8])));
        }

        assertThat(client.answeredBy).containsExactly(second);
    }

    @Test
    void moreWritesThanSinksWaitTheirTurn() {
        List<Long> replies = IntStream.range(0, 300)
                .mapToObj(i -> console.send(
                        11,
                        console.brw(
                                2, 3, 8192, console.expose(console.pattern(8192).array()))))
                .toList();
        pass(5);

        assertThat(replies).allMatch(id -> console.arrived.get(id).getInt(24) == 0);
    }

    @Test
    void writesThatNeverComeHoldBoundedMemoryWhichLaterGoesBack() {
        for (int i = 0; i < 500; i++) {
            console.send(11, console.brw(2, 1, 1 << 20, 5));
        }
        pass(5);

        assertThat(memory.liveSlabs()).isEqualTo(64 + 1);
        assertThat(console.status(12, console.ping(1))).isZero();
        pass(165);
        assertThat(memory.liveSlabs()).isZero();
    }

    private int write(int check, ByteBuffer data) {
        return console.status(11, console.brw(2, check, data.capacity(), console.expose(data.array())));
    }
}
