package io.lnet.router.platform;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Reads and changes the kernel's routes and routing rules. What it adds is marked with a protocol number of our own. */
record RoutingTables(Netlink kernel) {
    static final int MAIN_TABLE = 254;

    /** No routing daemon that iproute2 lists has this number. */
    private static final int OUR_PROTOCOL = 98;

    /** The last place before the main table, so that every rule of the site comes first. */
    private static final int RULE_PRIORITY = 32_765;

    private static final int RTM_NEWROUTE = 24;
    private static final int RTM_DELROUTE = 25;
    private static final int RTM_GETROUTE = 26;
    private static final int RTM_NEWRULE = 32;
    private static final int RTM_DELRULE = 33;
    private static final int RTM_GETRULE = 34;

    // A route's header and a rule's have the same layout.
    private static final int HEADER_BYTES = 12;
    private static final int FAMILY = 0;
    private static final int DST_LEN = 1;
    private static final int SRC_LEN = 2;
    private static final int TABLE = 4;
    private static final int PROTOCOL = 5;
    private static final int SCOPE = 6;
    private static final int TYPE = 7;

    private static final int RTA_DST = 1;
    private static final int RTA_SRC = 2;
    private static final int RTA_OIF = 4;
    private static final int RTA_GATEWAY = 5;
    private static final int RTA_PRIORITY = 6;
    private static final int RTA_METRICS = 8;
    private static final int RTA_TABLE = 15;
    private static final int FRA_SRC = 2;
    private static final int FRA_PRIORITY = 6;
    private static final int FRA_TABLE = 15;
    private static final int FRA_PROTOCOL = 21;
    private static final int FR_ACT_TO_TBL = 1;
    private static final int RTN_UNICAST = 1;
    private static final int RTN_THROW = 9;
    private static final int RT_SCOPE_LINK = 253;
    private static final int RT_SCOPE_NOWHERE = 255;

    /**
     * Where packets for a destination go.
     *
     * @param device its index, or 0 if there is not exactly one; such a route is added as "go on to the next table"
     * @param options such as the MTU, in the kernel's encoding as hexadecimal digits
     */
    record Route(IpPrefix destination, int device, @Nullable InetAddress gateway, String options) {}

    /** A route in its table. Of those with one destination, the lowest metric wins. */
    record Entry(int table, Route route, long metric, boolean ours) {}

    /** Sends the packets from some sources to a table. */
    record Rule(IpPrefix source, int table, boolean ours) {}

    List<Entry> routes(int family) throws ErrnoException {
        return kernel.dump("list the routes", RTM_GETROUTE, header(family)).stream()
                .filter(each -> each.byteAt(FAMILY) == family)
                .map(RoutingTables::entry)
                .toList();
    }

    private static Entry entry(NetlinkMessage message) {
        byte[] gateway = message.attribute(RTA_GATEWAY);
        byte[] options = message.attribute(RTA_METRICS);
        return new Entry(
                message.number(RTA_TABLE, message.byteAt(TABLE)),
                new Route(
                        prefix(message, RTA_DST, DST_LEN),
                        message.byteAt(TYPE) == RTN_UNICAST ? message.number(RTA_OIF, 0) : 0,
                        gateway == null ? null : IpPrefix.address(gateway),
                        options == null ? "" : HexFormat.of().formatHex(options)),
                Integer.toUnsignedLong(message.number(RTA_PRIORITY, 0)),
                message.byteAt(PROTOCOL) == OUR_PROTOCOL);
    }

    List<Rule> rules(int family) throws ErrnoException {
        try {
            return kernel.dump("list the routing rules", RTM_GETRULE, header(family)).stream()
                    .map(each -> new Rule(
                            prefix(each, FRA_SRC, SRC_LEN),
                            each.number(FRA_TABLE, each.byteAt(TABLE)),
                            each.number(FRA_PROTOCOL, 0) == OUR_PROTOCOL))
                    .toList();
        } catch (ErrnoException e) {
            if (e.errno() == Errno.EOPNOTSUPP || e.errno() == Errno.EAFNOSUPPORT) {
                // The kernel was built with one routing table.
                return List.of();
            }
            throw e;
        }
    }

    /** The index of the device that a packet would leave by, or empty if the host would not send it. */
    OptionalInt deviceFor(InetAddress source, InetAddress destination) throws ErrnoException {
        IpPrefix from = IpPrefix.of(source);
        NetlinkMessage question = header(from.family())
                .setByte(DST_LEN, from.bits())
                .setByte(SRC_LEN, from.bits())
                .add(RTA_DST, destination.getAddress())
                .add(RTA_SRC, source.getAddress());
        try {
            return kernel.request("look up a route", RTM_GETROUTE, question).stream()
                    .mapToInt(answer -> answer.number(RTA_OIF, 0))
                    .findFirst();
        } catch (ErrnoException e) {
            // These stand for no route, and for the kinds unreachable, blackhole and prohibit.
            if (List.of(Errno.ENETUNREACH, Errno.EHOSTUNREACH, Errno.EINVAL, Errno.EACCES)
                    .contains(e.errno())) {
                return OptionalInt.empty();
            }
            throw e;
        }
    }

    void add(int table, Route route) throws ErrnoException {
        NetlinkMessage message = identify(table, route).setByte(TYPE, route.device == 0 ? RTN_THROW : RTN_UNICAST);
        if (route.device != 0) {
            message.add(RTA_OIF, route.device);
        }
        if (route.gateway != null) {
            message.add(RTA_GATEWAY, route.gateway.getAddress());
        } else if (route.device != 0) {
            message.setByte(SCOPE, RT_SCOPE_LINK);
        }
        if (!route.options.isEmpty()) {
            message.add(RTA_METRICS, HexFormat.of().parseHex(route.options));
        }
        kernel.create("add a route to " + route.destination, RTM_NEWROUTE, message);
    }

    void delete(int table, Route route) throws ErrnoException {
        kernel.request(
                "delete the route to " + route.destination,
                RTM_DELROUTE,
                identify(table, route).setByte(SCOPE, RT_SCOPE_NOWHERE));
    }

    void add(Rule rule) throws ErrnoException {
        kernel.create("add a rule for " + rule.source, RTM_NEWRULE, identify(rule));
    }

    void delete(Rule rule) throws ErrnoException {
        kernel.request("delete the rule for " + rule.source, RTM_DELRULE, identify(rule));
    }

    private static NetlinkMessage identify(int table, Route route) {
        return header(route.destination.family())
                .setByte(DST_LEN, route.destination.bits())
                .setByte(PROTOCOL, OUR_PROTOCOL)
                .add(RTA_TABLE, table)
                .add(RTA_DST, route.destination.network().getAddress());
    }

    private static NetlinkMessage identify(Rule rule) {
        return header(rule.source.family())
                .setByte(SRC_LEN, rule.source.bits())
                .setByte(TYPE, FR_ACT_TO_TBL)
                .add(FRA_SRC, rule.source.network().getAddress())
                .add(FRA_PRIORITY, RULE_PRIORITY)
                .add(FRA_TABLE, rule.table)
                .add(FRA_PROTOCOL, new byte[] {OUR_PROTOCOL});
    }

    private static NetlinkMessage header(int family) {
        return new NetlinkMessage(HEADER_BYTES).setByte(FAMILY, family);
    }

    private static IpPrefix prefix(NetlinkMessage message, int attribute, int lengthOffset) {
        byte[] given = message.attribute(attribute);
        byte[] bytes = given != null ? given : new byte[message.byteAt(FAMILY) == Libc.AF_INET ? 4 : 16];
        return new IpPrefix(IpPrefix.address(bytes), message.byteAt(lengthOffset));
    }
}
