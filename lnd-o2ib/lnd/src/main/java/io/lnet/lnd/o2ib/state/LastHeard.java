package io.lnet.lnd.o2ib.state;

import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import java.util.concurrent.atomic.AtomicLongArray;

/** When a lane last heard from each of its two latest peers. Its loop writes; any loop may read, a little late. */
public final class LastHeard implements HandedOver {
    private static final int LATEST_NID = 0;
    private static final int LATEST_NS = 1;
    private static final int PREVIOUS_NS = 2;

    private final AtomicLongArray values = new AtomicLongArray(new long[] {0, Long.MIN_VALUE, Long.MIN_VALUE});

    public void note(long nid, long nowNs) {
        if (values.getPlain(LATEST_NID) != nid) {
            values.setOpaque(PREVIOUS_NS, values.getPlain(LATEST_NS));
            values.setOpaque(LATEST_NID, nid);
        }
        values.setOpaque(LATEST_NS, nowNs);
    }

    boolean fromOtherThan(long nid, long sinceNs) {
        return values.getOpaque(values.getOpaque(LATEST_NID) == nid ? PREVIOUS_NS : LATEST_NS) >= sinceNs;
    }

    @Override
    public void declare(HandoverFields fields) {
        values.set(LATEST_NID, fields.value("latestNid", values.get(LATEST_NID)));
        values.set(LATEST_NS, fields.value("latestNs", values.get(LATEST_NS)));
        values.set(PREVIOUS_NS, fields.value("previousNs", values.get(PREVIOUS_NS)));
    }
}
