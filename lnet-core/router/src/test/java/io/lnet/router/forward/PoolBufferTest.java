package io.lnet.router.forward;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.NidRange;
import io.lnet.api.memory.Slab;
import io.lnet.internal.host.RouterMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PoolBufferTest {
    private static final int BYTES = 64;
    private static final List<Nid> SENDERS = NidRange.expand("10.0.0.[1-4]@o2ib");

    private final RouterMemory memory = new RouterMemory(Runnable::run);
    private final Slab slab = memory.allocate(16 * BYTES);

    @AfterEach
    void free() {
        memory.freeAll();
    }

    /** Each sender writes its own number, to any part of what it was offered. Sender 0 is never scrubbed for, as on tcp. */
    @Test
    void whateverWasWrittenBeforeAScrubLeavesOnlyZerosAndTheSendersOwnBytes() {
        Random random = new Random(988);
        IdleBuffers idle = new IdleBuffers();
        IntStream.range(0, 16).forEach(i -> idle.add(new PoolBuffer(slab, (long) i * BYTES, -1)));
        List<PoolBuffer> busy = new ArrayList<>();
        for (int step = 0; step < 20_000; step++) {
            int sender = random.nextInt(SENDERS.size());
            int length = random.nextInt(1, BYTES + 1);
            PoolBuffer own = random.nextBoolean() ? idle.takeFor(SENDERS.get(sender)) : null;
            PoolBuffer buffer = own == null ? idle.takeAny() : own;
            if (sender > 0) {
                buffer.scrubFor(SENDERS.get(sender), length);
                assertThat(slab.memory().asSlice(buffer.offset, length).toArray(JAVA_BYTE))
                        .satisfies(bytes -> IntStream.range(0, length)
                                .forEach(i -> assertThat(bytes[i] == 0 || bytes[i] == sender + 1)
                                        .isTrue()));
            }
            int from = random.nextInt(length);
            slab.memory()
                    .asSlice(buffer.offset + from, random.nextInt(length - from + 1))
                    .fill((byte) (sender + 1));
            buffer.endUse(length);
            assertThat(busy).doesNotContain(buffer);
            busy.add(buffer);
            while (!busy.isEmpty() && (idle.size() == 0 || random.nextBoolean())) {
                idle.add(busy.remove(random.nextInt(busy.size())));
            }
            assertThat(idle.size() + busy.size()).isEqualTo(16);
        }
    }

    @Test
    void onlyWhatOthersHaveUsedIsZeroed() {
        PoolBuffer buffer = new PoolBuffer(slab, 0, -1);

        assertThat(use(buffer, 1, 40)).isZero();
        assertThat(use(buffer, 2, 10)).isEqualTo(10);
        assertThat(use(buffer, 2, 64)).isEqualTo(30);
        assertThat(use(buffer, 2, 5)).isZero();
        assertThat(use(buffer, 2, 64)).isZero();
    }

    private static int use(PoolBuffer buffer, int sender, int length) {
        int zeroed = buffer.scrubFor(SENDERS.get(sender), length);
        buffer.endUse(length);
        return zeroed;
    }
}
