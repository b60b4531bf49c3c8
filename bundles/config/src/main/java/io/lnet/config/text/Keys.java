package io.lnet.config.text;

import io.lnet.api.config.ConfigException;
import io.lnet.api.config.Origin;
import io.lnet.api.config.Setting;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The keys that a block may hold. */
public final class Keys {
    private static final int MAX_TYPOS = 2;

    private final List<String> settings;
    private final List<String> all;
    private final Set<String> normalized;

    private Keys(List<String> settings, List<String> all) {
        this.settings = settings;
        this.all = all;
        this.normalized = all.stream().map(Keys::normalize).collect(Collectors.toSet());
    }

    /** The keys that an administrator sets. */
    public static Keys of(String... settings) {
        return new Keys(List.of(settings), List.of(settings));
    }

    /** Adds keys that are accepted but not offered: status that Lustre prints, old names, and ignored keys. */
    public Keys accepting(String... others) {
        return new Keys(settings, Stream.concat(all.stream(), Stream.of(others)).toList());
    }

    public boolean contains(String key) {
        return normalized.contains(normalize(key));
    }

    public void check(String key, Origin origin) {
        if (!contains(key)) {
            throw new ConfigException(
                    origin,
                    key,
                    "unknown key; "
                            + nearest(key)
                                    .map(known -> "did you mean '" + known + "'?")
                                    .orElse("the keys at this indentation are " + String.join(", ", settings)));
        }
    }

    public void refuseMisspelt(Setting setting) {
        if (nearest(setting.key()).isPresent()) {
            check(setting.key(), setting.origin());
        }
    }

    /** The key of which this is probably a misspelling. */
    public Optional<String> nearest(String key) {
        String written = normalize(key);
        return all.stream()
                .filter(known -> Math.abs(known.length() - written.length()) <= MAX_TYPOS)
                .filter(known -> distance(written, normalize(known)) <= MAX_TYPOS)
                .min(Comparator.comparingInt(known -> distance(written, normalize(known))));
    }

    /** How many characters must be added, removed or replaced. */
    private static int distance(String from, String to) {
        int[] row = new int[to.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }

    /** Lustre itself writes both {@code peer ni} and {@code peer_ni}. */
    public static String normalize(String key) {
        return key.toLowerCase(Locale.ROOT).replace(' ', '_').replace('-', '_');
    }
}
