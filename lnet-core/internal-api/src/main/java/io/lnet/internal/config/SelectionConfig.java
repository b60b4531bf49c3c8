package io.lnet.internal.config;

import io.lnet.api.NetId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a node chooses among its rails. A policy that is named here serves as soon as it is installed.
 *
 * @param policy the node's, or null for the default
 * @param netPolicies for the nets that do not follow the node
 */
public record SelectionConfig(@Nullable String policy, Map<NetId, String> netPolicies, List<UdspRule> udsp) {
    public static final SelectionConfig DEFAULT = new SelectionConfig(null, Map.of(), List.of());

    public SelectionConfig {
        netPolicies = Map.copyOf(netPolicies);
        udsp = List.copyOf(udsp);
    }

    public SelectionConfig withPolicy(String name) {
        return new SelectionConfig(name, netPolicies, udsp);
    }

    public SelectionConfig withUdsp(UdspRule... rules) {
        return new SelectionConfig(policy, netPolicies, List.of(rules));
    }
}
