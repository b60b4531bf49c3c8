package io.lnet.lnetctl.report;

import io.lnet.api.Nid;
import io.lnet.api.NidPattern;
import io.lnet.internal.config.UdspRule;
import io.lnet.lnetctl.yaml.Block;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code udsp info} of an NI: what the rules give it. Of each kind, the first rule that matches holds. */
public record UdspReport(List<UdspRule> rules, List<Nid> localNids, List<Nid> gateways) {
    private static final long UNSET = -1;

    static Block ofLocalNi(List<UdspRule> rules, Nid nid) {
        Map<Boolean, Long> byNamesNets = new HashMap<>();
        for (UdspRule rule : rules) {
            if (rule instanceof UdspRule.LocalPriority(NidPattern src, long priority) && src.matches(nid)) {
                byNamesNets.putIfAbsent(src.namesNets(), priority);
            }
        }
        return priorities(byNamesNets);
    }

    Block ofPeerNi(Nid nid) {
        Map<Boolean, Long> byNamesNets = new HashMap<>();
        NidPattern source = null;
        NidPattern gateway = null;
        for (UdspRule rule : rules.reversed()) {
            if (rule instanceof UdspRule.PeerPriority(NidPattern dst, long priority) && dst.matches(nid)) {
                byNamesNets.put(dst.namesNets(), priority);
            } else if (rule instanceof UdspRule.PreferredSource(NidPattern src, NidPattern dst) && dst.matches(nid)) {
                source = src;
            } else if (rule instanceof UdspRule.PreferredGateway(NidPattern dst, NidPattern rte) && dst.matches(nid)) {
                gateway = rte;
            }
        }
        return priorities(byNamesNets)
                .put("Preferred gateway NIDs", matching(gateway, gateways))
                .put("Preferred source NIDs", matching(source, localNids));
    }

    private static Block priorities(Map<Boolean, Long> byNamesNets) {
        return new Block()
                .put("net priority", byNamesNets.getOrDefault(true, UNSET))
                .put("nid priority", byNamesNets.getOrDefault(false, UNSET));
    }

    private static Block matching(@Nullable NidPattern pattern, List<Nid> nids) {
        return Block.numbered(
                "NID-",
                nids.stream()
                        .filter(nid -> pattern != null && pattern.matches(nid))
                        .toList());
    }
}
