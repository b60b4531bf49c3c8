package io.lnet.rdmacore;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQPInitAttr;
import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import com.ibm.disni.verbs.RdmaConnParam;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.EventLoop;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.ConnParam;
import io.lnet.verbs.EventChannel;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A {@code rdma_cm_id}. librdmacm follows null pointers when called out of order, so each call checks the state first. Those that
 * can wait are made by workers, in the order in which they were asked for. */
final class NativeId extends CmId {

    private static final byte[] NO_DATA = {};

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
    private final EventLoop firstLoop;
    private CompletableFuture<Void> calls = CompletableFuture.allOf();

    /** Completes once the device is done with the memory of the queue pairs that were destroyed. */
    private CompletableFuture<Void> quiet = CompletableFuture.allOf();

    private boolean heardOfRemoval;
    private volatile State state;
    private @Nullable NativeQueuePair queuePair;

    NativeId(NativeChannel channel, NativeDevice device, long pointer, State state) throws IOException {
        super(channel);
        this.device = device;
        this.pointer = pointer;
        this.state = state;
        library = device.adapter.library;
        firstLoop = channel.loop();
        setPort_num((byte) device.port());
        device.users.join();
        device.events.follow(pointer, this);
    }

    @Override
    public void bindAddr(SocketAddress address) throws IOException {
        require("bind", State.IDLE);
        InetSocketAddress local = local(address);
        try (Arena arena = Arena.ofConfined()) {
            Native.check("bind to " + local, library.bindAddr, pointer, SocketAddresses.write(arena, local));
        }
        state = State.BOUND;
    }

    @Override
    public void listen(int backlog) throws IOException {
        require("listen on", State.BOUND);
        Native.check("listen on " + addressAt(Abi.ID_SOURCE), library.listen, pointer, backlog);
        state = State.LISTENING;
    }

    @Override
    public void resolveAddr(@Nullable SocketAddress source, SocketAddress target, int timeoutMs) throws IOException {
        require("resolve an address for", state == State.BOUND ? State.BOUND : State.IDLE);
        InetSocketAddress remote = ipv4(target);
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

    @Override
    public void resolveRoute(int timeoutMs) throws IOException {
        require("resolve a route for", State.RESOLVED);
        state = State.ROUTING;
        // It asks ibacm, where that runs, and waits for the answer.
        inTurn(device.workers.dials, () -> {
            int errno = Native.errnoOf(library.resolveRoute, pointer, timeoutMs);
            if (errno != 0) {
                deliver(EventType.RDMA_CM_EVENT_ROUTE_ERROR, -errno, NO_DATA);
            }
        });
    }

    @Override
    public NativeQueuePair createQP(IbvPd pd, IbvQPInitAttr attr) throws IOException {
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
        NativeQueuePair created = new NativeQueuePair(this, pd, queue, new HardwarePair(pointer, queue, attr));
        queuePair = created;
        setQp(created);
        created.create();
        return created;
    }

    @Override
    public void connect(RdmaConnParam param) throws IOException {
        require("connect", State.ROUTED);
        NativeQueuePair pair = requireQueuePair();
        Handshake handshake = new Handshake(param);
        state = State.CONNECTING;
        // Linux's siw waits in this call for TCP to connect, so it must not keep other ids' events waiting.
        pair.afterItsReceives(
                () -> inTurn(device.workers.dials, () -> handshakeEnded(handshake.call(library.connect, pointer))));
    }

    @Override
    public void accept(RdmaConnParam param) throws IOException {
        require("accept", State.REQUESTED);
        NativeQueuePair pair = requireQueuePair();
        Handshake handshake = new Handshake(param);
        state = State.ACCEPTED;
        pair.accepting();
        pair.afterItsReceives(() -> betweenEvents(() -> {
            int errno = handshake.call(library.accept, pointer);
            handshakeEnded(errno);
            if (errno == 0) {
                Loops.tell(getCmChannel().loop(), pair::connected);
            }
        }));
    }

    /** The device has refused the queue pair, so no handshake has begun. */
    void refused(int errno) {
        advance(State.CONNECTING, State.ROUTED);
        advance(State.ACCEPTED, State.REQUESTED);
        getCmChannel().postRefusal(this, errno);
    }

    @Override
    public void reject(byte[] privateData) throws IOException {
        require("reject", State.REQUESTED);
        Handshake answer = new Handshake(new ConnParam(privateData));
        state = State.ENDED;
        betweenEvents(() -> answer.reject(library.reject, pointer));
    }

    @Override
    public void notifyEstablished() {
        checkLoop();
        if (state == State.ACCEPTED && !device.attributes().iwarp()) {
            // It fails if the connection has been established or lost meanwhile, of which an event tells.
            betweenEvents(() -> Native.call(library.notifyEvent, pointer, Abi.IBV_EVENT_COMM_EST));
        }
    }

    @Override
    public int disconnect() {
        checkLoop();
        if (disconnectIfConnected()) {
            state = State.ENDED;
        }
        if (queuePair != null) {
            queuePair.toError();
        }
        return 0;
    }

    @Override
    public boolean isQuiet() {
        return quiet.isDone();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It never fails.
    public void whenQuiet(Runnable task) {
        if (isQuiet()) {
            task.run();
        } else {
            quiet.thenRun(() -> Loops.tell(getCmChannel().loop(), task));
        }
    }

    /** Has a worker make the call, after those that were asked for before. */
    void inTurn(Runnable call) {
        inTurn(device.workers.connections, call);
    }

    private void inTurn(Executor workers, Runnable call) {
        calls = calls.thenRunAsync(() -> Workers.runGuarded(call), workers);
    }

    /** The same, while no event is being read. */
    void betweenEvents(Runnable call) {
        inTurn(() -> device.events.betweenEvents(call));
    }

    @Override
    public SocketAddress getSource() throws IOException {
        return addressAt(Abi.ID_SOURCE);
    }

    @Override
    public SocketAddress getDestination() throws IOException {
        return addressAt(Abi.ID_TARGET);
    }

    private InetSocketAddress addressAt(int offset) throws IOException {
        checkLoop();
        if (state == State.DESTROYED) {
            throw new ErrnoException("ask a destroyed id for its address", Errno.EINVAL);
        }
        return SocketAddresses.read(pointer + offset);
    }

    @Override
    public int destroyQP() {
        checkLoop();
        releaseQueuePair();
        return 0;
    }

    @Override
    public int destroyId() {
        if (state != State.DESTROYED) {
            checkLoop();
            release();
        }
        return 0;
    }

    /** On the loop of the channel that holds it, which during a move is already the target. */
    void release() {
        if (state == State.DESTROYED) {
            return;
        }
        boolean holdsAPort = state == State.BOUND || state == State.LISTENING;
        releaseQueuePair();
        state = State.DESTROYED;
        close();
        ((NativeChannel) getCmChannel()).forget(this);
        Runnable destruction = () -> {
            device.events.destroyId(pointer);
            device.users.leave();
        };
        // An NI that starts again needs its listener's port at once.
        if (holdsAPort && calls.isDone() && device.platform().control().inLoop()) {
            destruction.run();
        } else {
            inTurn(destruction);
        }
    }

    /** Any thread may call. Every event goes by way of the first loop, so that none overtakes a request that is moved. */
    void deliver(EventType type, int status, byte[] privateData) {
        Loops.tell(
                firstLoop,
                () -> Loops.runOn(getCmChannel().loop(), () -> {
                    if (state != State.DESTROYED) {
                        heard(type, status, privateData);
                    }
                }));
    }

    private void heard(EventType type, int status, byte[] privateData) {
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
        getCmChannel()
                .post(CmEvent.of(type, this, errnoAsReason ? reasonOf(status, privateData) : status, privateData));
    }

    /** iWARP reports a reject by an error number. For a port where nothing listens, cxgb4's is ECONNRESET. */
    static int reasonOf(int status, byte[] privateData) {
        return (status == -Errno.ECONNREFUSED || status == -Errno.ECONNRESET) && privateData.length == 0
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
        source.forget(this);
        if (!((NativeChannel) target).adopt(this)) {
            release();
        }
    }

    /** On a worker. Some iWARP drivers report a missing listener at once. */
    private void handshakeEnded(int errno) {
        if (errno != 0) {
            boolean refused = errno == Errno.ECONNREFUSED;
            deliver(
                    refused ? EventType.RDMA_CM_EVENT_REJECTED : EventType.RDMA_CM_EVENT_CONNECT_ERROR,
                    -errno,
                    NO_DATA);
        }
    }

    private boolean disconnectIfConnected() {
        boolean connected = state == State.ACCEPTED || state == State.ESTABLISHED;
        if (connected) {
            // It fails only if the connection or the device is already gone.
            betweenEvents(() -> Native.call(library.disconnect, pointer));
        }
        return connected;
    }

    private void ended(EventType type) {
        // The peer hears DISCONNECTED only once this end has answered.
        if (type == EventType.RDMA_CM_EVENT_DISCONNECTED) {
            disconnectIfConnected();
        } else if (state == State.CONNECTING && queuePair != null) {
            queuePair.neverConnected();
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
            boolean isHarmless = queuePair.isHarmless();
            queuePair.destroy();
            quiet = isHarmless ? quiet : calls;
            queuePair = null;
            setQp(null);
        }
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
        return ipv4(address);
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
