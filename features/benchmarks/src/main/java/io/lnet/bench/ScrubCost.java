package io.lnet.bench;

import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Header;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;

/** Prints the processor time that {@code scrub_buffers} adds to a transfer of 1 MiB. */
public final class ScrubCost {
    private static final int ROUNDS = 9;
    private static final int TRANSFERS = 2048;
    private static final double NS_PER_MICROSECOND = 1e3;

    private ScrubCost() {}

    public static void main(String[] arguments) {
        // Few buffers stay in the processor's cache; many do not.
        measure(8);
        measure(512);
    }

    private static void measure(int buffers) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        Memory memory = new Memory(Runnable::run);
        Slab slab = memory.allocate((long) buffers * Header.MTU);
        List<Double> micros = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            long startNs = threads.getCurrentThreadCpuTime();
            for (int i = 0; i < TRANSFERS; i++) {
                slab.zero((long) (i % buffers) * Header.MTU, Header.MTU);
            }
            micros.add((threads.getCurrentThreadCpuTime() - startNs) / NS_PER_MICROSECOND / TRANSFERS);
        }
        memory.free(slab);
        Spread spread = Spread.of(micros);
        System.out.printf(
                "%d buffers in turn: %.1f microseconds each (%.1f to %.1f)%n",
                buffers, spread.median(), spread.min(), spread.max());
    }
}
