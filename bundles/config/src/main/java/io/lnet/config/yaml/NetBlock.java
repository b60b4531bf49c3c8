package io.lnet.config.yaml;

import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.config.model.Assembly;
import io.lnet.config.model.NetworkOptions;
import io.lnet.config.model.NiDraft;
import io.lnet.config.model.Reading;
import io.lnet.config.model.Tunables;
import io.lnet.config.text.Keys;
import io.lnet.config.text.Warnings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The {@code net} block. */
final class NetBlock {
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

    private final Reading reading;
    private final Warnings warnings;
    private final List<NiDraft> nis = new ArrayList<>();

    NetBlock(Reading reading) {
        this.reading = reading;
        this.warnings = reading.warnings();
    }

    List<NiDraft> read(List<Entry> items) {
        items.forEach(this::readNet);
        return nis;
    }

    private void readNet(Entry item) {
        Section section = Section.of(item, NET_KEYS);
        Optional<Entry> rules = section.find("ip2net", "ip2nets");
        if (rules.isPresent()) {
            new NetworkOptions(reading, NetworkOptions.DEFAULT_IB_INTERFACE)
                    .ip2nets(rules.get().setting())
                    .forEach(ni -> nis.add(
                            ni.with(ni.tunables().overriddenBy(TunablesBlocks.read(ni.net(), section, reading)))));
            return;
        }
        NetId net = section.require("net type", "net").parse(NetId::parse);
        boolean onlyPolicy = section.entries().size() == 2
                && section.find(SelectionKeys.POLICY).isPresent();
        if (net.type() == NetType.LO || onlyPolicy) {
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
        warnOfKernelKeys(section, warnings);
        Tunables shared = TunablesBlocks.read(net, section, reading);
        for (Entry local : locals) {
            readNi(net, local, Section.of(local, NI_KEYS), shared);
        }
    }

    private void readNi(NetId net, Entry item, Section ni, Tunables shared) {
        warnOfKernelKeys(ni, warnings);
        Tunables tunables = shared.overriddenBy(TunablesBlocks.read(net, ni, reading));
        Nid nid = ni.find("nid")
                .map(entry -> nidOn(net, entry))
                // That is how an NI is shown whose address is not yet known.
                .filter(given -> !given.equals(Nid.of(net, 0)))
                .orElse(null);
        List<Entry> interfaces = numbered(ni, "interfaces");
        if (interfaces.isEmpty()) {
            nis.add(new NiDraft(net, null, nid, false, tunables, item.origin()));
        }
        for (Entry entry : interfaces) {
            nis.add(NiDraft.on(net, entry.setting(), nid, tunables));
            // The NID is that of the first interface; the others take their own addresses.
            nid = null;
        }
        if (nis.size() > Assembly.MAX_NIS) {
            throw item.refuse("more than the limit of " + Assembly.MAX_NIS + " NIs");
        }
    }

    static void warnOfKernelKeys(Section section, Warnings warnings) {
        section.find("tcp bonding").ifPresent(entry -> entry.ignore(warnings, "each interface is an NI of its own"));
    }

    static List<Entry> numbered(Section owner, String key) {
        return owner.find(key).map(NetBlock::numbered).orElse(List.of());
    }

    private static Nid nidOn(NetId net, Entry entry) {
        Nid nid = entry.parse(text -> Nid.parse(text.contains("@") ? text : text + "@" + net));
        if (!nid.net().equals(net)) {
            throw entry.refuse(nid + " is not on net " + net);
        }
        return nid;
    }

    /** Lustre numbers them ({@code 0: eth0}); one name, or a list of names, means the same. */
    private static List<Entry> numbered(Entry block) {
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
