package io.lnet.rdmacore;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.rdmacore.WorkRing.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkRingTest {
    @ParameterizedTest
    @ValueSource(ints = {0, -2, Integer.MAX_VALUE - 1})
    void aCompletionEndsTheSilentWorkBeforeItAndCountsOnce(int first) {
        WorkRing ring = new WorkRing(first);
        ring.add(Kind.WRITE, 10, true);
        ring.add(Kind.BIND, 0, true);
        ring.add(Kind.SEND, 12, true);
        ring.add(Kind.SEND, 13, true);
        assertThat(ring.usersWork()).isEqualTo(3);

        assertThat(ring.skipTo(first + 2)).isTrue();
        assertThat(ring.removeOldest()).isEqualTo(12);
        assertThat(ring.usersWork()).isOne();
        assertThat(ring.skipTo(first + 2)).isFalse();
        assertThat(ring.skipTo(first)).isFalse();
        assertThat(ring.skipTo(first + 4)).isFalse();
        assertThat(ring.usersWork()).isOne();
    }

    @Test
    void theDeviceCannotCompleteWorkThatItDoesNotHave() {
        WorkRing ring = new WorkRing(0);
        ring.add(Kind.RECEIVE, 1, true);
        ring.add(Kind.RECEIVE, 2, false);
        assertThat(ring.skipTo(1)).isFalse();

        ring.takeBackFromDevice();
        assertThat(ring.skipTo(0)).isFalse();
        assertThat(ring.removeOldest()).isOne();
        assertThat(ring.deviceHasWork()).isFalse();
        assertThat(ring.removeOldest()).isEqualTo(2);
        assertThat(ring.isEmpty()).isTrue();
    }

    @Test
    void itGrowsInOrderAndAMarkerGoesAheadOfWhatTheDeviceHasNot() {
        WorkRing ring = new WorkRing(-7);
        for (int i = 0; i < 100; i++) {
            ring.add(Kind.SEND, i, i < 40);
        }

        ring.insertMarker();

        assertThat(ring.skipTo(-7 + 40)).isTrue();
        assertThat(ring.oldestKind()).isEqualTo(Kind.MARKER);
        ring.removeOldest();
        assertThat(ring.deviceHasWork()).isFalse();
        for (long id = 40; id < 100; id++) {
            assertThat(ring.removeOldest()).isEqualTo(id);
        }
    }
}
