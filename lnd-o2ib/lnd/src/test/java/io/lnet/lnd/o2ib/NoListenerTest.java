package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.message.HealthStatus;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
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
        TestMessage first = node.startPut(absent.nid, 0);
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
        TestMessage put = node.put(absent.nid, 100);
        absent.start();

        node.await(put).assertOk();

        assertThat(node.downReports).isEmpty();
    }

    @Test
    void aHundredThousandRejectsLeaveOnePeerRecordAndNothingGrows() {
        node.await(node.put(absent.nid, 0));
        long warmSize = reachableObjects();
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
        assertThat(reachableObjects()).isLessThanOrEqualTo(warmSize);
        absent.start();
        node.await(node.put(absent.nid, 100)).assertOk();
    }

    /** The objects and collection entries of the project's own that the LND keeps alive. */
    private long reachableObjects() {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> open = new ArrayDeque<>(List.of(node.lnd));
        long count = 0;
        while (!open.isEmpty()) {
            Object next = open.remove();
            count++;
            if (seen.add(next)) {
                partsOf(next).filter(Objects::nonNull).forEach(open::add);
            }
        }
        return count;
    }

    private static Stream<?> partsOf(Object whole) {
        return switch (whole) {
            case TestNode standIn -> Stream.empty();
            case Object[] array -> Arrays.stream(array);
            case Iterable<?> items -> StreamSupport.stream(items.spliterator(), false);
            case Map<?, ?> map -> map.values().stream();
            default ->
                whole.getClass().getName().matches("io\\.lnet\\.(lnd|iwarp|verbs|testkit\\.faults)\\..*")
                        ? Arrays.stream(whole.getClass().getDeclaredFields()).map(field -> valueOf(field, whole))
                        : Stream.empty();
        };
    }

    private static Object valueOf(Field field, Object owner) {
        try {
            field.setAccessible(true);
            return field.getType().isPrimitive() ? null : field.get(owner);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }
}
