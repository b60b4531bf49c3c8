package io.lnet.selftest.lst;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.NidPattern;
import io.lnet.api.config.GlobalKey;
import io.lnet.internal.admin.FaultRule;
import io.lnet.internal.selftest.BulkCheck;
import io.lnet.internal.selftest.SelftestPlan;
import io.lnet.internal.selftest.SelftestRun;
import io.lnet.internal.selftest.SelftestStatus;
import io.lnet.router.Router;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The node as its own console, against a second one. */
class OwnRunTest extends LstFixture {
    private static final Nid TARGET = Nid.parse("127.0.3.9@tcp");

    private Router target;

    @BeforeEach
    void startTarget() {
        target = startRouter(config(TARGET).with(GlobalKey.SELFTEST, 1), true);
        console.callee = TARGET;
    }

    @ParameterizedTest
    @CsvSource({"PING, 0", "READ, 8", "READ, 1048576", "WRITE, 4104", "WRITE, 1048576"})
    void aCountedRunMovesExactlyThatAndRemovesItsSession(SelftestPlan.Kind kind, int size) {
        enable(0);

        SelftestStatus status =
                end(node.start(plan(kind, size, 10, false, TARGET))).getFirst();

        assertThat(status.failure()).isEmpty();
        assertThat(List.of(status.rpcs(), status.bytes(), status.errors())).containsExactly(10L, 10L * size, 0L);
        assertNoSession();
    }

    @Test
    void aNodeCanTestItself() {
        SelftestStatus status = end(node.start(plan(SelftestPlan.Kind.WRITE, 4096, 10, false, NODE)))
                .getFirst();

        assertThat(status.failure()).isEmpty();
        assertThat(status.rpcs()).isEqualTo(10);
    }

    @Test
    void aTimedRunOutlastsTheSessionTimeout() {
        network.delay("127.0.3.9", Duration.ofMillis(500));

        SelftestStatus status = end(startPings(false)).getFirst();

        assertThat(status.failure()).isEmpty();
        assertThat(status.elapsed().toSeconds()).isBetween(120L, 122L);
    }

    @Test
    void aStopAtAnyStepLeavesNoSession() {
        for (int millis = 0; millis < 150; millis += 5) {
            SelftestRun run = node.start(plan(SelftestPlan.Kind.WRITE, 4096, Long.MAX_VALUE, false, TARGET));
            network.advance(Duration.ofMillis(millis));
            run.stop();

            assertThat(end(run).getFirst().failure()).isEmpty();
            assertNoSession();
        }
    }

    @Test
    void aNodeThatLeavesRemovesItsSessionsFirst() {
        SelftestRun run = startPings(false);
        pass(1);

        network.await(node.leave());

        assertThat(network.await(run.status()).getFirst().failure()).contains("has stopped");
        assertNoSession();
    }

    @Test
    void anotherConsolesSessionIsLeftAloneUnlessForced() {
        console.makeSession("theirs", false);

        assertThat(end(startPings(false)).getFirst().failure())
                .isEqualTo("the node is in the session 'theirs' of 127.0.3.2@tcp; --force ends that");
        assertThat(console.stat().getInt(24)).isZero();

        assertThat(end(node.start(plan(SelftestPlan.Kind.PING, 0, 1, true, TARGET)))
                        .getFirst()
                        .rpcs())
                .isOne();
        assertNoSession();
    }

    @Test
    void aRunWhoseSessionIsTakenFailsAndLeavesTheNewOne() {
        SelftestRun run = startPings(false);
        pass(1);

        console.makeSession("theirs", true);

        assertThat(end(run).getFirst().failure()).contains("has left the session");
        assertThat(console.stat().getInt(24)).isZero();
    }

    @Test
    void eachTargetFailsForItsOwnReason() {
        List<SelftestStatus> statuses =
                end(node.start(plan(SelftestPlan.Kind.PING, 0, 3, false, SERVER, Nid.parse("127.0.9.1@tcp9"), TARGET)));

        assertThat(statuses)
                .extracting(SelftestStatus::failure)
                .containsExactly(
                        "cannot open a session: no answer in 20 s; is lnet_selftest loaded there, or selftest set to 1?",
                        "cannot open a session: No route to host",
                        "");
    }

    @Test
    void aTargetThatFallsSilentFailsTheRun() {
        SelftestRun run = startPings(false);
        pass(1);

        network.await(target.management().update(config -> config.with(GlobalKey.SELFTEST, 0)));

        SelftestStatus status = end(run).getFirst();
        assertThat(status.failure()).isEqualTo("an RPC failed: no answer in 20 s");
        assertThat(status.errors()).isEqualTo(4);
    }

    @Test
    void aSessionThatAFailedRunLeftBehindDoesNotBlockTheNext() {
        SelftestRun run = startPings(false);
        pass(1);
        FaultRule dropAll = new FaultRule(
                FaultRule.Kind.DROP,
                NidPattern.parse("tcp"),
                NidPattern.parse("tcp"),
                Set.of(),
                Set.of(),
                1,
                Duration.ZERO,
                Duration.ZERO,
                Set.of());
        network.await(target.management().addFault(dropAll));
        assertThat(end(run).getFirst().hasFailed()).isTrue();
        network.await(target.management().removeFaults(rule -> true));

        assertThat(end(node.start(plan(SelftestPlan.Kind.PING, 0, 1, false, TARGET)))
                        .getFirst()
                        .failure())
                .isEmpty();
    }

    @Test
    void aRunDoesNotTakeTheSessionOfAnotherThatIsUnderWay() {
        SelftestRun first = startPings(false);
        pass(1);

        assertThat(end(startPings(false)).getFirst().failure()).contains("--force ends that");
        first.stop();
        assertThat(end(first).getFirst().failure()).isEmpty();
    }

    @Test
    void aSessionThatOpensTooLateIsStillRemoved() {
        end(node.start(plan(SelftestPlan.Kind.PING, 0, 1, false, TARGET)));
        network.delay("127.0.3.9", Duration.ofSeconds(22));

        assertThat(end(startPings(false)).getFirst().failure()).startsWith("cannot open a session");

        pass(50);
        network.restore("127.0.3.9");
        assertNoSession();
    }

    private static SelftestPlan plan(SelftestPlan.Kind kind, int size, long count, boolean force, Nid... targets) {
        return new SelftestPlan(
                List.of(targets),
                Nid.ANY,
                kind,
                size,
                BulkCheck.FULL,
                4,
                count,
                Duration.ofSeconds(120),
                Duration.ofSeconds(20),
                force);
    }

    private SelftestRun startPings(boolean force) {
        return node.start(plan(SelftestPlan.Kind.PING, 0, Long.MAX_VALUE, force, TARGET));
    }

    private List<SelftestStatus> end(SelftestRun run) {
        for (int step = 0; step < 2000; step++) {
            List<SelftestStatus> statuses = network.await(run.status());
            if (statuses.stream().allMatch(status -> status.state() == SelftestStatus.State.ENDED)) {
                return statuses;
            }
            network.advance(Duration.ofMillis(100));
        }
        throw new AssertionError("the run does not end");
    }

    private void assertNoSession() {
        assertThat(console.debug().getInt(24)).isEqualTo(Errno.ESRCH);
    }
}
