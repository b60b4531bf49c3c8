package io.lnet.config.yaml;

import io.lnet.api.NetId;
import io.lnet.api.policy.PolicyNames;
import io.lnet.internal.config.SelectionConfig;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The {@code policy} keys of the {@code global} and {@code net} blocks, and the {@code udsp} block. */
final class SelectionKeys {
    static final String POLICY = "policy";

    private SelectionKeys() {}

    static SelectionConfig read(Section top) {
        Map<NetId, String> byNet = new HashMap<>();
        for (Entry item : top.items("net")) {
            Section section = Section.of(item);
            policyOf(section).ifPresent(name -> {
                NetId net = section.require("net type", "net").parse(NetId::parse);
                String other = byNet.putIfAbsent(net, name);
                if (other != null && !other.equals(name)) {
                    throw section.require(POLICY).refuse(net + " already has the policy " + other);
                }
            });
        }
        return new SelectionConfig(
                top.find("global")
                        .map(Section::of)
                        .flatMap(SelectionKeys::policyOf)
                        .orElse(null),
                byNet,
                UdspBlock.read(top.items("udsp")));
    }

    private static Optional<String> policyOf(Section section) {
        return section.find(POLICY)
                .filter(entry -> !entry.setting().value().equals(PolicyNames.DEFAULT))
                .map(entry -> entry.parse(PolicyNames::check));
    }
}
