package io.lnet.config.model;

import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.NumberList;
import io.lnet.api.config.Origin;
import io.lnet.api.config.Setting;
import io.lnet.config.text.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The module options {@code networks} and {@code ip2nets}. */
public record NetworkOptions(Reading reading, String ibInterface) {
    public static final String DEFAULT_IB_INTERFACE = "ib0";

    private static final Pattern NET =
            Pattern.compile("([^\\s,:()\\[\\]]++)\\s*+(?:\\(([^()]*+)\\))?\\s*+(\\[[^\\]]*+])?\\s*+(,?)\\s*+");
    private static final Pattern PARTITIONS = Pattern.compile("\\[[^\\]]*+]");
    private static final Pattern COMMA_OUTSIDE_BRACKETS = Pattern.compile(",(?![^\\[\\]]*+])");
    private static final Pattern FIRST_RANGE =
            Pattern.compile("\\s(?:[0-9*\\[][^\\s()]*\\.|[0-9a-fA-F]*+:[0-9a-fA-F]*+:[^\\s()]*+(?![^()]*+\\)))");

    /** Reads a list such as {@code tcp0(eth0,eth1),o2ib(ib0)[0,1]}. */
    public List<NiDraft> networks(Setting setting) {
        String text = setting.value().strip();
        List<NiDraft> nis = new ArrayList<>();
        Matcher item = NET.matcher(text);
        for (int at = 0; at < text.length(); at = item.end()) {
            if (!item.region(at, text.length()).lookingAt()) {
                throw setting.refuse("cannot read '" + text.substring(at) + "': expected nets such as tcp(eth0),o2ib");
            }
            if (item.group(4).isEmpty() && item.end() < text.length()) {
                reading.warnings()
                        .add(setting.origin(), setting.key(), "all nets are used, but the kernel needs commas");
            }
            NetId net = Values.parse(setting, item.group(1), NetId::parse);
            if (net.type() != NetType.LO) {
                nis.addAll(nisOf(net, item.group(2), onPartitions(Tunables.NONE, item.group(3), setting), setting));
            }
        }
        return nis;
    }

    /** Every rule that matches an address of this host adds its NIs, unlike those of the YAML block. */
    public List<NiDraft> ip2nets(Setting setting) {
        List<NiDraft> nis = new ArrayList<>();
        for (String rule : Values.rules(setting)) {
            if (nis.size() > Assembly.MAX_NIS) {
                return nis;
            }
            Matcher first = FIRST_RANGE.matcher(rule);
            if (!first.find()) {
                throw setting.refuse("'" + rule + "' has no IP range: expected a rule such as tcp(eth0) 10.0.0.*");
            }
            List<NiDraft> named = networks(Values.part(setting, rule.substring(0, first.start())));
            List<Predicate<HostAddress>> ranges = Values.words(rule.substring(first.start())).stream()
                    .map(range -> HostAddress.range(Values.part(setting, range)))
                    .toList();
            if (ranges.stream().anyMatch(range -> reading.host().stream().anyMatch(range))) {
                List<NiDraft> earlier = List.copyOf(nis);
                named.stream()
                        .filter(ni -> earlier.stream().noneMatch(ni::isSameNi))
                        .forEach(nis::add);
            }
        }
        if (nis.isEmpty()) {
            throw setting.refuse(HostAddress.noMatch(reading.host()));
        }
        return nis;
    }

    public NiDraft onDefaultInterface(NetId net, Tunables tunables, Origin origin) {
        return new NiDraft(net, HostAddress.defaultFor(net, reading.host(), ibInterface), null, true, tunables, origin);
    }

    private List<NiDraft> nisOf(NetId net, @Nullable String interfaces, Tunables ofNet, Setting setting) {
        if (interfaces == null) {
            return List.of(onDefaultInterface(net, ofNet, setting.origin()));
        }
        List<NiDraft> nis = new ArrayList<>();
        for (String each : COMMA_OUTSIDE_BRACKETS.split(interfaces, -1)) {
            Matcher own = PARTITIONS.matcher(each);
            Tunables tunables = onPartitions(ofNet, own.find() ? own.group() : null, setting);
            nis.add(NiDraft.on(net, Values.part(setting, own.replaceAll("").strip()), null, tunables));
        }
        return nis;
    }

    private static Tunables onPartitions(Tunables tunables, @Nullable String list, Setting setting) {
        return list == null ? tunables : tunables.on(Values.parse(setting, list, NumberList::parse));
    }
}
