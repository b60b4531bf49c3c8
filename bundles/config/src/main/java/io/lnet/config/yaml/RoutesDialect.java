package io.lnet.config.yaml;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.config.Setting;
import io.lnet.config.model.Fragment;
import io.lnet.config.model.Reading;
import io.lnet.config.model.RouteValues;
import io.lnet.config.text.ConfigText;
import io.lnet.config.text.Keys;
import io.lnet.config.text.Values;
import io.lnet.internal.config.RouteConfig;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** lnet_routes.conf: lines such as {@code tcp1: { gateway: 10.0.0.[1-2]@tcp, hop: 2 }}, whose commas are optional. */
public final class RoutesDialect {
    private static final Pattern LINE = Pattern.compile("([^\\s:]++)\\s*+:\\s*+\\{(.*)}");
    private static final Pattern PAIR =
            Pattern.compile("[\\s,]*+([^\\s:,]++)\\s*+:\\s*+((?:[^\\s,\\[]|\\[[^\\]]*+])++)[\\s,]*+");
    private static final Keys KEYS = Keys.of("gateway", "hop", "priority");

    private RoutesDialect() {}

    public static Fragment read(ConfigText text, Reading reading) {
        Fragment fragment = new Fragment();
        Iterator<String> lines = text.text().lines().iterator();
        for (int number = 1; lines.hasNext(); number++) {
            String line = lines.next().replaceFirst("#.*", "").strip();
            if (!line.isEmpty() && !isDocumentMarker(line)) {
                readLine(new Setting("route", line, text.at(number)), reading, fragment.routes);
            }
        }
        return fragment;
    }

    /** Editors and linters put YAML's markers round any file that looks like YAML. */
    public static boolean isDocumentMarker(String line) {
        return line.matches("(---|\\.\\.\\.)\\s*+(#.*)?");
    }

    private static void readLine(Setting line, Reading reading, List<RouteConfig> routes) {
        Matcher parts = LINE.matcher(line.value());
        if (!parts.matches()) {
            throw line.refuse("expected a line such as 'tcp1: { gateway: 10.0.0.1@tcp, hop: 1, priority: 0 }'");
        }
        NetId net = RouteValues.remoteNet(Values.part(line, parts.group(1)));
        Map<String, Setting> pairs = pairs(line, parts.group(2).strip());
        Setting gateways = pairs.get("gateway");
        if (gateways == null) {
            throw line.refuse("'gateway' is missing");
        }
        Setting hop = pairs.get("hop");
        Setting priority = pairs.get("priority");
        for (Nid gateway : reading.expand(gateways)) {
            routes.add(new RouteConfig(
                    net,
                    gateway,
                    hop == null ? RouteConfig.UNSET_HOPS : RouteValues.hops(hop),
                    priority == null ? 0 : RouteValues.priority(priority),
                    line.origin()));
        }
    }

    private static Map<String, Setting> pairs(Setting line, String text) {
        Map<String, Setting> pairs = new HashMap<>();
        Matcher pair = PAIR.matcher(text);
        for (int at = 0; at < text.length(); at = pair.end()) {
            if (!pair.region(at, text.length()).lookingAt()) {
                throw line.refuse("cannot read '" + text.substring(at) + "': expected 'key: value'");
            }
            Setting setting = new Setting(pair.group(1), pair.group(2), line.origin());
            KEYS.check(setting.key(), setting.origin());
            if (pairs.put(Keys.normalize(setting.key()), setting) != null) {
                throw setting.refuse("duplicate key");
            }
        }
        return pairs;
    }
}
