package io.lnet.internal.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.memory.Slab;
import io.lnet.api.memory.SlabObserver;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RouterMemoryTest {
    private final Queue<Runnable> background = new ArrayDeque<>();
    private final RouterMemory memory = new RouterMemory(background::add);
    private final List<Slab> freed = new ArrayList<>();
    private boolean refuses;

    @BeforeEach
    void observe() {
        memory.addObserver(new SlabObserver() {
            @Override
            public void allocated(Slab slab) throws ErrnoException {
                if (refuses) {
                    throw new ErrnoException("register it", Errno.ENOMEM);
                }
            }

            @Override
            public void freed(Slab slab) {
                freed.add(slab);
            }
        });
        runUntil(background::isEmpty);
    }

    @Test
    void aSlabThatADeviceRefusesIsFreedAndNeverHandedOut() {
        refuses = true;

        CompletableFuture<Slab> slab = memory.allocateForPayloads(4096);
        runUntil(background::isEmpty);

        assertThatThrownBy(slab::join).hasMessageContaining("register it");
        assertThat(freed).hasSize(1);
        assertThat(memory.payloadBytes()).isZero();
    }

    @Test
    void aPoolGrowsWithoutWaitingForAMassOfSlabsToBeFreed() {
        Stream.generate(() -> memory.allocate(1)).limit(50).toList().forEach(memory::free);

        runUntil(memory.allocateForPayloads(4096)::isDone);

        assertThat(freed).hasSize(1);
        memory.freeAll();
        runUntil(background::isEmpty);
        assertThat(freed).hasSize(51);
    }

    private void runUntil(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            background.remove().run();
        }
    }
}
