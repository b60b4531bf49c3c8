package io.lnet.rdmacore;

import io.lnet.api.lnd.NiUnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether a process may lock enough memory. Pools grow under load, so a low limit would otherwise show only then. */
final class Memlock {
    static final String REMEDY = "raise it with LimitMEMLOCK=infinity in the systemd unit, or 'ulimit -l unlimited'";

    /** The default pools, with room for connections and for buffers that are registered a second time as keys. */
    private static final long NEEDED_BYTES = 2L << 30;

    private static final int CAP_IPC_LOCK = 14;
    private static final Pattern LIMIT = Pattern.compile("(?m)^Max locked memory +(\\d{1,18}) ");
    private static final Pattern CAPABILITIES = Pattern.compile("(?m)^CapEff:\\s+(\\p{XDigit}{16})$");
    private static final Pattern ALL_USERS = Pattern.compile("^\\s*0\\s+0\\s+(4294967295)\\s*$");

    private Memlock() {}

    /** Checks the process that has this directory in /proc. A limit that cannot be read is left to the device. */
    static void check(Path process) throws NiUnavailableException {
        long limit = find(LIMIT, process.resolve("limits")).map(Long::parseLong).orElse(Long.MAX_VALUE);
        if (limit < NEEDED_BYTES && !isExempt(process)) {
            throw NiUnavailableException.hostNotReady("the memlock limit is " + (limit >> 10) + " KiB, and RDMA needs "
                    + (NEEDED_BYTES >> 10) + " KiB; " + REMEDY);
        }
    }

    /** The capability lifts the limit only outside user namespaces. */
    private static boolean isExempt(Path process) {
        long capabilities = find(CAPABILITIES, process.resolve("status"))
                .map(hex -> Long.parseUnsignedLong(hex, 16))
                .orElse(0L);
        Path users = process.resolve("uid_map");
        return (capabilities >> CAP_IPC_LOCK & 1) != 0
                && (!Files.exists(users) || find(ALL_USERS, users).isPresent());
    }

    private static Optional<String> find(Pattern pattern, Path file) {
        try {
            Matcher matcher = pattern.matcher(Files.readString(file));
            return matcher.find() ? Optional.of(matcher.group(1)) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
