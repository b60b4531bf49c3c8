package io.lnet.config;

import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code net} block. */
final class NetBlock {
    static final int MAX_NIS = 4096;

    private static final Pattern ADDRESS = Pattern.compile("[0-9]*+\\.[0-9.]*+");
    private static final Pattern INTERFACE_NAME = Pattern.compile("[^\\s/,@]{1,15}");
    private static final String[] NI_STATUS = {
        "CPT",
        "dev cpt",
        "status",
        "reason",
        "statistics",
        "sent_stats",
        "received_stats",
        "dropped_stats",
        "health stats",
        "udsp info",
        "lnd stats",
        "seq_no",
        "detail"
    };
    private static final Keys NI_KEYS = Keys.of("nid", "interfaces", "tunables", "lnd tunables")
            .accepting(NI_STATUS)
            .accepting("tcp bonding");
    private static final Keys NET_KEYS = Keys.of(
                    "net type", "local NI(s)", "tunables", "lnd tunables", SelectionKeys.POLICY)
            .accepting("net", "nid", "interfaces", "ip2net", "ip2nets")
            .accepting(NI_STATUS);

    private final Warnings warnings;
    private final List<NiConfig> nis = new ArrayList<>();
    private final Map<NetId, NiTunables> firstOfNet = new HashMap<>();

    NetBlock(Warnings warnings) {
        this.warnings = warnings;
    }

    List<NiConfig> read(List<Entry> items) {
        items.forEach(this::readNet);
        return nis;
    }

    private void readNet(Entry item) {
        Section section = Section.of(item, NET_KEYS);
        section.find("ip2net", "ip2nets").ifPresent(entry -> {
            throw entry.refuse("not supported; give 'net type' and this node's interfaces");
        });
        NetId net = section.require("net type", "net").parse(NetId::parse);
        if (net.type() == NetType.LO) {
            return;
        }
        List<Entry> locals = section.items("local NI(s)");
        if (locals.isEmpty()) {
            // Before Multi-Rail a net was its one NI.
            readNi(net, item, section, Tunables.NONE);
            return;
        }
        section.find("nid").or(() -> section.find("interfaces")).ifPresent(entry -> {
            throw entry.refuse("belongs to an item of 'local NI(s)'; indent it further");
        });
        warnOfKernelKeys(section);
        Tunables shared = Tunables.NONE.overriddenBy(section);
        for (Entry local : locals) {
            readNi(net, local, Section.of(local, NI_KEYS), shared);
        }
    }

    private void readNi(NetId net, Entry item, Section ni, Tunables shared) {
        warnOfKernelKeys(ni);
        Tunables tunables = shared.overriddenBy(ni);
        Nid nid = ni.find("nid").map(entry -> nidOn(net, entry)).orElse(null);
        List<Entry> interfaces = ni.find("interfaces").map(NetBlock::interfaces).orElse(List.of());
        if (interfaces.isEmpty()) {
            add(net, item, null, nid, tunables);
        }
        for (Entry entry : interfaces) {
            String name = entry.setting().value();
            if (ADDRESS.matcher(name).matches()) {
                Nid addressed = entry.parse(address -> Nid.parse(address + "@" + net));
                if (nid != null && !nid.equals(addressed)) {
                    throw entry.refuse(name + " is not the address of nid " + nid);
                }
                add(net, entry, null, addressed, tunables);
            } else if (INTERFACE_NAME.matcher(name).matches()) {
                add(net, entry, name, nid, tunables);
            } else {
                throw entry.refuse(
                        "'" + name + "' is not one IPv4 address or one interface name of up to 15 characters");
            }
            // The NID is that of the first interface; the others take their own addresses.
            nid = null;
        }
    }

    private void add(NetId net, Entry place, @Nullable String name, @Nullable Nid nid, Tunables tunables) {
        if (nis.size() == MAX_NIS) {
            throw place.refuse("more than the limit of " + MAX_NIS + " NIs");
        }
        // The kernel keeps these for each net, so a later NI that does not repeat them has those of the first.
        NiTunables common = tunables.common(firstOfNet.getOrDefault(net, NiTunables.DEFAULT));
        firstOfNet.putIfAbsent(net, common);
        nis.add(new NiConfig(net, name, nid, common, tunables.ofLnd(), place.origin()));
    }

    private void warnOfKernelKeys(Section section) {
        section.find("CPT").ifPresent(entry -> warnings.ignored(entry, "CPU partitions exist only in the kernel"));
        section.find("tcp bonding").ifPresent(entry -> warnings.ignored(entry, "each interface is an NI of its own"));
    }

    private static Nid nidOn(NetId net, Entry entry) {
        Nid nid = entry.parse(text -> Nid.parse(text.contains("@") ? text : text + "@" + net));
        if (!nid.net().equals(net)) {
            throw entry.refuse(nid + " is not on net " + net);
        }
        return nid;
    }

    /** Lustre numbers them ({@code 0: eth0}); one name, or a list of names, means the same. */
    private static List<Entry> interfaces(Entry block) {
        if (block.items().stream().allMatch(Entry::isScalar)) {
            return block.items();
        }
        List<Entry> names = new ArrayList<>();
        for (Entry entry : Section.of(block).entries()) {
            if (!entry.key().matches("[0-9]+")) {
                throw entry.refuse("expected a numbered interface such as '0: eth0'; check the indentation");
            }
            names.add(new Entry(block.key(), entry.node(), entry.origin()));
        }
        return names;
    }
}
