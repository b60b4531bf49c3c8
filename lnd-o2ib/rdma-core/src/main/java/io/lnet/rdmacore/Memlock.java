package io.lnet.rdmacore;

import io.lnet.api.lnd.NiUnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How much memory a process may still pin. Each adapter's registration of the same memory is charged again.
 *
 * @param process its directory in /proc; a limit that cannot be read there is left to the device
 */
record Memlock(Path process) {
    static final Memlock OF_THIS_PROCESS = new Memlock(Path.of("/proc/self"));
    static final String REMEDY = "raise it with LimitMEMLOCK=infinity in the systemd unit, or 'ulimit -l unlimited'";

    private static final Logger LOG = LoggerFactory.getLogger(Memlock.class);

    /** What pools leave free: about 2,000 connections, or 256 keys. */
    private static final long RESERVE_BYTES = 256L << 20;

    /** The reserve, and as much again for the pools. */
    private static final long LEAST_BYTES = 2 * RESERVE_BYTES;

    private static final int CAP_IPC_LOCK = 14;
    private static final Pattern LIMIT = Pattern.compile("(?m)^Max locked memory +(\\d{1,18}) ");
    private static final Pattern CAPABILITIES = Pattern.compile("(?m)^CapEff:\\s+(\\p{XDigit}{16})$");
    private static final Pattern ALL_USERS = Pattern.compile("^\\s*0\\s+0\\s+(4294967295)\\s*$");

    private static final Pattern PINNED = Pattern.compile("(?m)^VmPin:\\s+(\\d{1,15}) kB$");

    /** Refuses a limit under which no adapter could work. */
    void checkLimit(long poolBytes) throws NiUnavailableException {
        if (limit() < LEAST_BYTES) {
            throw NiUnavailableException.hostNotReady(shortage(1, poolBytes));
        }
    }

    /** For the last of that many adapters, which must register the payload slabs that exist. */
    void checkRoomForAdapter(int adapters, long payloadBytes, long poolBytes) throws NiUnavailableException {
        // Pools that had grown up to the reserve must fit again when their adapter returns.
        if (!hasRoomFor(Math.max(payloadBytes - RESERVE_BYTES / 2, LEAST_BYTES - RESERVE_BYTES))) {
            throw NiUnavailableException.hostNotReady(shortage(adapters, poolBytes));
        }
        if (limit() < neededBytes(adapters, poolBytes)) {
            LOG.warn("The buffer pools may not reach their configured size: {}", shortage(adapters, poolBytes));
        }
    }

    /** Whether a pool may have that much more. */
    boolean hasRoomFor(long bytes) {
        long limit = limit();
        return limit == Long.MAX_VALUE || limit - pinnedBytes() - bytes >= RESERVE_BYTES;
    }

    String describe() {
        return (pinnedBytes() >> 10) + " KiB pinned, "
                + (limit() == Long.MAX_VALUE ? "no limit" : "of " + (limit() >> 10));
    }

    /** Keys that are registrations pin their buffers once more. */
    private static long neededBytes(int adapters, long poolBytes) {
        return adapters * (Math.max(poolBytes, RESERVE_BYTES) + RESERVE_BYTES) + poolBytes / 2;
    }

    private String shortage(int adapters, long poolBytes) {
        return "the memlock limit is " + (limit() >> 10) + " KiB, and RDMA needs "
                + (neededBytes(adapters, poolBytes) >> 10) + " KiB"
                + (adapters > 1 ? " for " + adapters + " adapters" : "") + "; " + REMEDY;
    }

    private long limit() {
        long limit = find(LIMIT, process.resolve("limits")).map(Long::parseLong).orElse(Long.MAX_VALUE);
        return limit == Long.MAX_VALUE || isExempt() ? Long.MAX_VALUE : limit;
    }

    private long pinnedBytes() {
        return find(PINNED, process.resolve("status")).map(Long::parseLong).orElse(0L) << 10;
    }

    /** The capability lifts the limit only outside user namespaces. */
    private boolean isExempt() {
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
