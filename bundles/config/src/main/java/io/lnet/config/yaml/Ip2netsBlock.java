package io.lnet.config.yaml;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.config.model.Assembly;
import io.lnet.config.model.HostAddress;
import io.lnet.config.model.NetworkOptions;
import io.lnet.config.model.NiDraft;
import io.lnet.config.model.Reading;
import io.lnet.config.model.Tunables;
import io.lnet.config.text.Keys;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The {@code ip2nets} block: rules that give each host the NIs that fit its addresses. The first that matches takes its net. */
final class Ip2netsBlock {
    private static final Keys KEYS = Keys.of("net-spec", "interfaces", "ip-range", "tunables", "lnd tunables")
            .accepting("CPT", "seq_no");

    private Ip2netsBlock() {}

    static List<NiDraft> read(List<Entry> rules, Reading reading) {
        List<NiDraft> nis = new ArrayList<>();
        Set<NetId> takenNets = new HashSet<>();
        for (Entry rule : rules) {
            List<NiDraft> matched = matches(rule, reading);
            if (!matched.isEmpty() && !takenNets.add(matched.getFirst().net())) {
                continue;
            }
            for (NiDraft ni : matched) {
                if (nis.size() > Assembly.MAX_NIS) {
                    return nis;
                }
                if (nis.stream().noneMatch(ni::isSameNi)) {
                    nis.add(ni);
                }
            }
        }
        if (nis.isEmpty() && !rules.isEmpty()) {
            throw rules.getFirst().refuse(HostAddress.noMatch(reading.host()));
        }
        return nis;
    }

    private static List<NiDraft> matches(Entry item, Reading reading) {
        Section rule = Section.of(item, KEYS);
        NetBlock.warnOfKernelKeys(rule, reading.warnings());
        NetId net = rule.require("net-spec").parse(NetId::parse);
        Tunables tunables = TunablesBlocks.read(net, rule, reading);
        List<NiDraft> named = NetBlock.numbered(rule, "interfaces").stream()
                .map(entry -> NiDraft.on(net, entry.setting(), null, tunables))
                .toList();
        List<Predicate<HostAddress>> ranges = NetBlock.numbered(rule, "ip-range").stream()
                .map(entry -> HostAddress.range(entry.setting()))
                .toList();
        if (ranges.isEmpty()) {
            return named.isEmpty()
                    ? List.of(new NetworkOptions(reading, NetworkOptions.DEFAULT_IB_INTERFACE)
                            .onDefaultInterface(net, tunables, item.origin()))
                    : named;
        }
        List<NiDraft> matching = reading.host().stream()
                .filter(address -> ranges.stream().anyMatch(range -> range.test(address)))
                .map(address -> new NiDraft(net, address.name(), pinned(net, address), false, tunables, item.origin()))
                .toList();
        if (named.isEmpty()) {
            return matching;
        }
        return named.stream()
                .flatMap(ni -> matching.stream()
                        .filter(match -> ni.name() != null && ni.name().equals(match.name()))
                        .limit(1)
                        .map(match -> new NiDraft(net, ni.name(), match.nid(), false, tunables, ni.origin())))
                .toList();
    }

    /** The interface alone would give its IPv4 address. */
    private static @Nullable Nid pinned(NetId net, HostAddress matched) {
        return matched.isIpv6() && net.carriesLargeNids() ? Nid.of(net, matched.address()) : null;
    }
}
