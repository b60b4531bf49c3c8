package io.lnet.selftest.lst;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The node as the client of a console's batch. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is a whole array.
class ClientTest extends LstFixture {
    private static final int BRW_ERRORS = 56;
    private static final int PING_ERRORS = 60;

    @BeforeEach
    void makeSession() {
        console.makeSession("client", false);
    }

    @Test
    void eachUnitSendsItsLoopToEachServerWheneverTheBatchRuns() {
        console.order = ByteOrder.BIG_ENDIAN;
        server.order = ByteOrder.BIG_ENDIAN;

        run(console.test(12, 5, 3, SERVER, CONSOLE));
        assertThat(List.of(server.requests.size(), console.requests.size())).containsOnly(15);
        assertThat(active(0)).isZero();

        console.batch(1, 0, 0);
        pass(1);
        assertThat(server.requests).hasSize(30);
        assertThat(console.stat().getInt(68)).isEqualTo(60);
        assertThat(console.stat().getInt(PING_ERRORS)).isZero();
    }

    @Test
    void aWriteOffersThePattern() {
        run(console.brwTest(2, 3, 1 << 20, 1, 1));

        ByteBuffer request = server.requests.getFirst();
        assertThat(List.of(request.getInt(40), request.getInt(44), request.getInt(48)))
                .containsExactly(2, 1 << 20, 3);
        assertThat(server.arrived.get(request.getLong(32)).array())
                .isEqualTo(server.pattern(1 << 20).array());
        assertThat(console.stat().getInt(BRW_ERRORS)).isZero();
    }

    @ParameterizedTest
    @CsvSource({"3, 5000, 4", "2, 4095, 4", "2, 5000, 0", "1, 0, 0"})
    void aReadIsCheckedInTheServersByteOrder(int check, int spoiledByte, int errors) {
        server.order = ByteOrder.BIG_ENDIAN;
        server.spoilBulk = bulk -> bulk.put(spoiledByte, (byte) 0);

        run(console.brwTest(1, check, 8192, 2, 2));

        assertThat(console.stat().getInt(BRW_ERRORS)).isEqualTo(errors);
    }

    @Test
    void anOldConsoleCountsInPages() {
        console.features = 0;
        console.stamp++;
        console.makeSession("old", true);

        run(console.test(11, 1, 1, SERVER).putInt(82, 1).putInt(86, 3).putInt(90, 2));

        ByteBuffer request = server.requests.getFirst();
        assertThat(List.of(request.getInt(20), request.getInt(40), request.getInt(44), request.getInt(48)))
                .containsExactly(0, 1, 3 * 4096, 2);
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "8, 13", "24, 22", "28, 1", "32, 999"})
    void aWrongReplyCountsAndStopsItsUnitIfAsked(int field, int value) {
        server.spoilReply = reply -> reply.putInt(field, value);

        run(console.test(12, 10, 2, SERVER).put(77, (byte) 1));

        assertThat(server.requests).hasSize(2);
        assertThat(console.stat().getInt(PING_ERRORS)).isEqualTo(2);
    }

    @Test
    void anRpcExpiresAfter64SecondsAndTakesNoAnswerFromAnotherNode() {
        server.silent = true;
        run(console.test(12, 1, 1, SERVER));
        ByteBuffer request = server.requests.getFirst();
        ByteBuffer echo = console.frame(15).putInt(28, request.getInt(32)).putInt(32, request.getInt(36));

        console.put(NODE, 52, request.getLong(24), echo.array());
        pass(62);
        assertThat(active(0)).isOne();

        pass(1);
        ByteBuffer stat = console.stat();
        assertThat(List.of(stat.getInt(48), stat.getInt(PING_ERRORS), stat.getInt(80)))
                .containsExactly(0, 1, 1);
    }

    @Test
    void anAnswerMayComeFromAnyRailOfTheServer() {
        Nid first = Nid.parse("127.0.3.11@tcp");
        ScriptedNode twoRails = scripted(first, Nid.parse("127.0.3.12@tcp"));

        run(console.test(12, 8, 1, first));

        assertThat(twoRails.requests).hasSize(8);
        assertThat(active(0)).isZero();
    }

    @Test
    void aServerWithNoRouteIsNotTriedInATightLoop() {
        run(console.test(12, -1, 1, Nid.parse("127.0.9.1@tcp9")));

        assertThat(console.stat().getInt(PING_ERRORS)).isBetween(9, 12);
    }

    @Test
    void aRunningBatchCanBeQueriedAndStoppedButNotAddedTo() {
        assertThat(console.batch(3, 0, 0).getInt(24)).isEqualTo(Errno.ENOENT);
        assertThat(console.status(4, console.test(12, 1, 7).put(76, (byte) 0))).isZero();
        run(console.test(12, -1, 3, SERVER));

        assertThat(List.of(active(0), active(1), active(2))).containsExactly(1, 0, 3);
        assertThat(console.stat().getInt(48)).isOne();
        assertThat(console.batch(3, 3, 0).getInt(24)).isEqualTo(Errno.ENOENT);
        assertThat(console.batch(4, 0, 0).getInt(24)).isEqualTo(Errno.EINVAL);
        assertThat(console.status(4, console.test(12, 1, 1, SERVER))).isEqualTo(Errno.EBUSY);
        console.batch(1, 0, 0);
        assertThat(active(2)).isEqualTo(3);

        console.batch(2, 0, 0);
        pass(1);
        assertThat(active(0)).isZero();
    }

    @Test
    void aForcedStopAbortsWhatWaitsWithoutCountingErrors() {
        server.silent = true;
        run(console.brwTest(1, 1, 1 << 20, -1, 200));
        assertThat(server.requests).hasSize(64);

        console.batch(2, 0, 0);
        assertThat(active(1)).isEqualTo(200);
        console.batch(2, 0, 1);

        assertThat(active(1)).isZero();
        assertThat(console.stat().getInt(BRW_ERRORS)).isZero();
        pass(11);
        assertThat(server.requests).hasSize(64);
        assertThat(memory.liveSlabs()).isZero();
    }

    @Test
    void aSessionThatExpiresStopsItsTraffic() {
        network.delay("127.0.3.3", Duration.ofMillis(200));
        run(console.brwTest(2, 1, 8, -1, 1));

        pass(101);
        server.requests.clear();
        pass(5);

        assertThat(server.requests).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "64, 5",
        "64, 13",
        "68, 0",
        "72, 0",
        "72, 1025",
        "78, 0",
        "78, -1",
        "78, 2",
        "78, 342",
        "82, 0",
        "86, 0",
        "86, 1048584",
        "86, 4100",
        "90, 4"
    })
    void aTestWithABadFieldIsRefused(int field, int value) {
        assertThat(console.status(4, console.brwTest(1, 1, 4096, 1, 1).putInt(field, value)))
                .isEqualTo(Errno.EINVAL);
        assertThat(console.batch(1, 0, 0).getInt(24)).isEqualTo(Errno.ENOENT);
    }

    @Test
    void aSessionHoldsOnlySoManyUnits() {
        Nid[] servers = Stream.generate(() -> SERVER).limit(64).toArray(Nid[]::new);

        assertThat(console.status(4, console.test(12, 1, 1024, servers))).isZero();
        assertThat(console.status(4, console.test(12, 1, 1, SERVER))).isEqualTo(Errno.ENOMEM);
    }

    private void run(ByteBuffer test) {
        assertThat(console.status(4, test)).isZero();
        assertThat(console.batch(1, 0, 0).getInt(24)).isZero();
        pass(1);
    }

    private int active(int testIndex) {
        return console.batch(3, testIndex, 0).getInt(44);
    }
}
