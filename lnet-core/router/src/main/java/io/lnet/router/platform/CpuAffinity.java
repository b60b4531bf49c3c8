package io.lnet.router.platform;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The processors on which the calling thread may run. */
final class CpuAffinity {
    private static final Logger LOG = LoggerFactory.getLogger(CpuAffinity.class);

    /** Room for Linux's most processors, which are 8,192. */
    private static final int MASK_WORDS = 128;

    private CpuAffinity() {}

    /** Empty if the kernel does not say. */
    static List<Integer> get() {
        MemorySegment mask = Arena.ofAuto().allocate(JAVA_LONG, MASK_WORDS);
        return call(Libc.SCHED_GETAFFINITY, mask)
                ? BitSet.valueOf(mask.toArray(JAVA_LONG)).stream().boxed().toList()
                : List.of();
    }

    /** An empty list changes nothing. */
    static void set(List<Integer> cpus) {
        BitSet bits = new BitSet();
        cpus.forEach(bits::set);
        if (!cpus.isEmpty()
                && !call(
                        Libc.SCHED_SETAFFINITY,
                        Arena.ofAuto().allocateFrom(JAVA_LONG, Arrays.copyOf(bits.toLongArray(), MASK_WORDS)))) {
            LOG.warn(
                    "Cannot keep {} on the processors {}",
                    Thread.currentThread().getName(),
                    cpus);
        }
    }

    private static boolean call(CFunction function, MemorySegment mask) {
        try {
            return function.callWithoutErrno(0, mask.byteSize(), mask.address()) == 0;
        } finally {
            Reference.reachabilityFence(mask);
        }
    }
}
