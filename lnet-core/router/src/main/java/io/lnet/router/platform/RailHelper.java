package io.lnet.router.platform;

import io.lnet.api.IpText;
import java.lang.foreign.Arena;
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

            long text = arena.allocateFrom(line).address();
            return Libc.FCNTL.callVariadicWithoutErrno(fd, F_SETFL, O_NONBLOCK) == 0
                    && Libc.WRITE.callWithoutErrno(fd, text, line.length()) == line.length();
        }
    }
}
