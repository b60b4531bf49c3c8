package io.lnet.router.platform;

import io.lnet.api.ErrnoException;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The host's network devices and their addresses at one moment.
 *
 * @param addresses in the kernel's order
 */
record Devices(Map<Integer, Device> byIndex, List<Address> addresses) {
    static final int IFINFOMSG_BYTES = 16;
    static final int IFI_INDEX = 4;

    private static final int RTM_GETLINK = 18;
    private static final int IFI_FLAGS = 8;
    private static final int IFLA_IFNAME = 3;
    private static final int IFLA_EXT_MASK = 29;
    private static final int RTEXT_FILTER_SKIP_STATS = 0x8;
    private static final int IFF_UP = 0x1;
    private static final int IFF_LOOPBACK = 0x8;
    private static final int IFF_RUNNING = 0x40;

    private static final int RTM_GETADDR = 22;
    private static final int IFADDRMSG_BYTES = 8;
    private static final int IFA_PREFIXLEN = 1;
    private static final int IFA_FLAGS = 2;
    private static final int IFA_INDEX = 4;
    private static final int IFA_ADDRESS = 1;
    private static final int IFA_LOCAL = 2;
    private static final int IFA_LABEL = 3;
    private static final int IFA_F_TEMPORARY = 0x01;
    private static final int IFA_F_DADFAILED = 0x08;
    private static final int IFA_F_DEPRECATED = 0x20;

    record Device(int index, String name, int flags) {
        /** Whether it was set up, whatever its carrier. */
        boolean isEnabled() {
            return (flags & IFF_UP) != 0;
        }

        boolean hasLink() {
            return isEnabled() && (flags & IFF_RUNNING) != 0;
        }

        boolean isLoopback() {
            return (flags & IFF_LOOPBACK) != 0;
        }
    }

    /** The label is an alias such as {@code eth0:1}, or else the device's name or empty. */
    record Address(Device device, InetAddress ip, int prefixBits, int flags, String label) {
        IpPrefix subnet() {
            return new IpPrefix(ip, prefixBits);
        }
    }

    static Devices read(Netlink kernel) throws ErrnoException {
        Map<Integer, Device> byIndex = new HashMap<>();
        NetlinkMessage brief = new NetlinkMessage(IFINFOMSG_BYTES).add(IFLA_EXT_MASK, RTEXT_FILTER_SKIP_STATS);
        for (NetlinkMessage link : kernel.dump("list the interfaces", RTM_GETLINK, brief)) {
            int index = link.intAt(IFI_INDEX);
            byIndex.put(index, new Device(index, link.text(IFLA_IFNAME), link.intAt(IFI_FLAGS)));
        }
        List<Address> addresses = new ArrayList<>();
        for (NetlinkMessage each :
                kernel.dump("list the addresses", RTM_GETADDR, new NetlinkMessage(IFADDRMSG_BYTES))) {
            // On a point-to-point link IFA_ADDRESS is the far end's.
            byte[] local = each.attribute(IFA_LOCAL);
            byte[] ip = local != null ? local : each.attribute(IFA_ADDRESS);
            Device device = byIndex.get(each.intAt(IFA_INDEX));
            int family = each.byteAt(0);
            if (ip != null && device != null && (family == Libc.AF_INET || family == Libc.AF_INET6)) {
                addresses.add(new Address(
                        device,
                        IpPrefix.address(ip),
                        each.byteAt(IFA_PREFIXLEN),
                        each.byteAt(IFA_FLAGS),
                        each.text(IFA_LABEL)));
            }
        }
        return new Devices(byIndex, addresses);
    }

    Optional<Address> find(InetAddress ip) {
        return addresses.stream().filter(each -> each.ip.equals(ip)).findFirst();
    }

    Optional<Device> loopback() {
        return byIndex.values().stream().filter(Device::isLoopback).findFirst();
    }

    Optional<Address> firstIpv4(String name) {
        return addresses.stream()
                .filter(each -> each.ip instanceof Inet4Address)
                .filter(each -> each.device.name.equals(name) || each.label.equals(name))
                .findFirst();
    }

    /** The lowest, since the list's order changes. A link-local one needs its device, for which a NID has no room. */
    Optional<Address> lastingIpv6(String name) {
        return addresses.stream()
                .filter(each -> each.ip instanceof Inet6Address && each.device.name.equals(name))
                .filter(each -> (each.flags & (IFA_F_TEMPORARY | IFA_F_DADFAILED | IFA_F_DEPRECATED)) == 0)
                .filter(each -> !each.ip.isLinkLocalAddress())
                .min(Comparator.comparing(each -> each.ip.getAddress(), Arrays::compareUnsigned));
    }

    /** The other devices that are on the subnet of this address. */
    List<Device> siblingsOf(Address address) {
        IpPrefix subnet = address.subnet();
        if (address.device.isLoopback() || subnet.equals(IpPrefix.of(address.ip))) {
            return List.of();
        }
        return addresses.stream()
                .filter(other -> other.subnet().equals(subnet))
                .map(Address::device)
                .filter(device -> !device.equals(address.device) && !device.isLoopback())
                .toList();
    }
}
