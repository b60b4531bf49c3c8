package io.lnet.lnd.o2ib.state;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.support.Counters;
import io.lnet.verbs.AsyncEvent;
import java.util.Map;

/** What one loop counts, with the device's events. That loop writes; any loop may read, a little late. */
public final class EventCounters implements HandedOver {
    private final Counters<Counter> named = new Counters<>(Counter.values());
    private final Counters<EventType> ignoredCmEvents = new Counters<>(EventType.values());
    private final Counters<AsyncEvent> asyncEvents = new Counters<>(AsyncEvent.values());

    public void add(Counter counter, int amount) {
        named.add(counter, amount);
    }

    long get(Counter counter) {
        return named.get(counter);
    }

    public void countIgnored(EventType event) {
        ignoredCmEvents.add(event, 1);
    }

    public void count(AsyncEvent event) {
        asyncEvents.add(event, 1);
    }

    /** An event's counter appears once the event has come. */
    public void addTo(Map<String, Long> sums) {
        named.addTo(sums);
        for (EventType event : EventType.values()) {
            addSeen(sums, Counters.key(event).replace("rdma_cm_event_", "ignored_"), ignoredCmEvents.get(event));
        }
        for (AsyncEvent event : AsyncEvent.values()) {
            addSeen(sums, "async_" + Counters.key(event), asyncEvents.get(event));
        }
    }

    private static void addSeen(Map<String, Long> sums, String name, long count) {
        if (count != 0) {
            sums.merge(name, count, Long::sum);
        }
    }

    @Override
    public void declare(HandoverFields fields) {
        named.declare(fields);
        ignoredCmEvents.declare(fields);
        asyncEvents.declare(fields);
    }
}
