package io.lnet.rdmacore;

import io.lnet.api.Errno;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The registrations, windows and send queues of a {@link StandIn}, and its checks of each post. Any thread may call. */
final class StandInKeys {
    private static final int WC_QP_NUM = 28;

    private record Registration(long address, long bytes, int access, int key) {}

    private record Window(int key, long address, long bytes) {}

    private record SendQueue(int slots, int inlineBytes, Deque<Long> outstanding) {}

    private final Profile profile;
    private final List<String> violations;
    private final Map<Long, Registration> registrations = new HashMap<>();
    private final Map<Integer, Integer> realKeys = new HashMap<>();
    private final Map<Integer, Window> boundByIndex = new HashMap<>();
    private final Map<Integer, SendQueue> queuesByNumber = new HashMap<>();
    private int lastKey;

    StandInKeys(Profile profile, List<String> violations) {
        this.profile = profile;
        this.violations = violations;
    }

    synchronized void registered(long mr, long address, long bytes, int access) {
        int key = Native.intAt(mr + Abi.MR_RKEY);
        if (profile == Profile.HFI1) {
            realKeys.put(++lastKey, key);
            key = lastKey;
            Native.setIntAt(mr + Abi.MR_RKEY, key);
        }
        registrations.put(mr, new Registration(address, bytes, access, key));
    }

    synchronized int registrations() {
        return registrations.size();
    }

    synchronized int queuePairs() {
        return queuesByNumber.size();
    }

    synchronized boolean isKey(long mr) {
        return (registrations.get(mr).access() & Abi.IBV_ACCESS_REMOTE_WRITE) != 0;
    }

    synchronized void deregistering(long mr) {
        realKeys.remove(registrations.remove(mr).key());
    }

    synchronized void releasing(long window) {
        boundByIndex.remove(Native.intAt(window + Abi.MW_RKEY) >>> 8);
    }

    synchronized void created(long qp, int slots, int inlineBytes) {
        queuesByNumber.put(Native.intAt(qp + Abi.QP_NUMBER), new SendQueue(slots, inlineBytes, new ArrayDeque<>()));
    }

    synchronized void destroying(long qp) {
        queuesByNumber.remove(Native.intAt(qp + Abi.QP_NUMBER));
    }

    /** A completion frees its slot and those before it. */
    synchronized void polled(long completion) {
        SendQueue queue = queuesByNumber.get(Native.intAt(completion + WC_QP_NUM));
        long id = Native.pointerAt(completion + Abi.WC_ID);
        while (queue != null && queue.outstanding().contains(id)) {
            queue.outstanding().removeFirst();
        }
    }

    /** Returns 0 or the error number. A write that the adapter at the other end would refuse gets a key that none has. */
    synchronized int posting(long qp, long request) {
        SendQueue queue = queuesByNumber.get(Native.intAt(qp + Abi.QP_NUMBER));
        long bytes = Native.intAt(request + Abi.SEND_NUM_SGE) == 0
                ? 0
                : Native.intAt(Native.pointerAt(request + Abi.SEND_SG_LIST) + Abi.SGE_LENGTH);
        boolean inline = (Native.intAt(request + Abi.SEND_FLAGS) & Abi.IBV_SEND_INLINE) != 0;
        if (queue.outstanding().size() == queue.slots() || (inline && bytes > queue.inlineBytes())) {
            violations.add("a post beyond the send queue's slots, or its inline limit");
            return Errno.ENOMEM;
        }
        queue.outstanding().add(Native.pointerAt(request + Abi.SEND_ID));
        switch (Native.intAt(request + Abi.SEND_OPCODE)) {
            case Abi.IBV_WR_BIND_MW -> bind(request);
            case Abi.IBV_WR_LOCAL_INV -> invalidate(Native.intAt(request + Abi.SEND_INVALIDATE_RKEY));
            case Abi.IBV_WR_RDMA_WRITE -> checkWrite(request, bytes);
            default -> {}
        }
        return 0;
    }

    private void bind(long request) {
        Window window = new Window(
                Native.intAt(request + Abi.SEND_BIND_KEY),
                Native.pointerAt(request + Abi.SEND_BIND_ADDRESS),
                Native.pointerAt(request + Abi.SEND_BIND_LENGTH));
        Registration region = registrations.get(Native.pointerAt(request + Abi.SEND_BIND_MR));
        int before = Native.intAt(Native.pointerAt(request + Abi.SEND_BIND_MW) + Abi.MW_RKEY);
        if (region == null
                || (region.access() & Abi.IBV_ACCESS_MW_BIND) == 0
                || !isWithin(window.address(), window.bytes(), region.address(), region.bytes())) {
            violations.add("a window was bound outside a region that allows it");
        } else if (before >>> 8 != window.key() >>> 8 || before == window.key()) {
            violations.add("a window's key did not change in its low byte alone");
        } else if (boundByIndex.put(window.key() >>> 8, window) != null) {
            violations.add("a window was bound twice");
        }
    }

    private void invalidate(int key) {
        Window window = boundByIndex.remove(key >>> 8);
        if (window == null || window.key() != key) {
            violations.add("a key was invalidated that is no bound window's");
        }
    }

    /** Soft-RoCE checks a window's key and its queue pair, but not its bounds. */
    private void checkWrite(long request, long bytes) {
        int key = Native.intAt(request + Abi.SEND_REMOTE_KEY);
        Window window = boundByIndex.get(key >>> 8);
        long address = Native.pointerAt(request + Abi.SEND_REMOTE_ADDRESS);
        if (profile == Profile.HFI1) {
            Native.setIntAt(request + Abi.SEND_REMOTE_KEY, realKeys.getOrDefault(key, 0));
        } else if (window != null && !isWithin(address, bytes, window.address(), window.bytes())) {
            Native.setIntAt(request + Abi.SEND_REMOTE_KEY, 0);
        }
    }

    private static boolean isWithin(long address, long bytes, long start, long length) {
        return address >= start && address + bytes <= start + length;
    }
}
