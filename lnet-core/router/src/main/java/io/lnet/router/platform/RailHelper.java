package io.lnet.router.platform;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lnet.api.IpText;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/**
 * The pipe to the process in which {@code bin/lnet-router} keeps CAP_NET_ADMIN. A request is a line of addresses, separated
 * by commas. The property {@code lnet.railHelper} gives the descriptor.
 */
final class RailHelper {
    private static final int F_SETFL = 4;
    private static final int O_NONBLOCK = 0x800;

    /** A pipe takes a line of up to 4 KiB whole or not at all. */
    private static final int ADDRESSES_PER_LINE = 64;

    private static final MethodHandle FCNTL = Libc.linkVariadic("fcntl", JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT);
    private static final MethodHandle WRITE = Libc.link("write", JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG);

    private RailHelper() {}

    /** False if there is no helper, or it has ended or stopped reading. */
    static boolean ask(List<InetAddress> addresses) {
        Integer fd = Integer.getInteger("lnet.railHelper");
        return fd != null
                && addresses.stream()
                        .map(IpText::of)
                        .gather(Gatherers.windowFixed(ADDRESSES_PER_LINE))
                        .map(some -> some.stream().collect(Collectors.joining(",", "", "\n")))
                        .allMatch(line -> write(fd, line));
    }

    private static boolean write(int fd, String line) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(Libc.CALL_STATE);
            long text = arena.allocateFrom(line).address();
            return (int) FCNTL.invokeExact(state, fd, F_SETFL, O_NONBLOCK) == 0
                    && (long) WRITE.invokeExact(state, fd, text, (long) line.length()) == line.length();
        } catch (Throwable e) {
            throw Libc.failed(e);
        }
    }
}
