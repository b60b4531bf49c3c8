package io.lnet.router.table;

import io.lnet.api.config.UdspRule;
import io.lnet.api.policy.Candidates;
import java.util.List;

/** Answers questions from the UDSP rules, without allocating. Of each kind, the first rule that matches holds. */
public final class Udsp {
    private volatile List<UdspRule> current = List.of();

    public List<UdspRule> rules() {
        return current;
    }

    void replace(List<UdspRule> rules) {
        current = rules;
    }

    long localNiPriority(long nid) {
        return localPriority(nid, false);
    }

    long peerNiPriority(long nid) {
        return peerPriority(nid, false);
    }

    public long localNetPriority(int net) {
        return localPriority((long) net << Integer.SIZE, true);
    }

    public long peerNetPriority(int net) {
        return peerPriority((long) net << Integer.SIZE, true);
    }

    public boolean prefersSource(long peerNid, long localNid) {
        List<UdspRule> rules = current;
        for (int i = 0; i < rules.size(); i++) {
            if (rules.get(i) instanceof UdspRule.PreferredSource rule
                    && rule.dst().matches(peerNid)) {
                return rule.src().matches(localNid);
            }
        }
        return false;
    }

    public boolean prefersGateway(long destination, Peer gateway) {
        List<UdspRule> rules = current;
        for (int i = 0; i < rules.size(); i++) {
            if (rules.get(i) instanceof UdspRule.PreferredGateway rule
                    && rule.dst().matches(destination)) {
                return rule.rte().matches(gateway.primary().value());
            }
        }
        return false;
    }

    private long localPriority(long nid, boolean ofNet) {
        List<UdspRule> rules = current;
        for (int i = 0; i < rules.size(); i++) {
            if (rules.get(i) instanceof UdspRule.LocalPriority rule
                    && rule.src().namesNets() == ofNet
                    && rule.src().matches(nid)) {
                return rule.priority();
            }
        }
        return Candidates.UNSET_PRIORITY;
    }

    private long peerPriority(long nid, boolean ofNet) {
        List<UdspRule> rules = current;
        for (int i = 0; i < rules.size(); i++) {
            if (rules.get(i) instanceof UdspRule.PeerPriority rule
                    && rule.dst().namesNets() == ofNet
                    && rule.dst().matches(nid)) {
                return rule.priority();
            }
        }
        return Candidates.UNSET_PRIORITY;
    }
}
