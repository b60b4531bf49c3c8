package io.lnet.lnd.o2ib.connect;

import com.ibm.disni.verbs.RdmaCm;
import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.GlobalSettings;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.lnd.o2ib.connection.Closer;
import io.lnet.lnd.o2ib.connection.Connection;
import io.lnet.lnd.o2ib.connection.ConnectionState;
import io.lnet.lnd.o2ib.connection.Connections;
import io.lnet.lnd.o2ib.connection.Peer;
import io.lnet.lnd.o2ib.connection.QueuePairs;
import io.lnet.lnd.o2ib.state.Counter;
import io.lnet.lnd.o2ib.state.LaneContext;
import io.lnet.lnd.o2ib.state.NiState;
import io.lnet.lnd.o2ib.transfer.Receiver;
import io.lnet.lnd.o2ib.transfer.SendQueue;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.lnd.o2ib.wire.Hello;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.lnd.o2ib.wire.Reject;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.ConnParam;
import io.lnet.verbs.EventChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes connections, from either end. */
public final class Handshakes {
    private static final int RESOLVE_TIMEOUT_MS = 5000;
    private static final long RESOLVE_TIMEOUT_NS = TimeUnit.MILLISECONDS.toNanos(RESOLVE_TIMEOUT_MS);
    private static final int MAX_RACES = 20;

    /** Twice the highest conns_per_peer, since both ends may dial. */
    private static final int MAX_CONNECTIONS_PER_PEER = 254;

    private final LaneContext context;
    private final EventChannel channel;
    private final Connections connections;
    private final QueuePairs queuePairs;
    private final Closer closer;
    private final SendQueue sendQueue;
    private final Receiver receiver;
    private final Peers peers;
    private final NiState ni;
    private final SourcePorts sourcePorts;
    private boolean refusesAll;

    public Handshakes(
            LaneContext context,
            EventChannel channel,
            Connections connections,
            QueuePairs queuePairs,
            Closer closer,
            SendQueue sendQueue,
            Receiver receiver,
            Peers peers) {
        this.context = context;
        this.channel = channel;
        this.connections = connections;
        this.queuePairs = queuePairs;
        this.closer = closer;
        this.sendQueue = sendQueue;
        this.receiver = receiver;
        this.peers = peers;
        this.ni = context.ni();
        this.sourcePorts = new SourcePorts(ni.nid().ipAddress(), RESOLVE_TIMEOUT_MS);
    }

    /** The lane is closing. */
    public void refuseAll() {
        refusesAll = true;
    }

    public void dial(Peer peer) {
        for (int i = 0; i < context.tunables().connectionsPerPeer(); i++) {
            context.count(Counter.CONNECT_ATTEMPTS, 1);
            Connection connection = null;
            try {
                connection = connections.add(peer, channel.createId(RdmaCm.RDMA_PS_TCP), true);
                connection.enter(ConnectionState.RESOLVING_ADDRESS, context.nowNs() + RESOLVE_TIMEOUT_NS);
                resolveAddress(connection);
            } catch (IOException e) {
                if (connection != null) {
                    closer.release(connection);
                }
                int errno = Handles.errnoOf(e);
                failed(peer, errno, peers.blameFor(peer, errno, false), e.getMessage());
                return;
            }
        }
    }

    private void resolveAddress(Connection connection) throws IOException {
        InetSocketAddress target = new InetSocketAddress(
                connection.peer.nid.ipAddress(), context.tunables().port());
        sourcePorts.resolve(connection.id, target, context.tunables(), context.nowNs());
    }

    void resolveRoute(Connection connection) {
        connection.enter(ConnectionState.RESOLVING_ROUTE, context.nowNs() + RESOLVE_TIMEOUT_NS);
        try {
            if (context.tunables().tos() >= 0) {
                connection.id.typeOfService(context.tunables().tos());
            }
            connection.id.resolveRoute(RESOLVE_TIMEOUT_MS);
        } catch (IOException e) {
            fail(connection, Handles.errnoOf(e), e.getMessage());
        }
    }

    void connect(Connection connection) {
        Peer peer = connection.peer;
        connection.enter(
                ConnectionState.ACTIVE_CONNECT,
                context.nowNs() + context.tunables().connectTimeoutNs());
        connection.peerStamp = peer.stamp;
        try {
            queuePairs.create(connection, peer.queueDepth, peer.maxFragments);
            connection.id.connect(hello(FrameType.CONNREQ, connection));
        } catch (IOException e) {
            fail(connection, Handles.errnoOf(e), e.getMessage());
        }
    }

    private ConnParam hello(FrameType type, Connection connection) throws IOException {
        Hello hello = new Hello(
                type,
                Frame.VERSION,
                ni.nid().value(),
                ni.stamp(),
                connection.peer.nid.value(),
                connection.peerStamp,
                connection.limits);
        ConnParam param = new ConnParam(
                hello.encode(ByteOrder.nativeOrder(), context.tunables().checksums()));
        param.setRetry_count((byte) context.tunables().retryCount());
        param.setRnr_retry_count((byte) context.tunables().rnrRetryCount());
        return param;
    }

    void checkConnAck(Connection connection, byte[] privateData) {
        try {
            Hello ack = Hello.decode(privateData);
            if (ack.type() != FrameType.CONNACK || ack.version() != Frame.VERSION) {
                throw new ProtocolViolation("it is a " + ack.type() + " of version " + ack.version());
            }
            Limits granted = ack.limits();
            if (granted.exceeds(connection.limits) || granted.queueDepth() < 1 || granted.maxFragments() < 1) {
                throw new ProtocolViolation("it grants " + granted + " for a proposal of " + connection.limits);
            }
            if (ack.sourceNid() != connection.peer.nid.value()
                    || ack.destinationNid() != ni.nid().value()
                    || ack.destinationStamp() != ni.stamp()) {
                throw new ProtocolViolation("its NIDs or stamp are not those of the request");
            }
            connection.limits = granted;
            connection.peerStamp = ack.sourceStamp();
        } catch (ProtocolViolation e) {
            context.count(Counter.PROTOCOL_ERRORS, 1);
            closer.release(connection);
            failed(connection.peer, Errno.ECONNABORTED, HealthStatus.LOCAL_ERROR, "bad CONNACK: " + e.getMessage());
            return;
        }
        establish(connection);
    }

    /** Answers a request that the {@link Acceptor} has screened. */
    void answer(CmEvent event) {
        CmId id = event.id();
        Hello request;
        try {
            request = Hello.decode(event.privateData());
        } catch (ProtocolViolation e) {
            refuse(id, Reject.Reason.FATAL);
            return;
        }
        if (wouldTakeOver(id, peers.find(new Nid(request.sourceNid())))) {
            refuse(id, Reject.Reason.FATAL);
            return;
        }
        if (isOverLimit(request)) {
            refuse(id, Reject.Reason.NO_RESOURCES);
            return;
        }
        Peer peer = refusesAll ? null : peers.findOrCreate(new Nid(request.sourceNid()));
        if (peer == null) {
            refuse(id, Reject.Reason.NO_RESOURCES);
            return;
        }
        // A kernel initiator on iWARP does not try again after a reject.
        boolean mayReject = !context.adapter().isIwarp();
        if (adoptStamp(peer, request.sourceStamp()) && mayReject) {
            refuse(id, Reject.Reason.CONN_STALE);
        } else if (mayReject && peer.isDialling() && outranks(ni.nid(), peer.nid) && peer.racesWon < MAX_RACES) {
            peer.racesWon++;
            refuse(id, Reject.Reason.CONN_RACE);
        } else {
            accept(connections.add(peer, id, false), request);
        }
        peers.review(peer);
    }

    /** A NID that is connected at its own address is not for another address to claim. Behind NAT it never is. */
    private boolean wouldTakeOver(CmId id, @Nullable Peer claimed) {
        if (claimed == null || Handles.isAt(id, claimed.nid.ipAddress())) {
            return false;
        }
        InetAddress own = claimed.nid.ipAddress();
        for (Connection holder : claimed.connections) {
            if (holder.isEstablished() && Handles.isAt(holder.id, own)) {
                context.handshakeLog()
                        .warn(
                                "refused a connection as {}: it comes from {}, and that NID is connected at {}",
                                claimed.nid,
                                Handles.peerOf(id),
                                own.getHostAddress());
                if (holder.canSend()) {
                    // If the node has restarted, this fails, and the next attempt succeeds.
                    holder.noopDue = true;
                    sendQueue.wake(holder);
                }
                return true;
            }
        }
        return false;
    }

    private boolean isOverLimit(Hello request) {
        Nid source = new Nid(request.sourceNid());
        Peer known = peers.find(source);
        List<Connection> open = known == null ? List.of() : known.connections;
        // The connections of its earlier incarnation must not keep a peer out.
        if (open.stream().anyMatch(old -> old.isEstablished() && old.peerStamp != request.sourceStamp())) {
            return false;
        }
        GlobalSettings global = context.global();
        if (ni.hasReached(Counter.HANDSHAKES, global.get(GlobalKey.MAX_HANDSHAKES))) {
            noteRefusal(Counter.HANDSHAKES_OVER_LIMIT, source, "as many handshakes are open as max_handshakes allows");
        } else if (ni.hasReached(Counter.CONNECTIONS, global.get(GlobalKey.MAX_CONNECTIONS))) {
            noteRefusal(Counter.CONNECTIONS_OVER_LIMIT, source, "the NI has as many as max_connections allows");
        } else if (open.size() >= MAX_CONNECTIONS_PER_PEER) {
            noteRefusal(Counter.CONNECTIONS_OVER_LIMIT, source, "that peer has " + open.size() + " already");
        } else {
            return false;
        }
        return true;
    }

    private void noteRefusal(Counter counter, Nid source, String cause) {
        context.count(counter, 1);
        context.handshakeLog().warn("refused a connection from {}: {}", source, cause);
    }

    /**
     * Lustre 2.15 and 2.17 rank NIDs differently. A race is claimed only where both agree, so the peer is sure to give way;
     * otherwise both connections are made, which is legal.
     */
    public static boolean outranks(Nid own, Nid other) {
        return own.compareTo(other) > 0 && Integer.compareUnsigned(hashedRank(own), hashedRank(other)) > 0;
    }

    private static int hashedRank(Nid nid) {
        return Nid.netOf(nid.value()) ^ Integer.reverseBytes(nid.address());
    }

    /** Records the peer's incarnation, and tells whether that closed connections to an earlier one. */
    private boolean adoptStamp(Peer peer, long stamp) {
        peer.stamp = stamp;
        List<Connection> stale = peer.connections.stream()
                .filter(connection -> connection.isEstablished() && connection.peerStamp != stamp)
                .toList();
        if (!stale.isEmpty()) {
            context.handshakeLog().warn("{} has restarted; closing its old connections", peer.nid);
        }
        stale.forEach(connection -> closer.close(connection, 0));
        return !stale.isEmpty();
    }

    private void accept(Connection connection, Hello request) {
        connection.enter(
                ConnectionState.PASSIVE_WAIT,
                context.nowNs() + context.tunables().connectTimeoutNs());
        connection.peerStamp = request.sourceStamp();
        try {
            queuePairs.create(
                    connection,
                    Math.min(request.limits().queueDepth(), context.tunables().peerCredits()),
                    Math.min(request.limits().maxFragments(), Frame.MAX_FRAGMENTS));
            connection.id.accept(hello(FrameType.CONNACK, connection));
        } catch (IOException e) {
            cannotAccept(connection, e);
        }
    }

    /** The device has refused the queue pair, so the request or its answer has not left. */
    void retryWithLowerDepth(Connection connection, int errno) {
        try {
            queuePairs.recreate(connection, errno);
            if (connection.dialled) {
                connection.id.connect(hello(FrameType.CONNREQ, connection));
            } else {
                connection.id.accept(hello(FrameType.CONNACK, connection));
            }
        } catch (IOException e) {
            if (connection.dialled) {
                fail(connection, Handles.errnoOf(e), e.getMessage());
            } else {
                cannotAccept(connection, e);
                peers.review(connection.peer);
            }
        }
    }

    private void cannotAccept(Connection connection, IOException cause) {
        context.handshakeLog().warn("cannot accept a connection from {}: {}", connection.peer.nid, cause.getMessage());
        refuse(connection.id, Reject.Reason.NO_RESOURCES);
        closer.forget(connection);
    }

    private void refuse(CmId id, Reject.Reason reason) {
        context.count(Counter.REJECTS_SENT, 1);
        Handles.reject(id, ni.reject(reason, context.tunables()));
    }

    void notifyEstablished(Connection connection) {
        if (connection.state == ConnectionState.PASSIVE_WAIT || connection.state == ConnectionState.ACTIVE_CONNECT) {
            try {
                connection.id.notifyEstablished();
            } catch (IOException e) {
                context.handshakeLog().warn("COMM_EST for {} had no effect: {}", connection.peer.nid, e.getMessage());
            }
        }
    }

    void establish(Connection connection) {
        // The owner may have connected since this request was answered, and another stamp would close its connections.
        if (!connection.dialled
                && connection.peerStamp != connection.peer.stamp
                && wouldTakeOver(connection.id, connection.peer)) {
            closer.release(connection);
            peers.review(connection.peer);
            return;
        }
        context.count(Counter.HANDSHAKES, connection.dialled ? 0 : -1);
        long nowNs = context.nowNs();
        context.adapter().lowerDepthLimit(connection.suspectedDepthLimit);
        connection.credits.open(connection.limits.queueDepth());
        connection.tune(context.tunables());
        connection.lastSendNs = nowNs;
        connection.awaitsFirstMessage = context.adapter().isIwarp() && !connection.dialled;
        connection.noopDue = context.adapter().isIwarp() && connection.dialled;
        connection.nudges = connection.noopDue ? Connection.NUDGES : 0;
        connection.enter(ConnectionState.ESTABLISHED, nowNs + context.tunables().connectTimeoutNs());
        connection.checkBy(connection.keepaliveAtNs(context.tunables()));
        context.count(Counter.ESTABLISHED, 1);
        context.heard().note(connection.peer.nid.value(), nowNs);
        adoptStamp(connection.peer, connection.peerStamp);
        if (connection.canSend()) {
            peers.connected(connection);
            sendQueue.wake(connection);
        }
        receiver.takeEarly(connection);
    }

    void refused(Connection connection, CmEvent event) {
        Peer peer = connection.peer;
        context.count(Counter.REJECTS_RECEIVED, 1);
        Reject reject = Reject.decode(event.privateData());
        if (event.getStatus() == CmEvent.REJECT_INVALID_SERVICE_ID) {
            context.count(Counter.NO_LISTENER, 1);
            context.handshakeLog()
                    .warn(
                            "{} rejected: no listener at port {} (invalid service id)",
                            peer.nid,
                            context.tunables().port());
            closer.release(connection);
            peers.noListener(peer);
        } else if (event.getStatus() == CmEvent.REJECT_STALE_CONNECTION
                || (reject != null && adaptTo(reject, connection))) {
            closer.release(connection);
            peers.reconnect(peer);
        } else if (reject == null) {
            fail(connection, Errno.ECONNREFUSED, event);
        } else {
            String version = reject.version() == Frame.VERSION ? "" : "; it does not speak version 2 of the protocol";
            fail(
                    connection,
                    Errno.ECONNREFUSED,
                    "rejected as " + reject.reason().label() + version);
        }
    }

    /** Changes the next proposal as the reject asks, and tells whether another attempt could succeed. */
    private static boolean adaptTo(Reject reject, Connection connection) {
        Peer peer = connection.peer;
        int depth = reject.limits().queueDepth();
        int fragments = reject.limits().maxFragments();
        boolean mendable = reject.version() == Frame.VERSION
                && switch (reject.reason()) {
                    case CONN_RACE, CONN_STALE, CONN_UNCOMPAT -> true;
                    case MSG_QUEUE_SIZE -> depth > 0 && depth < connection.limits.queueDepth();
                    case RDMA_FRAGS -> fragments > 0 && fragments < connection.limits.maxFragments();
                    case UNKNOWN, NO_RESOURCES, FATAL, INVALID_SRV_ID, EARLY -> false;
                };
        if (mendable) {
            peer.stamp = reject.stamp() == 0 ? peer.stamp : reject.stamp();
            if (reject.reason() == Reject.Reason.MSG_QUEUE_SIZE) {
                peer.queueDepth = depth;
            } else if (reject.reason() == Reject.Reason.RDMA_FRAGS) {
                peer.maxFragments = fragments;
            }
        }
        return mendable;
    }

    void fail(Connection connection, int errno, @Nullable Object cause) {
        closer.release(connection);
        failed(connection.peer, errno, peers.blameFor(connection.peer, errno, false), cause);
    }

    private void failed(Peer peer, int errno, HealthStatus blame, @Nullable Object cause) {
        context.count(Counter.CONNECT_FAILURES, 1);
        context.handshakeLog().warn("cannot connect with {}: {} [{}]", peer.nid, cause, Errno.describe(errno));
        peers.attemptFailed(peer, errno, blame);
    }
}
