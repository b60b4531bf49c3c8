package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.message.HealthStatus;
import io.lnet.testkit.lnd.RecordedMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class NoListenerTest {
    private final Scene scene = new Scene(988, 1);
    private final TestNode node = scene.node(1).start();
    private final TestNode absent = scene.node(2);

    @AfterEach
    void closeScene() {
        scene.close();
    }

    @Test
    void attemptsBackOffAndTheFourthFailsTheWaitingMessages() {
        long startNs = scene.network.nowNs();
        List<Long> attemptsMs = new ArrayList<>();
        RecordedMessage first = node.startPut(absent.nid, 0);
        for (int i = 1; i <= 8; i++) {
            long count = i;
            scene.network.runUntil(() -> node.counter("no_listener") == count, Duration.ofSeconds(5));
            attemptsMs.add(TimeUnit.NANOSECONDS.toMillis(scene.network.nowNs() - startNs));
            assertThat(first.ends).isEqualTo(i < 4 ? 0 : 1);
            node.startPut(absent.nid, 0);
        }

        assertThat(attemptsMs).containsExactly(0L, 100L, 300L, 700L, 1500L, 3100L, 6300L, 9500L);
        assertThat(scene.log().getFirst()).contains("no listener", "987", "invalid service id");
    }

    @Test
    void aListenerThatAppearsDuringTheBackOffGetsTheMessage() {
        RecordedMessage put = node.put(absent.nid, 100);
        absent.start();

        node.await(put).assertOk();

        assertThat(node.downReports).isEmpty();
    }

    @Test
    void aHundredThousandRejectsLeaveOnePeerRecordAndNothingGrows() {
        node.await(node.put(absent.nid, 0));
        long warmSize = Reachable.countFrom(node.lnd);
        int slabs = node.platform.memory().liveSlabs();
        while (node.counter("no_listener") < 100_000) {
            for (int i = 0; i < 1000; i++) {
                node.await(node.put(absent.nid, 0)).assertEnded(Errno.EHOSTUNREACH, HealthStatus.REMOTE_DROPPED);
            }
            node.sends.clear();
            node.downReports.clear();
            assertThat(node.counter("peers")).isOne();
        }

        assertThat(node.counter("connections") + node.counter("transmits")).isZero();
        assertThat(node.platform.memory().liveSlabs()).isEqualTo(slabs);
        assertThat(Reachable.countFrom(node.lnd)).isLessThanOrEqualTo(warmSize);
        absent.start();
        node.await(node.put(absent.nid, 100)).assertOk();
    }
}
