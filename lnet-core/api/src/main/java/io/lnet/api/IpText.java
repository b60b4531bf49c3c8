package io.lnet.api;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.stream.Collectors;

/** IP addresses as administrators write them. The JDK spells out every zero of an IPv6 one. */
public final class IpText {
    private static final int GROUPS = 8;

    private IpText() {}

    /** Such as {@code 10.0.0.1} or {@code fd00::1}: the longest run of zero groups is left out, as RFC 5952 says. */
    public static String of(InetAddress address) {
        if (!(address instanceof Inet6Address)) {
            return address.getHostAddress();
        }
        CharBuffer groups = ByteBuffer.wrap(address.getAddress()).asCharBuffer();
        int longest = 0;
        int longestEnd = 0;
        int run = 0;
        for (int i = 0; i < GROUPS; i++) {
            run = groups.get(i) == 0 ? run + 1 : 0;
            if (run > longest) {
                longest = run;
                longestEnd = i + 1;
            }
        }
        return longest < 2
                ? hex(groups)
                : hex(groups.subSequence(0, longestEnd - longest)) + "::" + hex(groups.subSequence(longestEnd, GROUPS));
    }

    /** Such as {@code 10.0.0.1:988} or {@code [fd00::1]:988}. */
    public static String of(InetSocketAddress address) {
        String host = of(address.getAddress());
        return (address.getAddress() instanceof Inet6Address ? "[" + host + "]" : host) + ":" + address.getPort();
    }

    private static String hex(CharBuffer groups) {
        return groups.chars().mapToObj(Integer::toHexString).collect(Collectors.joining(":"));
    }

    /** Gives 4 or 16 bytes, or throws an {@link IllegalArgumentException} that names the fault. */
    static byte[] parse(String address) {
        return address.contains(":") ? parseIpv6(address) : parseIpv4(address);
    }

    private static byte[] parseIpv4(String address) {
        if (!address.matches("[0-9]{1,3}(\\.[0-9]{1,3}){3}")) {
            throw new IllegalArgumentException("expected an IPv4 address or an IPv6 one before the @");
        }
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES);
        for (String field : address.split("\\.", -1)) {
            int octet = Integer.parseInt(field);
            if (octet > 255) {
                throw new IllegalArgumentException(octet + " is above 255");
            }
            bytes.put((byte) octet);
        }
        return bytes.array();
    }

    private static byte[] parseIpv6(String address) {
        if (!address.matches("[0-9a-fA-F:.]{2,45}")) {
            throw new IllegalArgumentException("expected an IPv6 address with no brackets, ranges or %zone");
        }
        InetAddress parsed;
        try {
            parsed = Inet6Address.ofLiteral(address);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(address + " is not an IPv6 address", e);
        }
        if (!(parsed instanceof Inet6Address)) {
            throw new IllegalArgumentException("write the IPv4 address " + of(parsed) + " as such");
        }
        return parsed.getAddress();
    }
}
