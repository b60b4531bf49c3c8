package io.lnet.internal.config;

import io.lnet.api.NidPattern;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The byte rate that the NIDs of a pattern may have together, in both directions. */
public record RateLimit(NidPattern nids, long bytesPerSecond) {
    private static final long LOWEST = 1 << 10;
    private static final long HIGHEST = 1L << 40;
    private static final String PREFIXES = "KMGT";
    private static final Pattern RATE =
            Pattern.compile("(?i)([0-9]{1,15}(?:\\.[0-9]{1,9})?) *(?:([KMGT])(?:i?(?-i:B))?|(?-i:B))?(?:/s)?");

    public RateLimit {
        if (bytesPerSecond < LOWEST || bytesPerSecond > HIGHEST) {
            throw new IllegalArgumentException("a rate is from 1K to 1T bytes a second");
        }
    }

    /** Reads a rate such as 500M or 1.5GiB/s. As in Lustre's tools, a prefix is a power of 1024. */
    public static RateLimit of(NidPattern nids, String rate) {
        Matcher parts = RATE.matcher(rate.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + rate + "' is not a rate in bytes a second, such as 500M or 2G");
        }
        String prefix = parts.group(2);
        int power = prefix == null ? 0 : 1 + PREFIXES.indexOf(prefix.toUpperCase(Locale.ROOT));
        return new RateLimit(nids, (long) Math.scalb(Double.parseDouble(parts.group(1)), 10 * power));
    }

    /** The rate with the largest prefix that leaves a whole number. */
    public String rate() {
        int power = Long.numberOfTrailingZeros(bytesPerSecond) / 10;
        return (bytesPerSecond >> (10 * power)) + (power == 0 ? "" : PREFIXES.substring(power - 1, power));
    }
}
