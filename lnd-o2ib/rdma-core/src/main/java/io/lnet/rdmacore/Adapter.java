package io.lnet.rdmacore;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.DeviceAttributes;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A device's {@code ibv_context}. librdmacm opens one for the whole process, with one stream of asynchronous events, so
 * everything on that device shares this object. Any thread may call.
 */
final class Adapter {
    private static final Logger LOG = LoggerFactory.getLogger(Adapter.class);
    private static final AsyncEvent[] EVENTS = AsyncEvent.values();
    private static final int EVENT_BATCH = 64;
    private static final Map<Long, Adapter> BY_CONTEXT = new HashMap<>();

    final Library library;
    final long context;
    final DeviceAttributes attributes;
    final int maxCompletions;
    final boolean listsWindows;

    final MemorySegment postSend;
    final MemorySegment postRecv;
    final MemorySegment pollCq;
    final MemorySegment reqNotifyCq;
    final MemorySegment allocMw;
    final MemorySegment deallocMw;

    private final AddressBinding anchor;
    private final @Nullable Path verbsEntry;
    private final List<NativeDevice> devices = new CopyOnWriteArrayList<>();
    private final Map<Long, Consumer<AsyncEvent>> subjects = new ConcurrentHashMap<>();
    private int users;
    private volatile boolean removed;
    private volatile String whyWindows = "the probe has not ended";
    private volatile WindowProbe.Verdict windows = WindowProbe.Verdict.UNKNOWN;

    private Adapter(AddressBinding anchor) throws ErrnoException {
        this.anchor = anchor;
        library = anchor.library();
        context = anchor.context();
        postSend = library.operation("ibv_post_send", context + Abi.CONTEXT_POST_SEND);
        postRecv = library.operation("ibv_post_recv", context + Abi.CONTEXT_POST_RECV);
        pollCq = library.operation("ibv_poll_cq", context + Abi.CONTEXT_POLL_CQ);
        reqNotifyCq = library.operation("ibv_req_notify_cq", context + Abi.CONTEXT_REQ_NOTIFY_CQ);
        allocMw = library.operation("ibv_alloc_mw", context + Abi.CONTEXT_ALLOC_MW);
        deallocMw = library.operation("ibv_dealloc_mw", context + Abi.CONTEXT_DEALLOC_MW);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment limits = arena.allocate(Abi.DEVICE_ATTR_BYTES, Long.BYTES);
            int errno = (int) Native.call(library.queryDevice, context, limits.address());
            if (errno != 0) {
                throw new ErrnoException("query the device", Math.abs(errno));
            }
            long device = Native.pointerAt(context + Abi.CONTEXT_DEVICE);
            attributes = new DeviceAttributes(
                    Native.stringAt(device + Abi.DEVICE_NAME),
                    Native.intAt(device + Abi.DEVICE_TRANSPORT) == Abi.IBV_TRANSPORT_IWARP,
                    limits.get(JAVA_INT, Abi.DEVICE_ATTR_MAX_QP_WR));
            Path entry = Path.of(Native.stringAt(device + Abi.DEVICE_VERBS_PATH));
            verbsEntry = Files.exists(entry) ? entry : null;
            maxCompletions = limits.get(JAVA_INT, Abi.DEVICE_ATTR_MAX_CQE);
            int type2 = Abi.IBV_DEVICE_MEM_WINDOW_TYPE_2A | Abi.IBV_DEVICE_MEM_WINDOW_TYPE_2B;
            listsWindows = (limits.get(JAVA_INT, Abi.DEVICE_ATTR_FLAGS) & type2) != 0
                    && allocMw.address() != 0
                    && deallocMw.address() != 0;
        }
        Descriptors.makeNonBlocking(eventDescriptor());
    }

    /** The adapter of a bound anchor, which passes to this class. The caller releases the result. */
    static Adapter acquire(AddressBinding anchor) throws ErrnoException {
        synchronized (BY_CONTEXT) {
            Adapter adapter = BY_CONTEXT.get(anchor.context());
            if (adapter != null) {
                anchor.destroy();
                if (adapter.removed) {
                    throw new ErrnoException(adapter.attributes.name() + " is being removed", Errno.ENODEV);
                }
            } else {
                try {
                    adapter = new Adapter(anchor);
                } catch (ErrnoException e) {
                    anchor.destroy();
                    throw e;
                }
                BY_CONTEXT.put(adapter.context, adapter);
                // Events from a time when nobody listened would give a false picture of the port.
                adapter.readEvents(Integer.MAX_VALUE);
            }
            adapter.users++;
            return adapter;
        }
    }

    void release() {
        synchronized (BY_CONTEXT) {
            if (--users == 0) {
                BY_CONTEXT.remove(context);
                if (isRemoved()) {
                    letGo();
                }
                anchor.destroy();
            }
        }
    }

    void markRemoved() {
        removed = true;
    }

    /**
     * The kernel takes a device from its modules in the reverse order of their loading. If ib_uverbs comes first, it waits
     * for our context to close before rdma_cm can send DEVICE_REMOVAL, and the only sign is that its entry in sysfs goes.
     */
    boolean checkRemoved() {
        if (verbsEntry != null && Files.notExists(verbsEntry)) {
            removed = true;
        }
        return removed;
    }

    WindowProbe.Verdict windows() {
        return windows;
    }

    String whyWindows() {
        return whyWindows;
    }

    void windows(WindowProbe.Verdict verdict, String why) {
        whyWindows = why;
        windows = verdict;
    }

    int completionVectors() {
        return Math.max(1, Native.intAt(context + Abi.CONTEXT_VECTORS));
    }

    boolean isPortActive(int port) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(Abi.PORT_ATTR_BYTES, Long.BYTES);
            return !removed
                    && (int) Native.call(library.queryPort, context, port, state.address()) == 0
                    && state.get(JAVA_INT, Abi.PORT_ATTR_STATE) == Abi.IBV_PORT_ACTIVE;
        }
    }

    int eventDescriptor() {
        return Native.intAt(context + Abi.CONTEXT_ASYNC_FD);
    }

    void add(NativeDevice device) {
        devices.add(device);
    }

    void remove(NativeDevice device) {
        devices.remove(device);
    }

    /** Sends the events of a queue pair or completion queue to a listener, until {@link #forget} before it is destroyed. */
    void follow(long subject, Consumer<AsyncEvent> listener) {
        subjects.put(subject, listener);
    }

    void forget(long subject) {
        subjects.remove(subject);
    }

    /** Passes on the events that wait. Returns false if no more can come. */
    boolean readEvents() {
        return readEvents(EVENT_BATCH);
    }

    // One reader at a time keeps PORT_ERR and PORT_ACTIVE in order.
    private synchronized boolean readEvents(int limit) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment event = arena.allocate(Abi.ASYNC_BYTES, Long.BYTES);
            for (int i = 0; i < limit; i++) {
                int errno = Native.errnoOf(library.getAsyncEvent, context, event.address());
                if (errno != 0) {
                    return errno == Errno.EAGAIN || errno == Errno.EINTR;
                }
                try {
                    dispatch(event);
                } finally {
                    // Only now, because until then the subject cannot be destroyed and its address used again.
                    Native.call(library.ackAsyncEvent, event.address());
                }
            }
            return true;
        }
    }

    private void dispatch(MemorySegment struct) {
        int type = struct.get(JAVA_INT, Abi.ASYNC_TYPE);
        AsyncEvent event = type >= 0 && type < EVENTS.length ? EVENTS[type] : AsyncEvent.UNKNOWN;
        switch (event) {
            case CQ_ERR,
                    QP_FATAL,
                    QP_REQ_ERR,
                    QP_ACCESS_ERR,
                    COMM_EST,
                    SQ_DRAINED,
                    PATH_MIG,
                    PATH_MIG_ERR,
                    QP_LAST_WQE_REACHED -> {
                Consumer<AsyncEvent> listener = subjects.get(struct.get(JAVA_LONG, Abi.ASYNC_ELEMENT));
                if (listener != null) {
                    listener.accept(event);
                }
            }
            case PORT_ACTIVE, PORT_ERR, LID_CHANGE, PKEY_CHANGE, SM_CHANGE, CLIENT_REREGISTER, GID_CHANGE -> {
                int port = struct.get(JAVA_INT, Abi.ASYNC_ELEMENT);
                devices.stream().filter(device -> device.port() == port).forEach(device -> device.heard(event));
            }
            case DEVICE_FATAL, SRQ_ERR, SRQ_LIMIT_REACHED, WQ_FATAL, UNKNOWN ->
                devices.forEach(device -> device.heard(event));
        }
    }

    private boolean isRemoved() {
        try {
            return checkRemoved() || anchor.heardOfRemoval();
        } catch (ErrnoException e) {
            LOG.warn("Cannot tell whether {} was removed: {}", attributes.name(), e.getMessage());
            return false;
        }
    }

    /**
     * A driver that cannot detach its users, such as Soft-RoCE, holds up the removal until every context is closed. But
     * librdmacm closes its context only when it meets a new device, and would then close it twice if we had. So the files
     * are closed beneath it.
     */
    private void letGo() {
        boolean events = Descriptors.sever(eventDescriptor());
        if (Descriptors.sever(Native.intAt(context + Abi.CONTEXT_CMD_FD)) && events) {
            LOG.info("Released {}, which is being removed", attributes.name());
        } else {
            LOG.error("Cannot release {}; its removal may wait until the router stops", attributes.name());
        }
    }
}
