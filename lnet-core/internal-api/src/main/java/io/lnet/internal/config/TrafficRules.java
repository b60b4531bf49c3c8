package io.lnet.internal.config;

import io.lnet.api.NidPattern;
import io.lnet.api.NidView;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.Origin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Who may send where through the router, and how fast. Of the limits that match a NID, the first holds. */
public record TrafficRules(List<RateLimit> limits, List<AccessRule> access) {
    public static final TrafficRules NONE = new TrafficRules(List.of(), List.of());

    /** Of each kind, since they are looked through for each message. */
    public static final int MAX_RULES = 256;

    /** A later limit for the same pattern takes the place of an earlier one. */
    public TrafficRules {
        Map<NidPattern, RateLimit> byPattern = new LinkedHashMap<>();
        limits.forEach(limit -> byPattern.put(limit.nids(), limit));
        limits = List.copyOf(byPattern.values());
        access = access.stream().distinct().toList();
        requireFew("limit", limits);
        requireFew("access", access);
    }

    private static void requireFew(String block, List<?> rules) {
        if (rules.size() > MAX_RULES) {
            throw new ConfigException(Origin.PROGRAM, block, "more than the limit of " + MAX_RULES + " rules");
        }
    }

    public TrafficRules plus(TrafficRules added) {
        return new TrafficRules(
                Stream.concat(limits.stream(), added.limits.stream()).toList(),
                Stream.concat(access.stream(), added.access.stream()).toList());
    }

    public TrafficRules without(Predicate<RateLimit> limit, Predicate<AccessRule> rule) {
        return new TrafficRules(
                limits.stream().filter(limit.negate()).toList(),
                access.stream().filter(rule.negate()).toList());
    }

    /** A denial prevails. A net that has rules that allow is closed to all others. It allocates nothing. */
    public boolean permits(NidView nid, int net) {
        boolean isClosed = false;
        boolean isAllowed = false;
        for (int i = 0; i < access.size(); i++) {
            AccessRule rule = access.get(i);
            if (rule.nets().matchesNet(net)) {
                boolean matches = rule.nids().matches(nid);
                if (matches && !rule.allows()) {
                    return false;
                }
                isClosed |= rule.allows();
                isAllowed |= matches;
            }
        }
        return isAllowed || !isClosed;
    }
}
