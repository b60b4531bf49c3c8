package io.lnet.router.platform;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.IpText;
import io.lnet.internal.host.HostRouting;
import io.lnet.internal.host.RailRouting;
import io.lnet.router.platform.Devices.Address;
import io.lnet.router.platform.Devices.Device;
import io.lnet.router.platform.RoutingTables.Entry;
import io.lnet.router.platform.RoutingTables.Route;
import io.lnet.router.platform.RoutingTables.Rule;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** The routing of a real host. It logs nothing, since the lnetctl process uses it too and has no logger. */
public final class NativeRouting implements HostRouting, AutoCloseable {
    private final Netlink kernel = new Netlink();
    private final RoutingTables tables = new RoutingTables(kernel);
    private final ArpSettings arp = new ArpSettings(kernel);

    private interface Action {
        void run() throws ErrnoException;
    }

    private record Change(String description, Action action) {}

    @Override
    public synchronized List<RailRouting> inspect(List<InetAddress> addresses) throws IOException {
        Survey survey = new Survey();
        List<RailRouting> found = new ArrayList<>();
        for (InetAddress address : addresses) {
            Optional<Address> rail = survey.rail(address);
            if (rail.isPresent()) {
                Device port = survey.portOf(rail.get());
                boolean needsSetUp = !survey.changesFor(rail.get()).isEmpty();
                found.add(
                        new RailRouting(address, rail.get().device().name(), port.name(), port.hasLink(), needsSetUp));
            }
        }
        return found;
    }

    @Override
    public synchronized List<String> setUp(List<InetAddress> addresses) throws IOException {
        List<String> done = new ArrayList<>();
        List<IOException> failures = new ArrayList<>();
        for (InetAddress address : addresses) {
            try {
                // Each rail sees the tables that those before it took.
                Survey survey = new Survey();
                Optional<Address> rail = survey.rail(address);
                for (Change change : rail.isEmpty() ? List.<Change>of() : survey.changesFor(rail.get())) {
                    if (make(change)) {
                        done.add(IpText.of(address) + " on "
                                + rail.get().device().name() + ": " + change.description);
                    }
                }
            } catch (IOException e) {
                failures.add(e);
            }
        }
        if (!failures.isEmpty()) {
            throw failures.getFirst();
        }
        return done;
    }

    /** False if another process made the change first. */
    private static boolean make(Change change) throws ErrnoException {
        try {
            change.action.run();
            return true;
        } catch (ErrnoException e) {
            if (e.errno() == Errno.EEXIST || e.errno() == Errno.ESRCH || e.errno() == Errno.ENOENT) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public boolean askHelper(List<InetAddress> addresses) {
        return RailHelper.ask(addresses);
    }

    @Override
    public void close() {
        kernel.close();
    }

    /** The host at one moment. The routes, which may be many, are read only for a rail that needs them. */
    private final class Survey {
        private final Devices devices;
        private final Map<Integer, List<Rule>> rules = new HashMap<>();
        private final Map<Integer, List<Entry>> routes = new HashMap<>();

        Survey() throws ErrnoException {
            devices = Devices.read(kernel);
        }

        /** Empty for an address that the host lacks, or that needs nothing because it is alone on its subnet. */
        Optional<Address> rail(InetAddress ip) throws ErrnoException {
            Optional<Address> address = devices.find(ip).filter(found -> !ip.isLinkLocalAddress());
            if (address.isEmpty() || !devices.siblingsOf(address.get()).isEmpty()) {
                return address;
            }
            return hasRule(ip, true) ? address : Optional.empty();
        }

        Device portOf(Address rail) throws ErrnoException {
            Optional<InetAddress> neighbour = someNeighbour(rail.subnet());
            OptionalInt index =
                    neighbour.isEmpty() ? OptionalInt.empty() : tables.deviceFor(rail.ip(), neighbour.get());
            Device port = devices.byIndex().getOrDefault(index.orElse(0), rail.device());
            // A route for that one neighbour may lead off the subnet, and says nothing about the others.
            return devices.siblingsOf(rail).contains(port) ? port : rail.device();
        }

        private Optional<InetAddress> someNeighbour(IpPrefix subnet) {
            byte[] bytes = subnet.network().getAddress();
            int first = Byte.toUnsignedInt(bytes[bytes.length - 1]) + 1;
            for (int last = first; last <= 0xff; last++) {
                bytes[bytes.length - 1] = (byte) last;
                InetAddress candidate = IpPrefix.address(bytes);
                if (subnet.contains(IpPrefix.of(candidate))
                        && devices.find(candidate).isEmpty()) {
                    return Optional.of(candidate);
                }
            }
            return Optional.empty();
        }

        List<Change> changesFor(Address rail) throws IOException {
            List<Change> changes = new ArrayList<>();
            // The kernel takes no route through a device that is set down.
            if (rail.device().isEnabled() && (hasRule(rail.ip(), true) || !hasRule(rail.ip(), false))) {
                planTable(rail, changes);
            }
            if (rail.subnet().family() == Libc.AF_INET) {
                List<ArpSettings.Setting> missing = arp.missing(rail.device());
                if (!missing.isEmpty()) {
                    changes.add(new Change("set " + missing, () -> arp.set(rail.device(), missing)));
                }
            }
            return changes;
        }

        private void planTable(Address rail, List<Change> changes) throws ErrnoException {
            int family = rail.subnet().family();
            RailTable plan = RailTable.plan(rail, devices.siblingsOf(rail), rules(family), routes(family));
            int table = plan.rule().table();
            for (Route route : plan.stale()) {
                changes.add(deletion(table, route));
            }
            for (Route route : plan.missing()) {
                changes.add(new Change(
                        "added " + route.destination() + " to table " + table, () -> tables.add(table, route)));
            }
            if (plan.lacksRule()) {
                changes.add(new Change("added a rule for table " + table, () -> tables.add(plan.rule())));
                planSweep(family, changes);
            }
        }

        /** Without this, each change of an address would leave a rule behind. */
        private void planSweep(int family, List<Change> changes) throws ErrnoException {
            for (Rule rule : rules(family)) {
                if (rule.ours() && devices.find(rule.source().network()).isEmpty()) {
                    changes.add(new Change(
                            "deleted the rule for " + rule.source() + ", which is gone", () -> tables.delete(rule)));
                    routes(family).stream()
                            .filter(entry -> entry.ours() && entry.table() == rule.table())
                            .forEach(entry -> changes.add(deletion(rule.table(), entry.route())));
                }
            }
        }

        private Change deletion(int table, Route route) {
            return new Change(
                    "deleted " + route.destination() + " from table " + table, () -> tables.delete(table, route));
        }

        private boolean hasRule(InetAddress ip, boolean ours) throws ErrnoException {
            IpPrefix source = IpPrefix.of(ip);
            return rules(source.family()).stream()
                    .anyMatch(rule -> rule.ours() == ours && rule.source().equals(source));
        }

        private List<Rule> rules(int family) throws ErrnoException {
            List<Rule> known = rules.get(family);
            if (known == null) {
                known = tables.rules(family);
                rules.put(family, known);
            }
            return known;
        }

        private List<Entry> routes(int family) throws ErrnoException {
            List<Entry> known = routes.get(family);
            if (known == null) {
                known = tables.routes(family);
                routes.put(family, known);
            }
            return known;
        }
    }
}
