package io.lnet.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.InputLimit;
import io.lnet.api.Nid;
import io.lnet.api.NidPattern;
import io.lnet.api.NidRange;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Any text as a NID, a range and a pattern. The three readers must agree, and what is printed must read back. */
final class NidsTarget implements Target {
    @Override
    public boolean accepts(byte[] input) {
        String text = new String(input, UTF_8);
        Nid single = read(Nid::parse, text);
        List<Nid> nids = read(NidRange::expand, text);
        NidPattern pattern = read(NidPattern::parse, text);
        if (single != null) {
            assertThat(Nid.parse(single.toString())).isEqualTo(single);
        }
        if (pattern != null) {
            assertThat(NidPattern.parse(pattern.toString())).isEqualTo(pattern);
        }
        if (nids != null) {
            assertThat(nids).hasSizeBetween(1, InputLimit.RANGE_NIDS.value());
            assertThat(nids.stream().distinct().count()).isEqualTo(nids.size());
            assertThat(Nid.parse(nids.getLast().toString())).isEqualTo(nids.getLast());
        }
        // A space separates the items of a range, and is skipped in a pattern.
        if (nids != null && pattern != null && !text.contains(" ")) {
            assertThat(nids).allMatch(pattern::matches);
        }
        return nids != null || pattern != null;
    }

    /** Null for a refusal, which must be the parser's own and not one that a library let out. */
    private static <T> T read(Function<String, T> parser, String text) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException refusal) {
            if (refusal.getClass() != IllegalArgumentException.class) {
                throw refusal;
            }
            return null;
        }
    }

    @Override
    public List<byte[]> seeds() {
        return Stream.of(
                        "10.0.0.1@tcp",
                        "10.0.[1-3,7].[2-20/2]@o2ib1",
                        "10.0.0.1, 10.0.0.*@tcp2",
                        "[1-9]@gni",
                        "0x1f@kfi",
                        "0@lo",
                        "fd00::1:2@tcp1",
                        "fd00::10/126@tcp",
                        "10.0.0.0/28@tcp",
                        "*@tcp*",
                        "o2ib[1-3]")
                .map(text -> text.getBytes(UTF_8))
                .toList();
    }
}
