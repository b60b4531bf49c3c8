package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.internal.config.ConfigSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The kernel's network settings under a directory such as /proc/sys. Each change is returned as a line. */
record Sysctls(Path root) {
    /** What Lustre recommends for gc_thresh1 to gc_thresh3. Linux's own limit is 1024 neighbours. */
    private static final List<Integer> NEIGHBOUR_LIMITS = List.of(1024, 2048, 4096);

    private static final Pattern LINE = Pattern.compile("(net(?:\\.[\\w-]++)++)\\s*=\\s*(\\S.*)");

    /** A limit that is higher already stays. */
    List<String> raiseNeighbourLimits() {
        Map<String, String> wanted = new LinkedHashMap<>();
        boolean hasIpv6 = Files.isDirectory(root.resolve("net/ipv6"));
        for (String family : hasIpv6 ? List.of("ipv4", "ipv6") : List.of("ipv4")) {
            for (int i = 0; i < NEIGHBOUR_LIMITS.size(); i++) {
                String key = "net." + family + ".neigh.default.gc_thresh" + (i + 1);
                wanted.put(key, Long.toString(Math.max(Long.parseLong(read(key)), NEIGHBOUR_LIMITS.get(i))));
            }
        }
        return write(wanted);
    }

    /** Changes nothing unless every line names a setting that the host has. */
    List<String> apply(ConfigSource file) {
        Map<String, String> wanted = new LinkedHashMap<>();
        List<String> lines = file.text().lines().map(String::strip).toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (!line.isEmpty() && !line.startsWith("#") && !line.startsWith(";")) {
                Matcher setting = LINE.matcher(line);
                Arguments.require(setting.matches(), file.name() + ":" + (i + 1) + ": expected net.KEY = VALUE");
                wanted.put(setting.group(1), setting.group(2).replaceAll("\\s+", " "));
            }
        }
        return write(wanted);
    }

    private List<String> write(Map<String, String> wanted) {
        Map<String, String> before = new LinkedHashMap<>();
        wanted.keySet().forEach(key -> before.put(key, read(key)));
        List<String> changes = new ArrayList<>();
        wanted.forEach((key, value) -> {
            if (!value.equals(before.get(key))) {
                write(key, value);
                changes.add(key + " = " + value + " (was " + before.get(key) + ")");
            }
        });
        return changes;
    }

    private void write(String key, String value) {
        if (!Files.isWritable(fileOf(key))) {
            throw new CommandFailure(Errno.EPERM, "may not set " + key + "; run lnetctl as root on the host");
        }
        try {
            Files.writeString(fileOf(key), value, StandardOpenOption.TRUNCATE_EXISTING);
        } catch (IOException e) {
            throw new CommandFailure(Errno.EINVAL, "cannot set " + key + " to " + value + ": " + e.getMessage());
        }
    }

    private String read(String key) {
        if (!Files.isRegularFile(fileOf(key))) {
            throw new CommandFailure(
                    Errno.ENOENT, "there is no setting " + key + " here; a network namespace lacks some of the host's");
        }
        try {
            return Files.readString(fileOf(key)).strip().replaceAll("\\s+", " ");
        } catch (IOException e) {
            throw new CommandFailure(Errno.EIO, "cannot read " + key + ": " + e);
        }
    }

    private Path fileOf(String key) {
        return root.resolve(key.replace('.', '/'));
    }
}
