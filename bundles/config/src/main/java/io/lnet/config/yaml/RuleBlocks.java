package io.lnet.config.yaml;

import io.lnet.api.NidPattern;
import io.lnet.config.text.Keys;
import io.lnet.internal.config.AccessRule;
import io.lnet.internal.config.RateLimit;
import io.lnet.internal.config.TrafficRules;
import java.util.ArrayList;
import java.util.List;

/** The {@code limit} and {@code access} blocks. */
final class RuleBlocks {
    private static final Keys LIMIT_KEYS = Keys.of("nid", "rate");
    private static final Keys ACCESS_KEYS = Keys.of("net", "allow", "deny");

    private RuleBlocks() {}

    static TrafficRules read(Section top) {
        List<RateLimit> limits = new ArrayList<>();
        for (Entry item : top.items("limit")) {
            Section limit = Section.of(item, LIMIT_KEYS);
            NidPattern nids = limit.require("nid").parse(NidPattern::parse);
            add(limits, limit.require("rate").parse(rate -> RateLimit.of(nids, rate)), item);
        }
        List<AccessRule> access = new ArrayList<>();
        top.items("access").forEach(item -> readAccess(item, access));
        return new TrafficRules(limits, access);
    }

    private static void readAccess(Entry item, List<AccessRule> rules) {
        Section section = Section.of(item, ACCESS_KEYS);
        Entry net = section.require("net");
        if (section.find("allow").isEmpty() && section.find("deny").isEmpty()) {
            throw item.refuse("'allow' or 'deny' is missing");
        }
        for (String verb : List.of("allow", "deny")) {
            // An empty list of those who are allowed would leave the net open to all.
            section.find(verb).filter(Entry::isEmpty).ifPresent(entry -> {
                throw entry.refuse("names no NID");
            });
            for (Entry entry : section.items(verb)) {
                NidPattern nids = entry.parse(NidPattern::parse);
                add(
                        rules,
                        net.parse(nets -> new AccessRule(NidPattern.parse(nets), verb.equals("allow"), nids)),
                        entry);
            }
        }
    }

    private static <T> void add(List<T> rules, T rule, Entry place) {
        if (rules.size() == TrafficRules.MAX_RULES) {
            throw place.refuse("more than the limit of " + TrafficRules.MAX_RULES + " rules");
        }
        rules.add(rule);
    }
}
