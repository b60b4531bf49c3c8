package io.lnet.router.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.internal.host.RouterMemory;
import java.lang.foreign.Arena;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PingBuffersTest {
    private int slabsLeft = 2;

    private Arena newArena() {
        if (slabsLeft-- <= 0) {
            throw new OutOfMemoryError("the host has no memory left");
        }
        return Arena.ofAuto();
    }

    @Test
    void pingsThatUseUpTheHostsMemoryLeaveBuffersForAnswers() {
        PingBuffers buffers = new PingBuffers(new RouterMemory(Runnable::run, this::newArena), 64);

        assertThat(Stream.generate(buffers::take).takeWhile(Objects::nonNull)).hasSize(48);
        assertThat(Stream.generate(() -> buffers.takeForAnswer(new byte[8])).takeWhile(Objects::nonNull))
                .hasSize(16);
    }
}
