package io.lnet.config.modprobe;

import io.lnet.api.InputLimit;
import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.config.Setting;
import io.lnet.config.model.Reading;
import io.lnet.config.model.RouteValues;
import io.lnet.config.text.Values;
import io.lnet.internal.config.RouteConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The module option {@code routes}: rules of the form {@code NETS [HOPS] GATEWAYS[:PRIORITY]...}. */
final class RoutesOption {
    private static final Pattern BRACKETS = Pattern.compile("([^\\[]*+)\\[([^\\]]*+)]([^\\[]*+)");
    private static final Pattern SPAN = Pattern.compile("([0-9]{1,5})-([0-9]{1,5})(?:/([1-9][0-9]{0,4}))?");

    /** The colon before a priority: the last, unless it is part of an IPv6 address. */
    private static final Pattern PRIORITY = Pattern.compile("(?<=@\\w{1,16}):|(?<=^[^:]{0,255}):(?![^:]*+:)");

    private RoutesOption() {}

    static List<RouteConfig> read(Setting setting, Reading reading) {
        List<RouteConfig> routes = new ArrayList<>();
        for (String rule : Values.rules(setting)) {
            List<String> words = Values.words(rule);
            boolean hasHops = words.size() > 1 && words.get(1).matches("-?[0-9]+");
            int hops = hasHops ? RouteValues.hops(Values.part(setting, words.get(1))) : RouteConfig.UNSET_HOPS;
            List<String> gateways = words.subList(hasHops ? 2 : 1, words.size());
            if (gateways.isEmpty()) {
                throw setting.refuse("'" + rule + "' has no gateway: expected a rule such as o2ib 10.0.0.1@tcp");
            }
            for (String name : expand(setting, words.getFirst())) {
                NetId net = RouteValues.remoteNet(Values.part(setting, name));
                for (String word : gateways) {
                    String[] parts = PRIORITY.split(word, 2);
                    int priority = parts.length == 1 ? 0 : RouteValues.priority(Values.part(setting, parts[1]));
                    for (Nid gateway : reading.expand(Values.part(setting, parts[0]))) {
                        routes.add(new RouteConfig(net, gateway, hops, priority, setting.origin()));
                    }
                }
            }
        }
        return routes;
    }

    /** The names that {@code [tcp1,o2ib2]} or {@code tcp[1-7/2]} stands for. */
    private static List<String> expand(Setting setting, String nets) {
        Matcher parts = BRACKETS.matcher(nets);
        if (!parts.matches()) {
            return List.of(nets);
        }
        int limit = InputLimit.RANGE_NIDS.value();
        List<String> items = new ArrayList<>();
        for (String item : parts.group(2).split(",", -1)) {
            Matcher span = SPAN.matcher(item);
            if (span.matches() && Integer.parseInt(span.group(1)) <= Integer.parseInt(span.group(2))) {
                int step = span.group(3) == null ? 1 : Integer.parseInt(span.group(3));
                for (int n = Integer.parseInt(span.group(1)); n <= Integer.parseInt(span.group(2)); n += step) {
                    items.add(Integer.toString(n));
                }
            } else {
                items.add(item);
            }
            if (items.size() > limit) {
                throw setting.refuse(
                        "'" + nets + "' stands for more than " + limit + " nets" + InputLimit.RANGE_NIDS.remedy());
            }
        }
        return items.stream()
                .map(item -> parts.group(1) + item + parts.group(3))
                .toList();
    }
}
