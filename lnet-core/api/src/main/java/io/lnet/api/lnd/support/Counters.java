package io.lnet.api.lnd.support;

import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;

/** One loop's counters. That loop writes; any loop may read, a little late. A successor may have others. */
@SuppressWarnings("EnumOrdinal") // An EnumMap would box.
public final class Counters<E extends Enum<E>> implements HandedOver {
    private final E[] counters;
    private final AtomicLongArray counts;

    public Counters(E[] counters) {
        this.counters = counters;
        this.counts = new AtomicLongArray(counters.length);
    }

    /** The name under which a counter is shown. */
    public static String key(Enum<?> counter) {
        return counter.name().toLowerCase(Locale.ROOT);
    }

    public void add(E counter, long amount) {
        counts.setOpaque(counter.ordinal(), counts.getPlain(counter.ordinal()) + amount);
    }

    public long get(E counter) {
        return counts.getOpaque(counter.ordinal());
    }

    public void addTo(Map<String, Long> sums) {
        for (E counter : counters) {
            sums.merge(key(counter), get(counter), Long::sum);
        }
    }

    @Override
    public void declare(HandoverFields fields) {
        for (E counter : counters) {
            Long count = fields.optional(counter.name(), Long.class, get(counter) == 0 ? null : get(counter));
            counts.set(counter.ordinal(), count == null ? 0 : count);
        }
    }
}
