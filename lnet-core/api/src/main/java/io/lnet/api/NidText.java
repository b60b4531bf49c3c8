package io.lnet.api;

import java.util.HexFormat;
import java.util.Locale;

/** NIDs as Lustre writes them. */
final class NidText {
    private NidText() {}

    static Nid parse(String text) {
        String stripped = text.strip();
        int at = stripped.indexOf('@');
        NetId net = at < 0 ? NetId.of(NetType.TCP, 0) : NetId.parse(stripped.substring(at + 1));
        String address = at < 0 ? stripped : stripped.substring(0, at);
        try {
            return isIpAddressed(net) ? Nid.of(net, IpText.parse(address)) : Nid.of(net, parseNumeric(address));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("'" + text + "' is not a NID: " + e.getMessage(), e);
        }
    }

    static boolean isIpAddressed(NetId net) {
        NetType type = net.type();
        return type != null && type.isIpAddressed();
    }

    private static int parseNumeric(String address) {
        try {
            return address.toLowerCase(Locale.ROOT).startsWith("0x")
                    ? Integer.parseUnsignedInt(address.substring(2), 16)
                    : Integer.parseUnsignedInt(address);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("expected a number before the @", e);
        }
    }

    static String format(NidView view) {
        return view.head() == NidView.WILDCARD ? "<?>" : addressOf(view.toNid()) + "@" + view.net();
    }

    private static String addressOf(Nid nid) {
        if (isIpAddressed(nid.net()) && nid.hasIpAddress()) {
            return IpText.of(nid.ipAddress());
        }
        return nid.isLarge()
                ? "0x" + HexFormat.of().formatHex(nid.rawAddress())
                : Integer.toUnsignedString(nid.address());
    }
}
