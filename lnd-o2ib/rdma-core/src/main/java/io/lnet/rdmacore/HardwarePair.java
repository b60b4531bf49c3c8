package io.lnet.rdmacore;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import com.ibm.disni.verbs.IbvQPInitAttr;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.memory.Slab;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.QpInitAttr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/**
 * An {@code ibv_qp} and the one work request that all its posts reuse. A worker makes and destroys it, and in between its loop
 * posts. Methods that return a number give 0 or a negated error number, which is EAGAIN if {@link #unregistered} must first
 * be registered.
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

    /** What the user asked for, and how many sends the device takes at a time. */
    record Depths(int sends, int receives, int keys, int deviceSends) {
        /** Draining takes a marker. */
        int sendQueue() {
            return deviceSends + 1;
        }

        int completions() {
            return sendQueue() + receives;
        }
    }

    final Depths depths;
    final HardwareQueue queue;
    Slab unregistered = Slab.EMPTY;

    private final Domain domain;
    private final Adapter adapter;
    private final long id;
    private final MemorySegment request;
    private long pointer;
    private int inlineBytes;
    private int ranges;

    HardwarePair(long id, NativeCompletionQueue completions, IbvQPInitAttr attr) throws ErrnoException {
        this.id = id;
        domain = completions.device.domain;
        adapter = domain.adapter;
        depths = depthsOf(attr, domain);
        queue = completions.reserve(depths.completions());
        inlineBytes = Math.clamp(attr.cap().getMax_inline_data(), USUAL_INLINE_BYTES, MOST_INLINE_BYTES);
        request = Arena.ofAuto().allocate((long) INLINE_AT + inlineBytes, Long.BYTES);
        request.set(JAVA_LONG, Abi.SEND_SG_LIST, request.address() + RANGES_AT);
        request.set(JAVA_LONG, RECV_AT + Abi.RECV_SG_LIST, request.address() + RANGES_AT);
    }

    /** On a worker. Returns its number. */
    int create(Consumer<AsyncEvent> listener) throws ErrnoException {
        long completions = queue.obtain();
        int errno = createNative(completions);
        // No call tells a device's inline limit; it refuses the queue pair.
        while (errno != 0 && inlineBytes > 0) {
            inlineBytes = inlineBytes < 64 ? 0 : inlineBytes / 2;
            errno = createNative(completions);
        }
        if (errno != 0) {
            throw new ErrnoException("create a queue pair", errno);
        }
        pointer = Native.pointerAt(id + Abi.ID_QP);
        adapter.follow(pointer, listener);
        return Native.intAt(pointer + Abi.QP_NUMBER);
    }

    /** On a worker. */
    boolean enterErrorState() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attr = arena.allocate(Abi.QP_ATTR_BYTES, Long.BYTES);
            attr.set(JAVA_INT, Abi.QP_ATTR_STATE, Abi.IBV_QPS_ERR);
            return pointer == 0
                    || (int) Native.call(adapter.library.modifyQp, pointer, attr.address(), Abi.IBV_QP_STATE) == 0;
        }
    }

    /** On a worker. */
    void destroy() {
        if (pointer != 0) {
            adapter.forget(pointer);
            Native.call(adapter.library.destroyQp, id);
            pointer = 0;
        }
    }

    int receive(Post post, long workId) {
        ranges = 0;
        int result = addRange(post.head, post.headOffset, post.headLength);
        request.set(JAVA_LONG, RECV_AT + Abi.RECV_ID, workId);
        request.set(JAVA_INT, RECV_AT + Abi.RECV_NUM_SGE, ranges);
        return result != 0 ? result : post(adapter.postRecv, RECV_AT);
    }

    int send(Post post, long workId, boolean signalled) {
        ranges = 0;
        long length = (long) post.headLength + post.bodyLength;
        boolean inline = post.opcode == Abi.IBV_WR_SEND && length > 0 && length <= inlineBytes;
        int result;
        if (post.opcode == Abi.IBV_WR_BIND_MW) {
            result = describeWindow(post);
        } else if (inline) {
            result = addInline(post);
        } else {
            result = addRange(post.head, post.headOffset, post.headLength);
            result = result != 0 ? result : addRange(post.body, post.bodyOffset, post.bodyLength);
        }
        request.set(JAVA_LONG, Abi.SEND_ID, workId);
        request.set(JAVA_INT, Abi.SEND_NUM_SGE, ranges);
        request.set(JAVA_INT, Abi.SEND_OPCODE, post.opcode);
        request.set(
                JAVA_INT, Abi.SEND_FLAGS, (signalled ? Abi.IBV_SEND_SIGNALED : 0) | (inline ? Abi.IBV_SEND_INLINE : 0));
        request.set(JAVA_INT, Abi.SEND_INVALIDATE_RKEY, post.opcode == Abi.IBV_WR_LOCAL_INV ? post.key : 0);
        request.set(JAVA_LONG, Abi.SEND_REMOTE_ADDRESS, post.remoteAddress);
        request.set(JAVA_INT, Abi.SEND_REMOTE_KEY, post.key);
        result = result != 0 ? result : post(adapter.postSend, 0);
        if (result == 0 && post.opcode == Abi.IBV_WR_BIND_MW) {
            // Only now, since the driver reads the window's earlier key during the post.
            Native.setIntAt(post.window + Abi.MW_RKEY, post.key);
        }
        return result;
    }

    private int describeWindow(Post bind) {
        Domain.Region region = regionOf(bind.head);
        request.set(JAVA_LONG, Abi.SEND_BIND_MW, bind.window);
        request.set(JAVA_INT, Abi.SEND_BIND_KEY, bind.key);
        request.set(JAVA_LONG, Abi.SEND_BIND_MR, region.pointer());
        request.set(JAVA_LONG, Abi.SEND_BIND_ADDRESS, bind.head.memory().address() + bind.headOffset);
        request.set(JAVA_LONG, Abi.SEND_BIND_LENGTH, bind.headLength);
        request.set(JAVA_INT, Abi.SEND_BIND_ACCESS, Abi.IBV_ACCESS_REMOTE_WRITE);
        return -region.errno();
    }

    private Domain.Region regionOf(Slab slab) {
        Domain.Region region = domain.regionOf(slab);
        if (region.errno() == Errno.EAGAIN) {
            unregistered = slab;
        }
        return region;
    }

    private int addRange(Slab slab, long offset, int length) {
        if (length == 0) {
            return 0;
        }
        Domain.Region region = regionOf(slab);
        addRange(slab.memory().address() + offset, length, region.localKey());
        return -region.errno();
    }

    /** The library would read the slabs unchecked, and crash on one that was freed. So they are copied here. */
    private int addInline(Post send) {
        try {
            MemorySegment.copy(send.head.memory(), send.headOffset, request, INLINE_AT, send.headLength);
            MemorySegment.copy(
                    send.body.memory(), send.bodyOffset, request, (long) INLINE_AT + send.headLength, send.bodyLength);
        } catch (IllegalStateException freed) {
            return -Errno.EINVAL;
        }
        addRange(request.address() + INLINE_AT, send.headLength + send.bodyLength, 0);
        return 0;
    }

    private void addRange(long address, int length, int localKey) {
        long at = RANGES_AT + (long) ranges++ * Abi.SGE_BYTES;
        request.set(JAVA_LONG, at + Abi.SGE_ADDRESS, address);
        request.set(JAVA_INT, at + Abi.SGE_LENGTH, length);
        request.set(JAVA_INT, at + Abi.SGE_LKEY, localKey);
    }

    private int post(MemorySegment function, int at) {
        // Drivers differ in the sign of their error numbers.
        int errno =
                Math.abs((int) Native.call(function, pointer, request.address() + at, request.address() + REFUSED_AT));
        return errno == Errno.EAGAIN ? -Errno.ENOMEM : -errno;
    }

    private static Depths depthsOf(IbvQPInitAttr attr, Domain domain) throws ErrnoException {
        int sends = attr.cap().getMax_send_wr();
        int receives = attr.cap().getMax_recv_wr();
        int keys = QpInitAttr.maxKeysOf(attr);
        // A window takes a bind and an invalidation.
        long deviceSends = QpInitAttr.usualSendsOf(attr) + (domain.bindable ? 2L * QpInitAttr.usualKeysOf(attr) : 0);
        int most = domain.adapter.attributes.maxQueueDepth();
        if (sends < 0 || receives < 0 || keys < 0 || deviceSends >= most || receives > most || keys > most) {
            throw new ErrnoException(
                    "create a queue pair of " + sends + " sends, " + receives + " receives and " + keys + " keys",
                    Errno.EINVAL);
        }
        return new Depths(sends, receives, keys, (int) deviceSends);
    }

    /** Returns 0 or the error number. */
    private int createNative(long completions) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attr = arena.allocate(Abi.QP_INIT_BYTES, Long.BYTES);
            attr.set(JAVA_LONG, Abi.QP_INIT_SEND_CQ, completions);
            attr.set(JAVA_LONG, Abi.QP_INIT_RECV_CQ, completions);
            attr.set(JAVA_INT, Abi.QP_INIT_MAX_SEND_WR, depths.sendQueue());
            attr.set(JAVA_INT, Abi.QP_INIT_MAX_RECV_WR, Math.max(1, depths.receives()));
            attr.set(JAVA_INT, Abi.QP_INIT_MAX_SEND_SGE, RANGES);
            attr.set(JAVA_INT, Abi.QP_INIT_MAX_RECV_SGE, 1);
            attr.set(JAVA_INT, Abi.QP_INIT_MAX_INLINE, inlineBytes);
            attr.set(JAVA_INT, Abi.QP_INIT_TYPE, Abi.IBV_QPT_RC);
            return Native.errnoOf(adapter.library.createQp, id, domain.pointer, attr.address());
        }
    }
}
