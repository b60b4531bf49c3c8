package io.lnet.api;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lustre's NID ranges, such as {@code 10.0.[1-3,7].[2-254/2]@o2ib1}. */
public final class NidRange {
    /** The most NIDs that one text may stand for. */
    public static final int MAX_NIDS = 1024;

    private static final long MAX_OCTET = 255;
    private static final long MAX_ADDRESS = 0xFFFF_FFFFL;
    private static final Pattern ITEM = Pattern.compile("(?:[^\\s,\\[]++|\\[[^\\]]*+]?)++");
    private static final Pattern SPAN = Pattern.compile("([0-9]{1,10})(?:-([0-9]{1,10})(?:/([0-9]{1,10}))?)?");

    private final String text;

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
            nids.addAll(item.contains("[") || item.contains("*") ? range.nids(item) : List.of(Nid.parse(item)));
            range.requireWithinLimit(nids.size());
        }
        if (nids.isEmpty()) {
            throw range.refuse("it names no NID");
        }
        return List.copyOf(nids);
    }

    private List<Nid> nids(String item) {
        int at = item.indexOf('@');
        NetId net = NetId.parse(at < 0 ? "tcp" : item.substring(at + 1));
        NetType type = net.type();
        boolean dotted = type != null && type.isIpAddressed();
        String[] fields = (at < 0 ? item : item.substring(0, at)).split("\\.", -1);
        if (fields.length != (dotted ? 4 : 1)) {
            throw refuse("expected " + (dotted ? "four fields" : "one field") + " before the @");
        }
        List<Long> addresses = List.of(0L);
        for (String field : fields) {
            List<Long> values = values(field, dotted ? MAX_OCTET : MAX_ADDRESS);
            requireWithinLimit((long) addresses.size() * values.size());
            addresses = addresses.stream()
                    .flatMap(prefix -> values.stream().map(value -> prefix << 8 | value))
                    .toList();
        }
        return addresses.stream().map(bits -> Nid.of(net, bits.intValue())).toList();
    }

    private List<Long> values(String field, long max) {
        String spans;
        if (field.equals("*")) {
            spans = "0-" + max;
        } else if (field.startsWith("[") && field.endsWith("]")) {
            spans = field.substring(1, field.length() - 1).replace(" ", "");
        } else if (field.matches("[0-9]+")) {
            spans = field;
        } else {
            throw refuse("'" + field + "' is not a number, * or a list in brackets");
        }
        List<Long> values = new ArrayList<>();
        for (String span : spans.split(",", -1)) {
            Matcher parts = SPAN.matcher(span);
            if (!parts.matches()) {
                throw refuse("'" + span + "' is not N, LOW-HIGH or LOW-HIGH/STEP");
            }
            long low = Long.parseLong(parts.group(1));
            long high = parts.group(2) == null ? low : Long.parseLong(parts.group(2));
            long step = parts.group(3) == null ? 1 : Long.parseLong(parts.group(3));
            if (low > high || high > max || step == 0) {
                throw refuse("'" + span + "' must count upwards within 0-" + max);
            }
            requireWithinLimit(values.size() + (high - low) / step + 1);
            for (long value = low; value <= high; value += step) {
                values.add(value);
            }
        }
        return values;
    }

    private void requireWithinLimit(long count) {
        if (count > MAX_NIDS) {
            throw new IllegalArgumentException("'" + text + "' stands for more than " + MAX_NIDS + " NIDs");
        }
    }

    private IllegalArgumentException refuse(String cause) {
        return new IllegalArgumentException("'" + text + "' is not a NID range: " + cause);
    }
}
