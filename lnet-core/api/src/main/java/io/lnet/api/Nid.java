package io.lnet.api;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Locale;

/**
 * The address of one network interface, such as {@code 10.0.0.1@tcp}. The value is the 64 bits that go on the wire;
 * the data path passes that {@code long} around, so that it allocates nothing.
 */
public record Nid(long value) implements Comparable<Nid> {
    public static final Nid ANY = new Nid(-1L);
    public static final Nid LOOPBACK = of(NetId.of(NetType.LO, 0), 0);

    public static Nid of(NetId net, int address) {
        return new Nid((long) net.value() << 32 | Integer.toUnsignedLong(address));
    }

    public static Nid of(NetId net, Inet4Address address) {
        return of(net, ByteBuffer.wrap(address.getAddress()).getInt());
    }

    /** The {@link NetId#value()} of a NID's value. */
    public static int netOf(long nid) {
        return (int) (nid >>> 32);
    }

    /** Reads {@code address[@net]}, or throws an {@link IllegalArgumentException} that names the fault. */
    public static Nid parse(String text) {
        String stripped = text.strip();
        int at = stripped.indexOf('@');
        NetId net = at < 0 ? NetId.of(NetType.TCP, 0) : NetId.parse(stripped.substring(at + 1));
        String address = at < 0 ? stripped : stripped.substring(0, at);
        return of(net, isIpAddressed(net) ? parseDotted(address, text) : parseNumeric(address, text));
    }

    private static boolean isIpAddressed(NetId net) {
        NetType type = net.type();
        return type != null && type.isIpAddressed();
    }

    private static int parseDotted(String address, String text) {
        if (!address.matches("[0-9]{1,3}(\\.[0-9]{1,3}){3}")) {
            throw new IllegalArgumentException("'" + text + "' is not a NID: expected an IPv4 address before the @");
        }
        int bits = 0;
        for (String field : address.split("\\.", -1)) {
            int octet = Integer.parseInt(field);
            if (octet > 255) {
                throw new IllegalArgumentException("'" + text + "' is not a NID: " + octet + " is above 255");
            }
            bits = bits << 8 | octet;
        }
        return bits;
    }

    private static int parseNumeric(String address, String text) {
        try {
            return address.toLowerCase(Locale.ROOT).startsWith("0x")
                    ? Integer.parseUnsignedInt(address.substring(2), 16)
                    : Integer.parseUnsignedInt(address);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("'" + text + "' is not a NID: expected a number before the @", e);
        }
    }

    public NetId net() {
        return new NetId(netOf(value));
    }

    public int address() {
        return (int) value;
    }

    public Inet4Address ipAddress() {
        try {
            return (Inet4Address) InetAddress.getByAddress(
                    ByteBuffer.allocate(Integer.BYTES).putInt(address()).array());
        } catch (UnknownHostException e) {
            throw new AssertionError("four bytes are always an address", e);
        }
    }

    /** Unsigned order, which is how socklnd settles a connection race. */
    @Override
    public int compareTo(Nid other) {
        return Long.compareUnsigned(value, other.value);
    }

    @Override
    public String toString() {
        if (value == ANY.value) {
            return "<?>";
        }
        NetId net = net();
        return (isIpAddressed(net) ? ipAddress().getHostAddress() : Integer.toUnsignedString(address())) + "@" + net;
    }
}
