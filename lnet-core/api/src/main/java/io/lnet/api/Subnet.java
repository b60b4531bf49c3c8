package io.lnet.api;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** The addresses that share their first bits with one, as in {@code fd00:1::/64} or {@code 10.0.0.0/24}. */
record Subnet(Nid base, int prefixBits) {
    /** Whether the text before an @ is written this way. An IPv6 address alone is a subnet of one. */
    static boolean isWritten(String address) {
        return address.contains(":") || (address.contains("/") && !address.contains("["));
    }

    /** Throws an {@link IllegalArgumentException} that blames the text. */
    static Subnet parse(String address, NetId net, String text) {
        if (!NidText.isIpAddressed(net)) {
            throw NumberRange.refuse(text, net + " has no IP addresses");
        }
        String[] parts = address.split("/", 2);
        byte[] bytes;
        try {
            bytes = IpText.parse(parts[0]);
        } catch (IllegalArgumentException e) {
            throw NumberRange.refuse(text, String.valueOf(e.getMessage()));
        }
        int bits = Byte.SIZE * bytes.length;
        if (parts.length > 1 && (!parts[1].matches("[0-9]{1,3}") || Integer.parseInt(parts[1]) > bits)) {
            throw NumberRange.refuse(text, "'" + parts[1] + "' is not a prefix length from 0 to " + bits);
        }
        return new Subnet(Nid.of(net, bytes), parts.length > 1 ? Integer.parseInt(parts[1]) : bits);
    }

    /** Looks at the address only, and allocates nothing. */
    boolean contains(NidView nid) {
        long high = nid.addressHigh() ^ base.addressHigh();
        int sharedBits = high != 0
                ? Long.numberOfLeadingZeros(high)
                : Long.SIZE + Long.numberOfLeadingZeros(nid.addressLow() ^ base.addressLow());
        return nid.addressBytes() == base.addressBytes() && sharedBits >= prefixBits;
    }

    /** How many {@link #nids} there are; a huge number is rounded down. */
    long count() {
        return 1L << Math.min(hostBits(), Integer.SIZE);
    }

    List<Nid> nids() {
        byte[] address = base.rawAddress();
        BigInteger first = new BigInteger(1, address).shiftRight(hostBits()).shiftLeft(hostBits());
        List<Nid> nids = new ArrayList<>();
        for (long i = 0; i < count(); i++) {
            BigInteger number = first.add(BigInteger.valueOf(i));
            for (int at = 0; at < address.length; at++) {
                address[at] =
                        number.shiftRight(Byte.SIZE * (address.length - 1 - at)).byteValue();
            }
            nids.add(Nid.of(base.net(), address));
        }
        return nids;
    }

    private int hostBits() {
        return Byte.SIZE * base.addressBytes() - prefixBits;
    }
}
