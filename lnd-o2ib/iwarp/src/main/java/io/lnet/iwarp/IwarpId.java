package io.lnet.iwarp;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.IbvQPInitAttr;
import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import com.ibm.disni.verbs.RdmaConnParam;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.io.Timer;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.ConnParam;
import io.lnet.verbs.EventChannel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The connection manager's state of one listener or connection. Its socket passes to the queue pair after MPA. */
final class IwarpId extends CmId {
    private enum State {
        IDLE,
        LISTENING,
        ADDRESS_RESOLVED,
        ROUTE_RESOLVED,
        REQUESTED,
        /** The request waited too long for its answer, and its socket is closed. */
        EXPIRED,
        HANDSHAKING,
        ESTABLISHED,
        ENDED
    }

    private final IwarpDevice device;
    private State state = State.IDLE;
    private InetSocketAddress local;
    private InetSocketAddress remote = new InetSocketAddress(0);
    private @Nullable Acceptor acceptor;
    private @Nullable StreamSocket parked;
    private @Nullable MpaFrame peerRequest;
    private @Nullable Timer answerDeadline;
    private @Nullable MpaExchange exchange;
    private @Nullable IwarpQueuePair queuePair;

    IwarpId(EventChannel channel) throws IOException {
        super(channel);
        device = (IwarpDevice) channel.device();
        local = new InetSocketAddress(device.address(), 0);
        port_num = 1;
    }

    @Override
    public InetSocketAddress getSource() {
        return local;
    }

    @Override
    public InetSocketAddress getDestination() {
        return remote;
    }

    @Override
    public void bindAddr(SocketAddress address) throws ErrnoException {
        InetSocketAddress wanted = ipv4(address);
        require(State.IDLE, "bind");
        local = wanted;
    }

    @Override
    public void listen(int backlog) throws ErrnoException {
        require(State.IDLE, "listen on");
        acceptor = new Acceptor(workspace(), device.platform().sockets(), local, backlog, this::announce);
        local = acceptor.address();
        state = State.LISTENING;
    }

    /** Starts TCP now, since only that shows whether the source port is free. Its outcome waits for the request. */
    @Override
    public void resolveAddr(@Nullable SocketAddress source, SocketAddress target, int timeoutMs) throws ErrnoException {
        InetSocketAddress from = source == null ? local : ipv4(source);
        InetSocketAddress to = ipv4(target);
        require(State.IDLE, "resolve the address of");
        remote = to;
        try {
            parked = device.platform().sockets().connect(from, to);
            local = parked.localAddress();
        } catch (ErrnoException e) {
            if (isUnreachable(e.errno())) {
                post(EventType.RDMA_CM_EVENT_ADDR_ERROR, -e.errno());
                return;
            }
            if (e.errno() != Errno.ECONNREFUSED) {
                throw e;
            }
        }
        state = State.ADDRESS_RESOLVED;
        post(EventType.RDMA_CM_EVENT_ADDR_RESOLVED, 0);
    }

    @Override
    public void typeOfService(int tos) {
        if (parked != null) {
            parked.typeOfService(tos);
        }
    }

    @Override
    public void resolveRoute(int timeoutMs) throws ErrnoException {
        require(State.ADDRESS_RESOLVED, "resolve the route of");
        state = State.ROUTE_RESOLVED;
        post(EventType.RDMA_CM_EVENT_ROUTE_RESOLVED, 0);
    }

    @Override
    public IwarpQueuePair createQP(IbvPd pd, IbvQPInitAttr attr) throws IOException {
        if (queuePair != null || !isOpen()) {
            throw new ErrnoException("create a queue pair on an id that has one or is destroyed", Errno.EINVAL);
        }
        queuePair = IwarpQueuePair.create(this, workspace(), pd, attr);
        setQp(queuePair);
        return queuePair;
    }

    @Override
    public void connect(RdmaConnParam param) throws ErrnoException {
        byte[] privateData = ConnParam.privateDataOf(param);
        require(State.ROUTE_RESOLVED, "connect");
        checkLength(privateData);
        IwarpQueuePair qp = unusedQueuePair();
        if (parked == null) {
            failed(Errno.ECONNREFUSED);
            return;
        }
        MpaExchange started = startExchange(MpaExchange.ANSWER_TIMEOUT_NS);
        MpaFrame request = MpaFrame.request(device.settings(), privateData);
        started.send(request, () -> started.receive(true, reply -> replied(started, qp, request, reply)));
    }

    @Override
    public void accept(RdmaConnParam param) throws ErrnoException {
        byte[] privateData = ConnParam.privateDataOf(param);
        if (state == State.EXPIRED) {
            throw new ErrnoException("accept a connect request that has waited too long", Errno.ETIMEDOUT);
        }
        require(State.REQUESTED, "accept");
        checkLength(privateData);
        IwarpQueuePair qp = unusedQueuePair();
        MpaFrame reply =
                Objects.requireNonNull(peerRequest).acceptance(device.settings().crc(), privateData);
        MpaExchange started = startExchange(MpaExchange.TIMEOUT_NS);
        qp.allowSends();
        started.send(reply, () -> {
            qp.start(
                    started.release(), reply.has(MpaFrame.CRC), false, (reply.ird() & MpaFrame.IRD_READY_BY_SEND) != 0);
            established(new byte[0]);
        });
    }

    @Override
    public void reject(byte[] privateData) throws ErrnoException {
        if (state != State.EXPIRED) {
            require(State.REQUESTED, "reject");
            checkLength(privateData);
            refuse(privateData);
        }
    }

    @Override
    public void limitHandshakes(int limit) {
        if (acceptor != null) {
            acceptor.limit = limit;
        }
    }

    @Override
    public long handshakesOverLimit() {
        return acceptor == null ? 0 : acceptor.overLimit;
    }

    /** TCP cannot lose the handshake's last frame, so there is nothing to make up for. */
    @Override
    public void notifyEstablished() {}

    @Override
    protected void moving(EventChannel target) throws ErrnoException {
        if (state != State.EXPIRED) {
            require(State.REQUESTED, "move");
            cancelAnswerDeadline();
        }
    }

    /** The queue pair has entered the error state, and has closed the socket if it had it. */
    void queuePairEnded() {
        if (state == State.ESTABLISHED) {
            end();
            post(EventType.RDMA_CM_EVENT_DISCONNECTED, 0);
        } else if (state == State.HANDSHAKING) {
            failed(Errno.ECONNABORTED);
        }
    }

    @Override
    public int disconnect() {
        if (queuePair != null) {
            queuePair.toError();
        }
        return 0;
    }

    @Override
    public int destroyQP() {
        if (queuePair != null) {
            queuePair.destroy();
            queuePair = null;
            setQp(null);
        }
        return 0;
    }

    @Override
    public int destroyId() {
        if (state == State.REQUESTED) {
            refuse(new byte[0]);
        }
        end();
        destroyQP();
        close();
        return 0;
    }

    private void announce(StreamSocket socket, MpaFrame request) {
        IwarpId id;
        try {
            id = new IwarpId(getCmChannel());
        } catch (IOException e) {
            socket.close();
            throw new UncheckedIOException(e);
        }
        id.awaitAnswer(socket, request);
        getCmChannel().post(CmEvent.connectRequest(this, id, request.privateData()));
    }

    private void awaitAnswer(StreamSocket socket, MpaFrame request) {
        state = State.REQUESTED;
        parked = socket;
        peerRequest = request;
        local = socket.localAddress();
        remote = socket.remoteAddress();
        EventLoop loop = getCmChannel().loop();
        answerDeadline = loop.newTimer(() -> {
            failed(Errno.ETIMEDOUT);
            state = State.EXPIRED;
        });
        answerDeadline.scheduleAt(loop.nowNs() + MpaExchange.ANSWER_TIMEOUT_NS);
    }

    private void replied(MpaExchange finished, IwarpQueuePair qp, MpaFrame request, MpaFrame reply) {
        String problem = reply.unsupported();
        if (reply.has(MpaFrame.REJECT)) {
            end();
            getCmChannel()
                    .post(CmEvent.of(
                            EventType.RDMA_CM_EVENT_REJECTED,
                            this,
                            CmEvent.REJECT_CONSUMER_DEFINED,
                            reply.privateData()));
        } else if (problem != null) {
            workspace().warnClosing(remote, problem);
            failed(Errno.EPROTO);
        } else {
            qp.start(finished.release(), reply.has(MpaFrame.CRC) || request.has(MpaFrame.CRC), true, false);
            TerminateCode demand = reply.unmetDemand();
            if (demand == null) {
                established(reply.privateData());
            } else {
                exchange = null;
                failed(Errno.EPROTO);
                qp.terminate(demand, new byte[0]);
            }
        }
    }

    private MpaExchange startExchange(long timeoutNs) {
        cancelAnswerDeadline();
        state = State.HANDSHAKING;
        exchange = new MpaExchange(workspace(), unpark(), timeoutNs, this::failed);
        return exchange;
    }

    private void established(byte[] privateData) {
        state = State.ESTABLISHED;
        exchange = null;
        getCmChannel().post(CmEvent.of(EventType.RDMA_CM_EVENT_ESTABLISHED, this, 0, privateData));
    }

    private void refuse(byte[] privateData) {
        MpaExchange.sendAndClose(
                workspace(), unpark(), Objects.requireNonNull(peerRequest).rejection(privateData));
        end();
    }

    private void failed(int errno) {
        end();
        if (errno == Errno.ECONNREFUSED) {
            post(EventType.RDMA_CM_EVENT_REJECTED, CmEvent.REJECT_INVALID_SERVICE_ID);
        } else if (errno == Errno.ETIMEDOUT || isUnreachable(errno)) {
            post(EventType.RDMA_CM_EVENT_UNREACHABLE, -errno);
        } else {
            post(EventType.RDMA_CM_EVENT_CONNECT_ERROR, -errno);
        }
    }

    private void end() {
        state = State.ENDED;
        cancelAnswerDeadline();
        if (acceptor != null) {
            acceptor.close();
            acceptor = null;
        }
        if (exchange != null) {
            exchange.close();
            exchange = null;
        }
        if (parked != null) {
            unpark().close();
        }
    }

    private StreamSocket unpark() {
        StreamSocket socket = Objects.requireNonNull(parked);
        parked = null;
        return socket;
    }

    private void cancelAnswerDeadline() {
        if (answerDeadline != null) {
            answerDeadline.cancel();
            answerDeadline = null;
        }
    }

    private IwarpQueuePair unusedQueuePair() throws ErrnoException {
        if (queuePair == null || queuePair.getState() != IbvQP.IBV_QPS_INIT) {
            throw new ErrnoException("connect or accept without a new queue pair", Errno.EINVAL);
        }
        return queuePair;
    }

    private void require(State expected, String action) throws ErrnoException {
        if (state != expected) {
            throw new ErrnoException(action + " an id in state " + state, Errno.EINVAL);
        }
    }

    private void post(EventType type, int status) {
        getCmChannel().post(CmEvent.of(type, this, status));
    }

    private Workspace workspace() {
        return device.workspace(getCmChannel().loop());
    }

    private static void checkLength(byte[] privateData) throws ErrnoException {
        if (privateData.length > MpaFrame.MAX_PRIVATE_DATA_BYTES) {
            throw new ErrnoException(
                    "send more than " + MpaFrame.MAX_PRIVATE_DATA_BYTES + " bytes of private data", Errno.EINVAL);
        }
    }

    private static boolean isUnreachable(int errno) {
        return errno == Errno.EHOSTUNREACH || errno == Errno.ENETUNREACH || errno == Errno.ENETDOWN;
    }
}
