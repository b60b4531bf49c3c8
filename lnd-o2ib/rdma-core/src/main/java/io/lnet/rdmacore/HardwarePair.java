package io.lnet.rdmacore;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import com.ibm.disni.verbs.IbvQPInitAttr;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.memory.Slab;
import io.lnet.verbs.QpInitAttr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * An {@code ibv_qp} and the one work request that all its posts reuse. A post first {@link #begin}s, then adds its ranges.
 * Methods that return a number give 0 or a negated error number.
 */
final class HardwarePair {
    /** Every control message of o2iblnd fits. */
    private static final int USUAL_INLINE_BYTES = 192;

    private static final int MOST_INLINE_BYTES = 1024;
    private static final int RANGES = 2;
    private static final int RECV_AT = Abi.SEND_BYTES;
    private static final int RANGES_AT = RECV_AT + Abi.RECV_BYTES;
    private static final int REFUSED_AT = RANGES_AT + RANGES * Abi.SGE_BYTES;
    private static final int INLINE_AT = REFUSED_AT + Long.BYTES;

    /** What the user asked for, and what the send queue needs to give it. */
    record Depths(int sends, int receives, int keys, int sendQueue) {
        int completions() {
            return sendQueue + receives;
        }
    }

    final Depths depths;
    final HardwareQueue queue;
    final long pointer;
    final int number;
    final int inlineBytes;

    private final Domain domain;
    private final Adapter adapter;
    private final long id;
    private final MemorySegment request;
    private int ranges;

    private HardwarePair(long id, Domain domain, HardwareQueue queue, Depths depths, int inlineBytes) {
        this.id = id;
        this.domain = domain;
        this.queue = queue;
        this.depths = depths;
        this.inlineBytes = inlineBytes;
        adapter = domain.adapter;
        pointer = Native.pointerAt(id + Abi.ID_QP);
        number = Native.intAt(pointer + Abi.QP_NUMBER);
        request = Arena.ofAuto().allocate((long) INLINE_AT + inlineBytes, Long.BYTES);
        request.set(JAVA_LONG, Abi.SEND_SG_LIST, request.address() + RANGES_AT);
        request.set(JAVA_LONG, RECV_AT + Abi.RECV_SG_LIST, request.address() + RANGES_AT);
    }

    static HardwarePair create(long id, NativeCompletionQueue completions, IbvQPInitAttr attr) throws ErrnoException {
        Domain domain = completions.device.domain;
        Depths depths = depthsOf(attr, domain);
        HardwareQueue queue = completions.reserve(depths.completions());
        int wish = attr.cap().getMax_inline_data();
        // No call tells a device's inline limit; it refuses the queue pair.
        for (int inline = Math.clamp(wish, USUAL_INLINE_BYTES, MOST_INLINE_BYTES);
                ;
                inline = inline < 64 ? 0 : inline / 2) {
            try {
                int granted = createNative(id, domain, queue, depths, inline);
                attr.cap().setMax_inline_data(Math.min(wish, granted));
                return new HardwarePair(id, domain, queue, depths, granted);
            } catch (ErrnoException e) {
                if (inline == 0) {
                    queue.giveBack(depths.completions(), false);
                    throw e;
                }
            }
        }
    }

    void begin() {
        ranges = 0;
    }

    int addRange(Slab slab, long offset, int length) {
        if (length > 0) {
            Domain.Region region = domain.regionOf(slab);
            if (region.errno() != 0) {
                return -region.errno();
            }
            addRange(slab.memory().address() + offset, length, region.localKey());
        }
        return 0;
    }

    /** The library would read the slabs unchecked, and crash on one that was freed. So they are copied here. */
    int addInline(Slab head, long headOffset, int headLength, Slab body, long bodyOffset, int bodyLength) {
        try {
            MemorySegment.copy(head.memory(), headOffset, request, INLINE_AT, headLength);
            MemorySegment.copy(body.memory(), bodyOffset, request, (long) INLINE_AT + headLength, bodyLength);
        } catch (IllegalStateException freed) {
            return -Errno.EINVAL;
        }
        addRange(request.address() + INLINE_AT, headLength + bodyLength, 0);
        return 0;
    }

    int receive(long workId) {
        request.set(JAVA_LONG, RECV_AT + Abi.RECV_ID, workId);
        request.set(JAVA_INT, RECV_AT + Abi.RECV_NUM_SGE, ranges);
        return post(adapter.postRecv, RECV_AT);
    }

    int send(long workId, int flags) {
        return submit(workId, Abi.IBV_WR_SEND, flags, 0);
    }

    int write(long workId, long remoteAddress, int remoteKey, int flags) {
        request.set(JAVA_LONG, Abi.SEND_REMOTE_ADDRESS, remoteAddress);
        request.set(JAVA_INT, Abi.SEND_REMOTE_KEY, remoteKey);
        return submit(workId, Abi.IBV_WR_RDMA_WRITE, flags, 0);
    }

    int bind(long workId, long window, int key, long region, long address, int length) {
        request.set(JAVA_LONG, Abi.SEND_BIND_MW, window);
        request.set(JAVA_INT, Abi.SEND_BIND_KEY, key);
        request.set(JAVA_LONG, Abi.SEND_BIND_MR, region);
        request.set(JAVA_LONG, Abi.SEND_BIND_ADDRESS, address);
        request.set(JAVA_LONG, Abi.SEND_BIND_LENGTH, length);
        request.set(JAVA_INT, Abi.SEND_BIND_ACCESS, Abi.IBV_ACCESS_REMOTE_WRITE);
        return submit(workId, Abi.IBV_WR_BIND_MW, 0, 0);
    }

    int invalidate(long workId, int key) {
        return submit(workId, Abi.IBV_WR_LOCAL_INV, Abi.IBV_SEND_SIGNALED, key);
    }

    boolean enterErrorState() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attr = arena.allocate(Abi.QP_ATTR_BYTES, Long.BYTES);
            attr.set(JAVA_INT, Abi.QP_ATTR_STATE, Abi.IBV_QPS_ERR);
            return (int) Native.call(adapter.library.modifyQp, pointer, attr.address(), Abi.IBV_QP_STATE) == 0;
        }
    }

    void destroy(boolean workRemains) {
        adapter.forget(pointer);
        Native.call(adapter.library.destroyQp, id);
        queue.giveBack(depths.completions(), workRemains);
    }

    private void addRange(long address, int length, int localKey) {
        long at = RANGES_AT + (long) ranges++ * Abi.SGE_BYTES;
        request.set(JAVA_LONG, at + Abi.SGE_ADDRESS, address);
        request.set(JAVA_INT, at + Abi.SGE_LENGTH, length);
        request.set(JAVA_INT, at + Abi.SGE_LKEY, localKey);
    }

    private int submit(long workId, int opcode, int flags, int keyToInvalidate) {
        request.set(JAVA_LONG, Abi.SEND_ID, workId);
        request.set(JAVA_INT, Abi.SEND_NUM_SGE, ranges);
        request.set(JAVA_INT, Abi.SEND_OPCODE, opcode);
        request.set(JAVA_INT, Abi.SEND_FLAGS, flags);
        request.set(JAVA_INT, Abi.SEND_INVALIDATE_RKEY, keyToInvalidate);
        return post(adapter.postSend, 0);
    }

    private int post(MemorySegment function, int at) {
        // Drivers differ in the sign of their error numbers.
        return -Math.abs((int) Native.call(function, pointer, request.address() + at, request.address() + REFUSED_AT));
    }

    private static Depths depthsOf(IbvQPInitAttr attr, Domain domain) throws ErrnoException {
        int sends = attr.cap().getMax_send_wr();
        int receives = attr.cap().getMax_recv_wr();
        int keys = QpInitAttr.maxKeysOf(attr);
        // A window takes a bind and an invalidation, and draining takes a marker.
        long sendQueue = sends + (domain.bindable ? 2L * keys : 0) + 1;
        int most = domain.adapter.attributes.maxQueueDepth();
        if (sends < 0 || receives < 0 || keys < 0 || sendQueue > most || receives > most || keys > most) {
            throw new ErrnoException(
                    "create a queue pair of " + sends + " sends, " + receives + " receives and " + keys + " keys",
                    Errno.EINVAL);
        }
        return new Depths(sends, receives, keys, (int) sendQueue);
    }

    /** Returns how many bytes a send may carry inline. */
    private static int createNative(long id, Domain domain, HardwareQueue queue, Depths depths, int inline)
            throws ErrnoException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attr = arena.allocate(Abi.QP_INIT_BYTES, Long.BYTES);
            attr.set(JAVA_LONG, Abi.QP_INIT_SEND_CQ, queue.pointer);
            attr.set(JAVA_LONG, Abi.QP_INIT_RECV_CQ, queue.pointer);
            attr.set(JAVA_INT, Abi.QP_INIT_MAX_SEND_WR, depths.sendQueue());
            attr.set(JAVA_INT, Abi.QP_INIT_MAX_RECV_WR, Math.max(1, depths.receives()));
            attr.set(JAVA_INT, Abi.QP_INIT_MAX_SEND_SGE, RANGES);
            attr.set(JAVA_INT, Abi.QP_INIT_MAX_RECV_SGE, 1);
            attr.set(JAVA_INT, Abi.QP_INIT_MAX_INLINE, inline);
            attr.set(JAVA_INT, Abi.QP_INIT_TYPE, Abi.IBV_QPT_RC);
            Native.check("create a queue pair", domain.adapter.library.createQp, id, domain.pointer, attr.address());
            return Math.min(attr.get(JAVA_INT, Abi.QP_INIT_MAX_INLINE), MOST_INLINE_BYTES);
        }
    }
}
