package io.lnet.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names nets, as {@code o2ib[1-3]} does, or NIDs, as {@code 10.0.*.[2-254/2]@tcp*}, {@code fd00:1::/64@tcp} and {@code
 * *@tcp} do. Unlike a {@link NidRange} it is never expanded, so it may be of any width. Matching allocates nothing.
 */
public final class NidPattern {
    private static final int OCTET = 0xFF;

    private final String text;
    private final int typeCode;
    private final NumberRange netNumbers;

    private final @Nullable Subnet subnet;

    /** Empty if there is a subnet, or if any address will do. */
    private final List<NumberRange> fields;

    private NidPattern(String text) {
        this.text = text;
        int at = text.indexOf('@');
        String net = text.substring(at + 1);
        String name = net.split("[\\[*]", 2)[0];
        NetId named = NetId.parse(name.isEmpty() ? net : name);
        boolean hasRange = !name.equals(net);
        if (hasRange && Character.isDigit(name.charAt(name.length() - 1))) {
            throw new IllegalArgumentException("'" + net + "' has both a net number and a range of them");
        }
        typeCode = named.value() >>> Short.SIZE;
        netNumbers = NumberRange.of(
                hasRange ? net.substring(name.length()) : Integer.toString(named.number()), NetId.MAX_NUMBER, text);
        String address = at < 0 ? "*" : text.substring(0, at);
        subnet = Subnet.isWritten(address) ? Subnet.parse(address, named, text) : null;
        fields = subnet != null || address.equals("*") ? List.of() : NumberRange.ofAddress(address, named.type(), text);
    }

    /** Reads a pattern, or throws an {@link IllegalArgumentException} that names the fault. */
    public static NidPattern parse(String text) {
        return new NidPattern(text.strip());
    }

    /** Whether it has no address part. */
    public boolean namesNets() {
        return text.indexOf('@') < 0;
    }

    /** Whether its net part fits this {@link NetId#value()}. */
    public boolean matchesNet(int net) {
        return net >>> Short.SIZE == typeCode && netNumbers.contains(net & NetId.MAX_NUMBER);
    }

    /** Whether it names this NID, or its net. */
    public boolean matches(NidView nid) {
        if (!matchesNet(nid.netValue())) {
            return false;
        }
        if (subnet != null) {
            return subnet.contains(nid);
        }
        if (nid.isLarge()) {
            return fields.isEmpty();
        }
        long address = Integer.toUnsignedLong((int) nid.value());
        for (int i = 0; i < fields.size(); i++) {
            long field = fields.size() == 1 ? address : (address >>> (Byte.SIZE * (fields.size() - 1 - i))) & OCTET;
            if (!fields.get(i).contains(field)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NidPattern pattern && text.equals(pattern.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
