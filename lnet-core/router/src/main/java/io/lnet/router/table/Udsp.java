package io.lnet.router.table;

import io.lnet.api.NidPattern;
import io.lnet.api.NidView;
import io.lnet.api.policy.Candidates;
import io.lnet.internal.config.UdspRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers questions from the UDSP rules, without allocating. Of each kind, the first rule that matches holds. */
public final class Udsp {
    private volatile List<UdspRule> current = List.of();
    private volatile boolean hasPreferredSources;

    public List<UdspRule> rules() {
        return current;
    }

    void replace(List<UdspRule> rules) {
        current = rules;
        hasPreferredSources = rules.stream().anyMatch(UdspRule.PreferredSource.class::isInstance);
    }

    public boolean hasPreferredSources() {
        return hasPreferredSources;
    }

    long localNiPriority(NidView nid) {
        return localPriority(nid.netValue(), nid);
    }

    long peerNiPriority(NidView nid) {
        return peerPriority(nid.netValue(), nid);
    }

    public long localNetPriority(int net) {
        return localPriority(net, null);
    }

    public long peerNetPriority(int net) {
        return peerPriority(net, null);
    }

    public boolean prefersSource(NidView peerNid, NidView localNid) {
        List<UdspRule> rules = current;
        for (int i = 0; i < rules.size(); i++) {
            if (rules.get(i) instanceof UdspRule.PreferredSource rule
                    && rule.dst().matches(peerNid)) {
                return rule.src().matches(localNid);
            }
        }
        return false;
    }

    public boolean prefersGateway(NidView destination, Peer gateway) {
        List<UdspRule> rules = current;
        for (int i = 0; i < rules.size(); i++) {
            if (rules.get(i) instanceof UdspRule.PreferredGateway rule
                    && rule.dst().matches(destination)) {
                return rule.rte().matches(gateway.primary());
            }
        }
        return false;
    }

    private long localPriority(int net, @Nullable NidView nid) {
        List<UdspRule> rules = current;
        for (int i = 0; i < rules.size(); i++) {
            if (rules.get(i) instanceof UdspRule.LocalPriority rule && names(rule.src(), net, nid)) {
                return rule.priority();
            }
        }
        return Candidates.UNSET_PRIORITY;
    }

    private long peerPriority(int net, @Nullable NidView nid) {
        List<UdspRule> rules = current;
        for (int i = 0; i < rules.size(); i++) {
            if (rules.get(i) instanceof UdspRule.PeerPriority rule && names(rule.dst(), net, nid)) {
                return rule.priority();
            }
        }
        return Candidates.UNSET_PRIORITY;
    }

    /** A rule for nets applies when no NID is asked about, and a rule for NIDs when one is. */
    private static boolean names(NidPattern pattern, int net, @Nullable NidView nid) {
        return nid == null
                ? pattern.namesNets() && pattern.matchesNet(net)
                : !pattern.namesNets() && pattern.matches(nid);
    }
}
