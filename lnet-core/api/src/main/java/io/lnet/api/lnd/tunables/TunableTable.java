package io.lnet.api.lnd.tunables;

import io.lnet.api.NetType;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.Origin;
import io.lnet.api.config.Setting;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * An LND's tunables, as its jar declares them in {@link #resourceOf a text file}. Tools read that file without running any
 * of the LND's code. docs/extending/writing-an-lnd.md gives its format.
 *
 * @param module the kernel module whose options in a modprobe file are this LND's; empty if there is none
 * @param aliases the keys of the module options that have another name
 * @param kernelOnly keys that Lustre writes, but that mean nothing in user space
 */
public record TunableTable(
        NetType netType, String module, List<Tunable> tunables, Map<String, String> aliases, Set<String> kernelOnly) {
    private static final int MAX_BYTES = 1 << 16;

    public static String resourceOf(NetType netType) {
        return "META-INF/lnet/" + netType + ".tunables";
    }

    /** The declaration in the jar of that class. */
    public static TunableTable of(Class<?> lnd, NetType netType) {
        String resource = resourceOf(netType);
        try (InputStream in = Objects.requireNonNull(lnd.getResourceAsStream("/" + resource), resource)) {
            return read(netType, resource, in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A line that cannot be used draws a {@link ConfigException}. */
    public static TunableTable read(NetType netType, String file, InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new ConfigException(new Origin(file, 0), "cannot be read", "larger than the limit of 64 KiB");
        }
        List<String> lines = new String(bytes, StandardCharsets.UTF_8)
                .replace("\uFEFF", "")
                .lines()
                .toList();
        String module = "";
        List<Tunable> tunables = new ArrayList<>();
        Map<String, String> aliases = new HashMap<>();
        Set<String> kernelOnly = new HashSet<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            Origin origin = new Origin(file, i + 1);
            List<String> words = List.of(line.split("\\s+"));
            if (line.isEmpty() || line.startsWith("#") || words.equals(List.of("format", "1"))) {
                continue;
            }
            if (line.contains("|")) {
                tunables.add(tunableOf(line, origin));
            } else if (words.getFirst().equals("module") && words.size() == 2) {
                module = nameOf(words.getLast(), origin);
            } else if (words.getFirst().equals("alias") && words.size() == 3) {
                aliases.put(nameOf(words.get(1), origin), words.get(2));
            } else if (words.getFirst().equals("kernel-only")) {
                kernelOnly.addAll(words.subList(1, words.size()));
            } else {
                throw new ConfigException(origin, words.getFirst(), "not a line of format 1 of an LND's tunables");
            }
        }
        return new TunableTable(netType, module, List.copyOf(tunables), Map.copyOf(aliases), Set.copyOf(kernelOnly));
    }

    private static Tunable tunableOf(String line, Origin origin) {
        String[] cells = line.split("\\s*\\|\\s*", 4);
        if (cells.length < 4) {
            throw new ConfigException(origin, cells[0], "expected key | values | default | meaning");
        }
        nameOf(cells[0], origin);
        Tunable tunable = new Tunable(cells[0], cells[1], cells[2], cells[3]);
        return new Tunable(cells[0], cells[1], tunable.read(new Setting(cells[0], cells[2], origin)), cells[3]);
    }

    /** Files may spell a name in other ways, which all come down to this form. */
    private static String nameOf(String word, Origin origin) {
        if (!word.matches("[a-z0-9_]+")) {
            throw new ConfigException(origin, word, "a name has only lower-case letters, digits and underscores");
        }
        return word;
    }

    public Optional<Tunable> find(String key) {
        return tunables.stream().filter(tunable -> tunable.key().equals(key)).findFirst();
    }

    /** An unknown key or a bad value draws a {@link ConfigException}. */
    public TunableValues valuesOf(NiConfig ni) {
        return new TunableValues(this, ni);
    }
}
