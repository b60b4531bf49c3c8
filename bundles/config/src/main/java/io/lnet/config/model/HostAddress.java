package io.lnet.config.model;

import io.lnet.api.IpText;
import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.NidPattern;
import io.lnet.api.config.Setting;
import io.lnet.config.text.Values;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An address of this host that a NID could have, on an interface that is up. */
public record HostAddress(String name, InetAddress address) {
    /** In the kernel's order, the IPv4 ones first. */
    public static List<HostAddress> ofThisHost() {
        List<HostAddress> found = new ArrayList<>();
        try {
            List<NetworkInterface> devices = NetworkInterface.networkInterfaces()
                    .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                    .toList();
            for (NetworkInterface device : devices) {
                // The JDK lists a device's addresses with the primary one last.
                for (InetAddress address : device.inetAddresses().toList().reversed()) {
                    if (device.isUp() && !(address instanceof Inet6Address && address.isLinkLocalAddress())) {
                        found.add(new HostAddress(device.getName(), address));
                    }
                }
            }
        } catch (SocketException e) {
            // That is how the JDK says that no interface has an address.
            return List.of();
        }
        found.sort(Comparator.comparing(HostAddress::isIpv6));
        return found;
    }

    public boolean isIpv6() {
        return address instanceof Inet6Address;
    }

    /** The interface that the kernel takes for a net that names none, or null. */
    public static @Nullable String defaultFor(NetId net, List<HostAddress> host, String ibInterface) {
        if (net.type() == NetType.O2IB) {
            return ibInterface;
        }
        return host.stream()
                .filter(candidate -> !candidate.address.isLoopbackAddress())
                .map(HostAddress::name)
                .findFirst()
                .orElse(null);
    }

    /** Reads a range such as {@code 10.0.[1-3].*} or {@code fd00:1::/64}. Loopback matches only 127.… and ::1. */
    public static Predicate<HostAddress> range(Setting range) {
        String text = range.value();
        if ((text.split("\\.", -1).length != 4 && !text.contains(":")) || text.contains("@")) {
            throw range.refuse("'" + text + "' is not an IP range: expected four fields, as in 10.0.[1-3].*, or IPv6");
        }
        NidPattern pattern = Values.parse(range, text + "@tcp", NidPattern::parse);
        NetId tcp = NetId.of(NetType.TCP, 0);
        return host -> pattern.matches(Nid.of(tcp, host.address))
                && (!host.address.isLoopbackAddress() || text.startsWith("127.") || text.equals("::1"));
    }

    public static String noMatch(List<HostAddress> host) {
        return "no rule matches an address of this host, which has "
                + (host.isEmpty()
                        ? "none"
                        : host.stream()
                                .map(one -> IpText.of(one.address) + " on " + one.name)
                                .collect(Collectors.joining(", ")));
    }
}
