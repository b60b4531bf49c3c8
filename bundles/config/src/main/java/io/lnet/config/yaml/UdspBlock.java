package io.lnet.config.yaml;

import static io.lnet.internal.config.UdspRule.MAX_RULES;

import io.lnet.api.NidPattern;
import io.lnet.api.policy.Candidates;
import io.lnet.config.text.Keys;
import io.lnet.internal.config.UdspRule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code udsp} block. */
final class UdspBlock {
    private static final Keys KEYS =
            Keys.of("idx", "src", "dst", "rte", "priority", "action").accepting("seq_no");
    private static final Keys ACTION_KEYS = Keys.of("priority");

    private record Placed(int index, UdspRule rule) {}

    private UdspBlock() {}

    /** In the order of {@code idx}. A rule without one follows the rule before it. */
    static List<UdspRule> read(List<Entry> items) {
        if (items.size() > MAX_RULES) {
            throw items.get(MAX_RULES).refuse("more than the limit of " + MAX_RULES + " rules");
        }
        List<Placed> rules = new ArrayList<>();
        int index = 0;
        for (Entry item : items) {
            Section section = Section.of(item, KEYS);
            index = section.find("idx")
                    .map(entry -> entry.setting().asInteger(0, Integer.MAX_VALUE))
                    .orElse(index);
            rules.add(new Placed(index, rule(item, section)));
        }
        return rules.stream()
                .sorted(Comparator.comparingInt(Placed::index))
                .map(Placed::rule)
                .toList();
    }

    private static UdspRule rule(Entry item, Section section) {
        return UdspRule.of(pattern(section, "src"), pattern(section, "dst"), pattern(section, "rte"), priority(section))
                .orElseThrow(() ->
                        item.refuse("a rule has src and priority, dst and priority, src and dst, or dst and rte"));
    }

    /** Lustre may write NA for a part that a rule lacks. */
    private static @Nullable NidPattern pattern(Section section, String key) {
        return section.find(key)
                .filter(entry -> !entry.setting().value().equals("NA"))
                .map(entry -> entry.parse(NidPattern::parse))
                .orElse(null);
    }

    /** Lustre imports it beside the patterns, and exports it under {@code action}. */
    private static @Nullable Long priority(Section section) {
        return section.find("priority", "action")
                .flatMap(entry -> Keys.normalize(entry.key()).equals("action")
                        ? Section.of(entry, ACTION_KEYS).find("priority")
                        : Optional.of(entry))
                .map(entry -> entry.parse(UdspBlock::parsePriority))
                .orElse(null);
    }

    private static long parsePriority(String text) {
        if (!text.matches("[0-9]{1,10}") || Long.parseLong(text) > Candidates.UNSET_PRIORITY) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a whole number from 0 to " + Candidates.UNSET_PRIORITY);
        }
        return Long.parseLong(text);
    }
}
