package io.lnet.lnetctl.command;

import io.lnet.api.IpText;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Turns a NID whose address is a host's name, such as {@code oss1@tcp}, into one with an IP address. */
public interface HostNames {
    /** Asks the host's resolver. */
    HostNames OF_THIS_HOST = InetAddress::getAllByName;

    InetAddress[] addressesOf(String name) throws UnknownHostException;

    /** Any other text is returned as it is. */
    default String resolve(String nid) {
        if (!nid.matches("[A-Za-z][A-Za-z0-9.-]{0,252}@(tcp|o2ib)[0-9]*")) {
            return nid;
        }
        String[] parts = nid.split("@", 2);
        try {
            // As for an interface, IPv4 goes first.
            return IpText.of(Collections.min(
                            List.of(addressesOf(parts[0])),
                            Comparator.comparing(address -> address instanceof Inet6Address)))
                    + "@" + parts[1];
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("'" + nid + "' is not a NID: no host has the name " + parts[0], e);
        }
    }
}
