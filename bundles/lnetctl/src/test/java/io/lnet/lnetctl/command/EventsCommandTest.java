package io.lnet.lnetctl.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.internal.endpoint.Target;
import io.lnet.testkit.support.CapturedLog;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Rpcs;
import io.lnet.testkit.traffic.Workload;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class EventsCommandTest extends ObservedSite {
    private String flat(String command) {
        return ok(command).replaceAll("\\s+", " ");
    }

    @Test
    void aChangeHasItsUserItsCommandAndWhatItChanged() {
        ok("set retry_count 5");
        ok("net show");
        run("set retry_count -7");

        assertThat(flat("events --kind command,config"))
                .containsSubsequence(
                        "user: alice command: lnetctl set retry_count 5",
                        "change global from {retry_count=2} to {retry_count=5}",
                        "lnetctl set retry_count -7 failed: ")
                .doesNotContain("net show");
    }

    @Test
    void aStallShowsInTheHistoryTheLogAndTopUntilItEnds() {
        network.advance(Duration.ofSeconds(10));
        serverHost.freeze(true);
        try (CapturedLog log = CapturedLog.start()) {
            send(one, Workload.of(Operation.PUT, MIB).withConcurrency(8).withCount(8));
            network.advance(Duration.ofSeconds(3));
            assertThat(log.text()).contains("Messages to " + SERVER + " on 127.2.0.1@tcp2 have stopped moving");
        }
        assertThat(ok("top")).containsPattern("1 ailing.*\n" + SERVER + " +stalled");
        serverHost.freeze(false);
        network.advance(Duration.ofSeconds(3));

        assertThat(flat("events -k peer"))
                .containsSubsequence(SERVER + " has stopped taking messages", SERVER + " no longer ails");
    }

    @Test
    void aFailedSendIsLoggedWithItsCauseAndDropsAreSummed() {
        try (CapturedLog log = CapturedLog.start()) {
            for (int i = 0; i < 3; i++) {
                Rpcs.put(one.endpoint(), new Target(Nid.parse("127.2.0.77@tcp2"), 6, 0, 0), new byte[8]);
                network.advance(Duration.ofSeconds(10));
            }
            assertThat(log.text()).contains("the send to 127.2.0.77@tcp2 failed: Connection refused");
        }

        assertThat(flat("events -k drop")).containsOnlyOnce("dropped as send_failed");
    }

    @Test
    void aFloodOfOneKindIsBoundedAndHidesNoOther() {
        ok("set retry_count 5");
        for (int i = 0; i < 1200; i++) {
            int count = 100 + i;
            network.await(router.management().update(config -> config.with(GlobalKey.NUMA_RANGE, count)));
        }

        assertThat(ok("events -k config -n 5000").lines().filter(line -> line.contains("config:")))
                .hasSize(1000);
        assertThat(ok("events -k command")).contains("retry_count 5");
    }
}
