package io.lnet.router.platform;

import io.lnet.api.IpText;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;

/** The addresses that share their first bits with a network's. The rest of that address is cleared. */
record IpPrefix(InetAddress network, int bits) {
    private static final int IPV4_BYTES = 4;

    IpPrefix {
        byte[] bytes = network.getAddress();
        for (int bit = bits; bit < Byte.SIZE * bytes.length; bit++) {
            bytes[bit / Byte.SIZE] &= (byte) ~(0x80 >> (bit % Byte.SIZE));
        }
        network = address(bytes);
    }

    /** Of that address alone. */
    static IpPrefix of(InetAddress address) {
        return new IpPrefix(address, Byte.SIZE * address.getAddress().length);
    }

    /** Unlike the JDK, it leaves an IPv4-mapped address in its family. */
    static InetAddress address(byte[] bytes) {
        try {
            return bytes.length == IPV4_BYTES
                    ? InetAddress.getByAddress(bytes)
                    : Inet6Address.getByAddress(null, bytes, -1);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("an address of " + bytes.length + " bytes", e);
        }
    }

    int family() {
        return network instanceof Inet4Address ? Libc.AF_INET : Libc.AF_INET6;
    }

    boolean contains(IpPrefix other) {
        return family() == other.family() && bits <= other.bits && equals(new IpPrefix(other.network, bits));
    }

    @Override
    public String toString() {
        return IpText.of(network) + "/" + bits;
    }
}
