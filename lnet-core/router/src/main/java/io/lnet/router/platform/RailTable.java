package io.lnet.router.platform;

import io.lnet.router.platform.Devices.Address;
import io.lnet.router.platform.Devices.Device;
import io.lnet.router.platform.RoutingTables.Entry;
import io.lnet.router.platform.RoutingTables.Route;
import io.lnet.router.platform.RoutingTables.Rule;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one address's own routing table lacks, and has too much of. The table sends through the address's device whatever
 * the main table sends through any device on its subnet, and leaves all else to the main table.
 *
 * @param missing in an order in which they can be added
 */
record RailTable(Rule rule, boolean lacksRule, List<Route> stale, List<Route> missing) {
    /** Far above the numbers that sites and Lustre give out. */
    private static final int FIRST_TABLE = 988_000;

    /** Each device has a range to start in, so that two processes that set up two devices do not pick one table. */
    private static final int TABLES_PER_DEVICE = 16;

    static RailTable plan(Address rail, List<Device> siblings, List<Rule> rules, List<Entry> entries) {
        IpPrefix source = IpPrefix.of(rail.ip());
        Rule rule = rules.stream()
                .filter(each -> each.ours() && each.source().equals(source))
                .findFirst()
                .orElseGet(() -> new Rule(source, freeTable(rail.device(), rules, entries), true));
        List<Entry> present =
                entries.stream().filter(each -> each.table() == rule.table()).toList();
        List<Route> ours =
                present.stream().filter(Entry::ours).map(Entry::route).toList();
        Map<IpPrefix, Route> wanted = wanted(rail, siblings, entries, ours);
        present.stream()
                .filter(each -> !each.ours())
                .forEach(added -> wanted.remove(added.route().destination()));
        return new RailTable(
                rule,
                !rules.contains(rule),
                ours.stream()
                        .filter(route -> !route.equals(wanted.get(route.destination())))
                        .toList(),
                wanted.values().stream().filter(route -> !ours.contains(route)).toList());
    }

    private static Map<IpPrefix, Route> wanted(
            Address rail, List<Device> siblings, List<Entry> entries, List<Route> ours) {
        int device = rail.device().index();
        Map<IpPrefix, Route> wanted = new LinkedHashMap<>();
        wanted.put(rail.subnet(), new Route(rail.subnet(), device, null, ""));
        List<IpPrefix> elsewhere = new ArrayList<>();
        mainRoutes(entries).forEach((destination, routes) -> {
            List<Route> usable = routes.stream()
                    .filter(route -> leadsToSubnet(route, rail, siblings))
                    .toList();
            if (usable.contains(routes.getFirst())) {
                Route model = usable.stream()
                        .filter(route -> route.device() == device)
                        .findFirst()
                        .orElse(usable.getFirst());
                wanted.put(destination, new Route(destination, device, model.gateway(), model.options()));
            } else {
                elsewhere.add(destination);
            }
        });
        // The main table loses a gateway with the device that it names, which is when this rail needs it most.
        if (siblings.isEmpty() || !siblings.stream().allMatch(Device::hasLink)) {
            ours.stream()
                    .filter(route -> route.gateway() != null && leadsToSubnet(route, rail, List.of()))
                    .forEach(route -> wanted.putIfAbsent(route.destination(), route));
        }
        List<IpPrefix> covered = List.copyOf(wanted.keySet());
        elsewhere.stream()
                .filter(destination -> covered.stream().anyMatch(wider -> wider.contains(destination)))
                .forEach(destination -> wanted.putIfAbsent(destination, new Route(destination, 0, null, "")));
        return wanted;
    }

    /** By destination, with the one in force first. */
    private static Map<IpPrefix, List<Route>> mainRoutes(List<Entry> entries) {
        return entries.stream()
                .filter(each -> each.table() == RoutingTables.MAIN_TABLE)
                .sorted(Comparator.comparingLong(Entry::metric))
                .map(Entry::route)
                .filter(route -> !route.destination().network().isLinkLocalAddress())
                .collect(Collectors.groupingBy(Route::destination, LinkedHashMap::new, Collectors.toList()));
    }

    private static boolean leadsToSubnet(Route route, Address rail, List<Device> siblings) {
        if (route.device() != rail.device().index()
                && siblings.stream().noneMatch(sibling -> sibling.index() == route.device())) {
            return false;
        }
        InetAddress gateway = route.gateway();
        if (gateway == null) {
            return rail.subnet().contains(route.destination());
        }
        return rail.subnet().contains(IpPrefix.of(gateway))
                || (gateway.isLinkLocalAddress() && rail.subnet().family() == Libc.AF_INET6);
    }

    private static int freeTable(Device device, List<Rule> rules, List<Entry> entries) {
        Set<Integer> used = Stream.concat(
                        rules.stream().map(Rule::table), entries.stream().map(Entry::table))
                .collect(Collectors.toSet());
        int table = FIRST_TABLE + TABLES_PER_DEVICE * (device.index() & 0xffffff);
        while (used.contains(table)) {
            table++;
        }
        return table;
    }
}
