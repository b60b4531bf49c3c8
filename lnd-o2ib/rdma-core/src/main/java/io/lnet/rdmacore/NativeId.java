package io.lnet.rdmacore;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQPInitAttr;
import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import com.ibm.disni.verbs.RdmaConnParam;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.ConnParam;
import io.lnet.verbs.EventChannel;
import io.lnet.verbs.ProviderCm;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code rdma_cm_id}. librdmacm follows null pointers when called out of order, so each call checks the state first. */
final class NativeId extends CmId {
    private static final int MAX_PRIVATE_DATA_BYTES = 255;

    enum State {
        IDLE,
        BOUND,
        LISTENING,
        RESOLVING,
        RESOLVED,
        ROUTING,
        ROUTED,
        CONNECTING,
        REQUESTED,
        ACCEPTED,
        ESTABLISHED,
        ENDED,
        DESTROYED
    }

    private final NativeDevice device;
    private final Library library;
    private final long pointer;
    private final List<CmEvent> heldEvents = new ArrayList<>();
    private int unsettledMoves;
    private boolean heardOfRemoval;
    private volatile State state;
    private @Nullable NativeQueuePair queuePair;

    NativeId(NativeChannel channel, NativeDevice device, long pointer, State state) throws IOException {
        super(channel);
        this.device = device;
        this.pointer = pointer;
        this.state = state;
        library = device.adapter.library;
        setPort_num((byte) device.port());
    }

    void bind(SocketAddress address) throws IOException {
        require("bind", State.IDLE);
        InetSocketAddress local = local(address);
        try (Arena arena = Arena.ofConfined()) {
            Native.check("bind to " + local, library.bindAddr, pointer, SocketAddresses.write(arena, local));
        }
        state = State.BOUND;
    }

    void startListening(int backlog) throws IOException {
        require("listen on", State.BOUND);
        Native.check("listen on " + addressAt(Abi.ID_SOURCE), library.listen, pointer, backlog);
        state = State.LISTENING;
    }

    void findAddress(@Nullable SocketAddress source, SocketAddress target, int timeoutMs) throws IOException {
        require("resolve an address for", state == State.BOUND ? State.BOUND : State.IDLE);
        InetSocketAddress remote = ProviderCm.ipv4(target);
        InetSocketAddress local = local(source);
        try (Arena arena = Arena.ofConfined()) {
            // There are fewer privileged ports than peers. Only on iWARP must a connection's ports be unique.
            if (state == State.IDLE && !device.attributes().iwarp()) {
                setOption("share the source port", Abi.RDMA_OPTION_ID_REUSEADDR, arena.allocateFrom(JAVA_INT, 1));
            }
            Native.check(
                    "resolve " + remote + " from " + local,
                    library.resolveAddr,
                    pointer,
                    SocketAddresses.write(arena, local),
                    SocketAddresses.write(arena, remote),
                    timeoutMs);
        }
        state = State.RESOLVING;
    }

    @Override
    public void typeOfService(int tos) throws IOException {
        require("set the type of service of", State.RESOLVED);
        if (tos != (tos & 0xff)) {
            throw new ErrnoException("set the type of service to " + tos, Errno.EINVAL);
        }
        try (Arena arena = Arena.ofConfined()) {
            setOption("set the type of service", Abi.RDMA_OPTION_ID_TOS, arena.allocateFrom(JAVA_BYTE, (byte) tos));
        }
    }

    void findRoute(int timeoutMs) throws IOException {
        require("resolve a route for", State.RESOLVED);
        Native.check("resolve a route", library.resolveRoute, pointer, timeoutMs);
        state = State.ROUTING;
    }

    NativeQueuePair newQueuePair(IbvPd pd, IbvQPInitAttr attr) throws IOException {
        checkLoop();
        if (state == State.DESTROYED || queuePair != null || !isOnDevice()) {
            throw new ErrnoException(
                    "create a queue pair for an id that has one, or is not on the device", Errno.EINVAL);
        }
        if (!(attr.getSend_cq() instanceof NativeCompletionQueue queue)
                || !queue.equals(attr.getRecv_cq())
                || !queue.loop().inLoop()
                || !device.equals(queue.getContext())
                || !device.equals(pd.getContext())) {
            throw new ErrnoException("create a queue pair without one queue of its loop and device", Errno.EINVAL);
        }
        NativeQueuePair created = new NativeQueuePair(this, pd, queue, HardwarePair.create(pointer, queue, attr));
        queuePair = created;
        setQp(created);
        return created;
    }

    void dial(RdmaConnParam param) throws IOException {
        require("connect", State.ROUTED);
        requireQueuePair();
        try {
            handshake("connect", library.connect, param);
            state = State.CONNECTING;
        } catch (ErrnoException e) {
            // Some iWARP drivers report a missing listener at once.
            if (e.errno() != Errno.ECONNREFUSED) {
                throw e;
            }
            heard(EventType.RDMA_CM_EVENT_REJECTED, -e.errno(), new byte[0]);
        }
    }

    void answer(RdmaConnParam param) throws IOException {
        require("accept", State.REQUESTED);
        NativeQueuePair pair = requireQueuePair();
        handshake("accept", library.accept, param);
        state = State.ACCEPTED;
        pair.connected();
    }

    @Override
    public void reject(byte[] privateData) throws IOException {
        require("reject", State.REQUESTED);
        try (Arena arena = Arena.ofConfined()) {
            Native.check("reject", library.reject, pointer, copy(arena, privateData), privateData.length);
        }
        state = State.ENDED;
    }

    @Override
    public void notifyEstablished() throws IOException {
        checkLoop();
        if (state == State.ACCEPTED && !device.attributes().iwarp()) {
            int errno = Native.errnoOf(library.notifyEvent, pointer, Abi.IBV_EVENT_COMM_EST);
            if (errno != 0 && errno != Abi.EISCONN) {
                throw new ErrnoException("report that a connection is established", errno);
            }
        }
    }

    void hangUp() {
        checkLoop();
        if (state == State.ACCEPTED || state == State.ESTABLISHED) {
            state = State.ENDED;
            // It fails only if the connection or the device is already gone.
            Native.call(library.disconnect, pointer);
        }
        if (queuePair != null) {
            queuePair.toError();
        }
    }

    InetSocketAddress addressAt(int offset) throws IOException {
        checkLoop();
        if (state == State.DESTROYED) {
            throw new ErrnoException("ask a destroyed id for its address", Errno.EINVAL);
        }
        return SocketAddresses.read(pointer + offset);
    }

    void destroyQueuePair() {
        checkLoop();
        releaseQueuePair();
    }

    void destroy() {
        if (state != State.DESTROYED) {
            checkLoop();
            release((NativeChannel) getCmChannel());
        }
    }

    /** On the loop of the channel that reads its events, which during a move is already the target. */
    void release(NativeChannel holder) {
        if (state != State.DESTROYED) {
            releaseQueuePair();
            state = State.DESTROYED;
            close();
            holder.forget(pointer);
            Native.call(library.destroyId, pointer);
        }
    }

    void heard(EventType type, int status, byte[] privateData) {
        switch (type) {
            case RDMA_CM_EVENT_ADDR_RESOLVED -> advance(State.RESOLVING, State.RESOLVED);
            case RDMA_CM_EVENT_ROUTE_RESOLVED -> advance(State.ROUTING, State.ROUTED);
            case RDMA_CM_EVENT_ESTABLISHED -> {
                advance(State.CONNECTING, State.ESTABLISHED);
                advance(State.ACCEPTED, State.ESTABLISHED);
                if (queuePair != null) {
                    queuePair.connected();
                }
            }
            case RDMA_CM_EVENT_REJECTED, RDMA_CM_EVENT_DISCONNECTED -> ended(type);
            case RDMA_CM_EVENT_DEVICE_REMOVAL -> {
                // It may come both from the kernel and from the provider's own check.
                if (heardOfRemoval) {
                    return;
                }
                heardOfRemoval = true;
                device.adapter.markRemoved();
            }
            default -> {}
        }
        boolean errnoAsReason = type == EventType.RDMA_CM_EVENT_REJECTED && status < 0;
        pass(CmEvent.of(type, this, errnoAsReason ? reasonOf(status, privateData) : status, privateData));
    }

    /** iWARP reports a reject by an error number. */
    static int reasonOf(int status, byte[] privateData) {
        return status == -Errno.ECONNREFUSED && privateData.length == 0
                ? CmEvent.REJECT_INVALID_SERVICE_ID
                : CmEvent.REJECT_CONSUMER_DEFINED;
    }

    @Override
    protected void moving(EventChannel target) throws IOException {
        checkLoop();
        NativeChannel source = (NativeChannel) getCmChannel();
        if (state == State.ACCEPTED || state == State.ESTABLISHED) {
            throw new ErrnoException("move an id that was accepted", Errno.EINVAL);
        } else if (source.equals(target)) {
            return;
        }
        // The target may read this id's events before the request has been passed to it. They wait until it has.
        synchronized (this) {
            unsettledMoves++;
        }
        source.loop().defer(this::settle);
        if (((NativeChannel) target).adopt(this, pointer)) {
            source.forget(pointer);
        } else {
            release(source);
        }
    }

    private synchronized void settle() {
        if (--unsettledMoves == 0) {
            heldEvents.forEach(getCmChannel()::post);
            heldEvents.clear();
        }
    }

    private synchronized void pass(CmEvent event) {
        if (unsettledMoves > 0) {
            heldEvents.add(event);
        } else {
            getCmChannel().post(event);
        }
    }

    private void ended(EventType type) {
        // The peer hears DISCONNECTED only once this end has answered.
        if (type == EventType.RDMA_CM_EVENT_DISCONNECTED && (state == State.ACCEPTED || state == State.ESTABLISHED)) {
            Native.call(library.disconnect, pointer);
        }
        state = State.ENDED;
        if (queuePair != null) {
            queuePair.toError();
        }
    }

    private void advance(State from, State to) {
        if (state == from) {
            state = to;
        }
    }

    private void releaseQueuePair() {
        if (queuePair != null) {
            queuePair.destroy();
            queuePair = null;
            setQp(null);
        }
    }

    private void handshake(String action, MemorySegment function, RdmaConnParam param) throws ErrnoException {
        byte[] privateData = ConnParam.privateDataOf(param);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment struct = arena.allocate(Abi.PARAM_BYTES, Long.BYTES);
            struct.set(JAVA_LONG, Abi.PARAM_DATA, copy(arena, privateData));
            struct.set(JAVA_BYTE, Abi.PARAM_DATA_LENGTH, (byte) privateData.length);
            struct.set(JAVA_BYTE, Abi.PARAM_FLOW_CONTROL, param.getFlow_control());
            struct.set(JAVA_BYTE, Abi.PARAM_RETRY_COUNT, param.getRetry_count());
            struct.set(JAVA_BYTE, Abi.PARAM_RNR_RETRY_COUNT, param.getRnr_retry_count());
            Native.check(action, function, pointer, struct.address());
        }
    }

    private static long copy(Arena arena, byte[] privateData) throws ErrnoException {
        if (privateData.length > MAX_PRIVATE_DATA_BYTES) {
            throw new ErrnoException("send " + privateData.length + " bytes of private data", Errno.EINVAL);
        }
        return privateData.length == 0
                ? 0
                : arena.allocateFrom(JAVA_BYTE, privateData).address();
    }

    private void setOption(String action, int option, MemorySegment value) throws ErrnoException {
        Native.check(action, library.setOption, pointer, Abi.RDMA_OPTION_ID, option, value.address(), value.byteSize());
    }

    /** The wildcard means the device's address: the id could otherwise end up on another adapter. */
    private InetSocketAddress local(@Nullable SocketAddress address) throws ErrnoException {
        if (address == null || (address instanceof InetSocketAddress inet && isWildcard(inet))) {
            return new InetSocketAddress(
                    device.address(), address instanceof InetSocketAddress any ? any.getPort() : 0);
        }
        return ProviderCm.ipv4(address);
    }

    private static boolean isWildcard(InetSocketAddress address) {
        return !address.isUnresolved() && address.getAddress().isAnyLocalAddress();
    }

    private boolean isOnDevice() {
        return Native.pointerAt(pointer + Abi.ID_VERBS) == device.adapter.context;
    }

    private NativeQueuePair requireQueuePair() throws ErrnoException {
        if (queuePair == null || queuePair.hasFailed()) {
            throw new ErrnoException("connect or accept without a working queue pair", Errno.EINVAL);
        }
        return queuePair;
    }

    private void require(String action, State expected) throws ErrnoException {
        checkLoop();
        if (state != expected) {
            throw new ErrnoException(action + " an id that is " + state, Errno.EINVAL);
        }
    }

    private void checkLoop() {
        Loops.check(getCmChannel().loop());
    }
}
