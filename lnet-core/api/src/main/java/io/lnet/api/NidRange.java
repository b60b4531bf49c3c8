package io.lnet.api;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lustre's NID ranges, such as {@code 10.0.[1-3,7].[2-254/2]@o2ib1} and {@code fd00::10/126@tcp}. */
public final class NidRange {

    private static final Pattern ITEM = Pattern.compile("(?:[^\\s,\\[]++|\\[[^\\]]*+]?)++");

    private final String text;
    private final int limit = InputLimit.RANGE_NIDS.value();

    private NidRange(String text) {
        this.text = text;
    }

    /**
     * The distinct NIDs, in order, of NIDs and ranges that are separated by spaces or commas. It throws an
     * {@link IllegalArgumentException} that names the fault.
     */
    public static List<Nid> expand(String text) {
        NidRange range = new NidRange(text);
        Set<Nid> nids = new LinkedHashSet<>();
        Matcher items = ITEM.matcher(text);
        while (items.find()) {
            String item = items.group();
            boolean isRange = item.contains("[") || item.contains("*") || item.contains("/");
            nids.addAll(isRange ? range.nids(item) : List.of(Nid.parse(item)));
            range.requireWithinLimit(nids.size());
        }
        if (nids.isEmpty()) {
            throw NumberRange.refuse(text, "it names no NID");
        }
        return List.copyOf(nids);
    }

    private List<Nid> nids(String item) {
        int at = item.indexOf('@');
        NetId net = NetId.parse(at < 0 ? "tcp" : item.substring(at + 1));
        String address = at < 0 ? item : item.substring(0, at);
        if (Subnet.isWritten(address)) {
            Subnet subnet = Subnet.parse(address, net, text);
            requireWithinLimit(subnet.count());
            return subnet.nids();
        }
        List<Long> addresses = List.of(0L);
        for (NumberRange field : NumberRange.ofAddress(address, net.type(), text)) {
            requireWithinLimit(addresses.size() * field.count());
            List<Long> values = field.values();
            addresses = addresses.stream()
                    .flatMap(prefix -> values.stream().map(value -> prefix << Byte.SIZE | value))
                    .toList();
        }
        return addresses.stream().map(bits -> Nid.of(net, bits.intValue())).toList();
    }

    private void requireWithinLimit(long count) {
        if (count > limit) {
            throw new IllegalArgumentException(
                    "'" + text + "' stands for more than " + limit + " NIDs" + InputLimit.RANGE_NIDS.remedy());
        }
    }
}
