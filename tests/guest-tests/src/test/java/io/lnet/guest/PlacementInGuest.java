package io.lnet.guest;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.memory.Slab;
import io.lnet.config.LustreFormat;
import io.lnet.internal.config.ConfigSource;
import io.lnet.internal.config.RouterConfig;
import io.lnet.router.platform.NativePlatform;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The guest has two NUMA nodes with a processor each, and a network card on the second. */
class PlacementInGuest {
    private static final long SYS_GET_MEMPOLICY = 239;
    private static final long NODE_OF_ADDRESS = 3;

    @BeforeAll
    static void putAVlanOnABondOnTheCard() {
        Shell.run("sh", "-ec", """
                modprobe -a virtio_net bonding 8021q
                ip link add far type bond mode active-backup
                ip link set eth0 master far
                ip link set far up
                ip link add link far name far.7 type vlan id 7
                ip address add 10.7.0.1/24 dev far.7
                """);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"tcp(far.7) | 1", "tcp(far.7)[0] | 0", "tcp(far.7)[0,1] | 1"})
    void theLoopAndItsBuffersAreOnTheNodeOfTheCardOrOfTheCpt(String networks, int node) throws Throwable {
        RouterConfig config = new LustreFormat()
                .parse(List.of(new ConfigSource("lnet.conf", "options lnet networks=" + networks)))
                .config();
        try (NativePlatform platform = NativePlatform.start("placed", config)) {
            FutureTask<String> status = new FutureTask<>(() -> Files.readString(Path.of("/proc/thread-self/status")));
            platform.loops().getFirst().execute(status);
            Slab slab = platform.memory().allocateForPayloads(64 << 20, node).join();

            assertThat(platform.loops()).hasSize(1);
            assertThat(status.get(60, TimeUnit.SECONDS)).contains("Cpus_allowed_list:\t" + node + "\n");
            assertThat(nodeOf(slab.memory().address() + (32 << 20))).isEqualTo(node);
        }
    }

    private static int nodeOf(long address) throws Throwable {
        Linker linker = Linker.nativeLinker();
        MethodHandle syscall = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("syscall"),
                FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                Linker.Option.firstVariadicArg(1));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment node = arena.allocate(JAVA_INT);
            assertThat((long) syscall.invokeExact(SYS_GET_MEMPOLICY, node.address(), 0L, 0L, address, NODE_OF_ADDRESS))
                    .isZero();
            return node.get(JAVA_INT, 0);
        }
    }
}
