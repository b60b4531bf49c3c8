package io.lnet.lnd.o2ib.credits;

import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.lnd.o2ib.wire.FrameType;

/** How much of one queue pair's send queue and keys is in use. A SEND takes a slot, and so does each WRITE before it. */
public final class SendRoom implements HandedOver {
    private static final int MAX_NOOPS = 2;

    private int maxSends;
    private int sends;
    private int noops;
    private int maxSlots;
    private int slots;
    private int maxKeys;
    private int keys;

    public void size(int slotCount, int keyCount) {
        maxSlots = slotCount;
        maxKeys = keyCount;
    }

    public void limitSends(int count) {
        maxSends = count;
    }

    public boolean allowsASend() {
        return sends < maxSends;
    }

    public boolean fits(int writes, boolean needsKey) {
        return slots + writes < maxSlots && (!needsKey || keys < maxKeys);
    }

    public boolean fitsANoop() {
        return noops < MAX_NOOPS && slots < maxSlots;
    }

    public boolean couldEverFit(int writes) {
        return writes < maxSlots;
    }

    public void posted(FrameType type, int writes) {
        count(type, writes, 1);
    }

    public void completed(FrameType type, int writes) {
        count(type, writes, -1);
    }

    private void count(FrameType type, int writes, int sign) {
        sends += sign;
        slots += sign * (writes + 1);
        noops += type == FrameType.NOOP ? sign : 0;
    }

    public void keyOpened() {
        keys++;
    }

    public void keyClosed() {
        keys--;
    }

    @Override
    public void declare(HandoverFields fields) {
        maxSends = fields.value("maxSends", maxSends);
        sends = fields.value("sends", sends);
        noops = fields.value("noops", noops);
        maxSlots = fields.value("maxSlots", maxSlots);
        slots = fields.value("slots", slots);
        maxKeys = fields.value("maxKeys", maxKeys);
        keys = fields.value("keys", keys);
    }
}
