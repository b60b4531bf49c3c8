package io.lnet.lnetctl.doctor;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The limits of the router's host and process, from a directory laid out like /proc. One that it does not show is absent. */
public record HostLimits(Path proc) {
    private static final List<String> REPORTED = List.of(
            "kernel/osrelease",
            "net/ipv4/neigh/default/gc_thresh3",
            "net/ipv4/tcp_rmem",
            "net/ipv4/tcp_wmem",
            "net/core/rmem_max",
            "net/core/wmem_max",
            "fs/pipe-max-size",
            "fs/pipe-user-pages-soft");

    /** The last number of a setting such as {@code net/ipv4/tcp_wmem}. */
    Optional<Long> setting(String name) {
        return number("sys/" + name, "([0-9]+)\\s*$");
    }

    /** The soft limit with a name such as {@code open files}; absent if there is none. */
    Optional<Long> processLimit(String name) {
        return number("self/limits", "Max " + name + " +([0-9]+)");
    }

    /** Whether CAP_IPC_LOCK frees the process of its limit on locked memory. */
    boolean mayLockAnyMemory() {
        int ipcLock = 14;
        return find("self/status", "CapEff:\\s+(\\p{XDigit}+)")
                .filter(bits -> new BigInteger(bits, 16).testBit(ipcLock))
                .isPresent();
    }

    int openDescriptors() {
        String[] names = proc.resolve("self/fd").toFile().list();
        return names == null ? 0 : names.length;
    }

    /** What a bug report should say of the host. */
    public Map<String, String> facts() {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("java", Runtime.version().toString());
        facts.put("processors", Integer.toString(Runtime.getRuntime().availableProcessors()));
        REPORTED.forEach(name -> find("sys/" + name, "(.+)")
                .ifPresent(value -> facts.put(name.replace('/', '.'), value.replace('\t', ' '))));
        List.of("open files", "locked memory")
                .forEach(name -> facts.put(
                        "max " + name, processLimit(name).map(String::valueOf).orElse("unlimited")));
        return facts;
    }

    private Optional<Long> number(String file, String pattern) {
        return find(file, pattern).map(Long::parseUnsignedLong);
    }

    private Optional<String> find(String file, String pattern) {
        try (Stream<String> lines = Files.lines(proc.resolve(file))) {
            return lines.flatMap(line -> Pattern.compile(pattern).matcher(line).results())
                    .map(match -> match.group(1))
                    .findFirst();
        } catch (IOException | UncheckedIOException hidden) {
            // A network namespace or a container lacks some of the host's files.
            return Optional.empty();
        }
    }
}
