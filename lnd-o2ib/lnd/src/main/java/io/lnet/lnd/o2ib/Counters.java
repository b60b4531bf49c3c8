package io.lnet.lnd.o2ib;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.lnd.Handover;
import io.lnet.verbs.AsyncEvent;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;

/** One loop's counters. That loop writes; any loop may read, a little late. */
@SuppressWarnings("EnumOrdinal")
final class Counters {
    private final AtomicLongArray named = new AtomicLongArray(Counter.values().length);
    private final AtomicLongArray ignoredCmEvents = new AtomicLongArray(EventType.values().length);
    private final AtomicLongArray asyncEvents = new AtomicLongArray(AsyncEvent.values().length);

    void add(Counter counter, int amount) {
        add(named, counter.ordinal(), amount);
    }

    long get(Counter counter) {
        return named.getOpaque(counter.ordinal());
    }

    void countIgnored(EventType event) {
        add(ignoredCmEvents, event.ordinal(), 1);
    }

    void count(AsyncEvent event) {
        add(asyncEvents, event.ordinal(), 1);
    }

    private static void add(AtomicLongArray values, int index, int amount) {
        values.setOpaque(index, values.getPlain(index) + amount);
    }

    /** An event's counter appears once the event has come. */
    void addTo(Map<String, Long> sums) {
        for (Counter counter : Counter.values()) {
            sums.merge(lower(counter.name()), named.getOpaque(counter.ordinal()), Long::sum);
        }
        for (EventType event : EventType.values()) {
            String name = event.name().replace("RDMA_CM_EVENT_", "ignored_");
            addSeen(sums, name, ignoredCmEvents.getOpaque(event.ordinal()));
        }
        for (AsyncEvent event : AsyncEvent.values()) {
            addSeen(sums, "async_" + event.name(), asyncEvents.getOpaque(event.ordinal()));
        }
    }

    private static void addSeen(Map<String, Long> sums, String name, long count) {
        if (count != 0) {
            sums.merge(lower(name), count, Long::sum);
        }
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** Those that are not 0, by their constants' names. */
    Handover save() {
        Handover saved = new Handover();
        save(saved, Counter.values(), named);
        save(saved, EventType.values(), ignoredCmEvents);
        save(saved, AsyncEvent.values(), asyncEvents);
        return saved;
    }

    private static void save(Handover saved, Enum<?>[] keys, AtomicLongArray values) {
        for (Enum<?> key : keys) {
            if (values.get(key.ordinal()) != 0) {
                saved.put(key.name(), values.get(key.ordinal()));
            }
        }
    }

    void restore(Handover saved) {
        restore(saved, Counter.values(), named);
        restore(saved, EventType.values(), ignoredCmEvents);
        restore(saved, AsyncEvent.values(), asyncEvents);
    }

    private static void restore(Handover saved, Enum<?>[] keys, AtomicLongArray values) {
        for (Enum<?> key : keys) {
            values.set(key.ordinal(), saved.getLong(key.name(), 0));
        }
    }
}
