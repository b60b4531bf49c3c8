package io.lnet.router.platform;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The kernel's list of IPv6 addresses. Unlike the JDK's, it tells which of them will not last. */
final class Ipv6Addresses {
    private static final Path LIST = Path.of("/proc/net/if_inet6");
    private static final int ADDRESS = 0;
    private static final int FLAGS = 4;
    private static final int DEVICE = 5;
    private static final int TEMPORARY = 0x01;
    private static final int DUPLICATE = 0x08;
    private static final int DEPRECATED = 0x20;

    private Ipv6Addresses() {}

    static Optional<InetAddress> lasting(String device) {
        try {
            return lasting(device, Files.readAllLines(LIST, StandardCharsets.ISO_8859_1));
        } catch (IOException e) {
            // The kernel has no IPv6.
            return Optional.empty();
        }
    }

    /** The lowest, since the list's order changes. A link-local one needs its device, for which a NID has no room. */
    static Optional<InetAddress> lasting(String device, List<String> lines) {
        return lines.stream()
                .map(line -> line.strip().split(" +", -1))
                .filter(fields -> fields.length > DEVICE && fields[DEVICE].equals(device))
                .filter(fields -> (Integer.parseInt(fields[FLAGS], 16) & (TEMPORARY | DUPLICATE | DEPRECATED)) == 0)
                .map(fields -> fields[ADDRESS])
                .sorted(Comparator.naturalOrder())
                .map(digits -> InetAddress.ofLiteral(digits.replaceAll("(.{4})(?!$)", "$1:")))
                .filter(address -> !address.isLinkLocalAddress())
                .findFirst();
    }
}
