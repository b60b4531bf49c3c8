package io.lnet.lnd.o2ib;

import com.ibm.disni.verbs.RdmaCm;
import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.GlobalSettings;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.lnd.o2ib.wire.Hello;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.lnd.o2ib.wire.Reject;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.ConnParam;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes connections, from either end. */
final class Handshakes {
    private static final int RESOLVE_TIMEOUT_MS = 5000;
    private static final long RESOLVE_TIMEOUT_NS = TimeUnit.MILLISECONDS.toNanos(RESOLVE_TIMEOUT_MS);
    private static final int MAX_RACES = 20;

    /** Twice the highest conns_per_peer, since both ends may dial. */
    private static final int MAX_CONNECTIONS_PER_PEER = 254;

    private final O2ibLane lane;
    private final O2ibNi ni;
    private final SourcePorts sourcePorts;

    Handshakes(O2ibLane lane) {
        this.lane = lane;
        ni = lane.ni;
        sourcePorts = new SourcePorts(ni.nid.ipAddress(), RESOLVE_TIMEOUT_MS);
    }

    void dial(Peer peer) {
        for (int i = 0; i < lane.tunables.connectionsPerPeer(); i++) {
            lane.counters.add(Counter.CONNECT_ATTEMPTS, 1);
            Connection connection = null;
            try {
                connection = lane.connections.add(peer, lane.channel.createId(RdmaCm.RDMA_PS_TCP), true);
                connection.enter(ConnectionState.RESOLVING_ADDRESS, lane.loop.nowNs() + RESOLVE_TIMEOUT_NS);
                resolveAddress(connection);
            } catch (IOException e) {
                if (connection != null) {
                    lane.connections.release(connection);
                }
                int errno = Handles.errnoOf(e);
                failed(peer, errno, lane.peers.blameFor(peer, errno, false), e.getMessage());
                return;
            }
        }
    }

    private void resolveAddress(Connection connection) throws IOException {
        InetSocketAddress target = new InetSocketAddress(connection.peer.nid.ipAddress(), lane.tunables.port());
        sourcePorts.resolve(connection.id, target, lane.tunables, lane.loop.nowNs());
    }

    void resolveRoute(Connection connection) {
        connection.enter(ConnectionState.RESOLVING_ROUTE, lane.loop.nowNs() + RESOLVE_TIMEOUT_NS);
        try {
            if (lane.tunables.tos() >= 0) {
                connection.id.typeOfService(lane.tunables.tos());
            }
            connection.id.resolveRoute(RESOLVE_TIMEOUT_MS);
        } catch (IOException e) {
            fail(connection, Handles.errnoOf(e), e.getMessage());
        }
    }

    void connect(Connection connection) {
        Peer peer = connection.peer;
        connection.enter(ConnectionState.ACTIVE_CONNECT, lane.loop.nowNs() + lane.tunables.connectTimeoutNs());
        connection.peerStamp = peer.stamp;
        try {
            lane.connections.createQueuePair(connection, peer.queueDepth, peer.maxFragments);
            connection.id.connect(hello(FrameType.CONNREQ, connection));
        } catch (IOException e) {
            fail(connection, Handles.errnoOf(e), e.getMessage());
        }
    }

    private ConnParam hello(FrameType type, Connection connection) throws IOException {
        Hello hello = new Hello(
                type,
                Frame.VERSION,
                ni.nid.value(),
                ni.stamp,
                connection.peer.nid.value(),
                connection.peerStamp,
                connection.limits);
        ConnParam param = new ConnParam(hello.encode(ByteOrder.nativeOrder(), lane.tunables.checksums()));
        param.setRetry_count((byte) lane.tunables.retryCount());
        param.setRnr_retry_count((byte) lane.tunables.rnrRetryCount());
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
                    || ack.destinationNid() != ni.nid.value()
                    || ack.destinationStamp() != ni.stamp) {
                throw new ProtocolViolation("its NIDs or stamp are not those of the request");
            }
            connection.limits = granted;
            connection.peerStamp = ack.sourceStamp();
        } catch (ProtocolViolation e) {
            lane.counters.add(Counter.PROTOCOL_ERRORS, 1);
            lane.connections.release(connection);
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
        if (wouldTakeOver(id, lane.peers.byNid.get(new Nid(request.sourceNid())))) {
            refuse(id, Reject.Reason.FATAL);
            return;
        }
        if (isOverLimit(request)) {
            refuse(id, Reject.Reason.NO_RESOURCES);
            return;
        }
        Peer peer = lane.isClosing() ? null : lane.peers.findOrCreate(new Nid(request.sourceNid()));
        if (peer == null) {
            refuse(id, Reject.Reason.NO_RESOURCES);
            return;
        }
        // A kernel initiator on iWARP does not try again after a reject.
        boolean mayReject = !ni.adapter.isIwarp();
        if (adoptStamp(peer, request.sourceStamp()) && mayReject) {
            refuse(id, Reject.Reason.CONN_STALE);
        } else if (mayReject && peer.isDialling() && outranks(ni.nid, peer.nid) && peer.racesWon < MAX_RACES) {
            peer.racesWon++;
            refuse(id, Reject.Reason.CONN_RACE);
        } else {
            accept(lane.connections.add(peer, id, false), request);
        }
        lane.peers.review(peer);
    }

    /** A NID that is connected at its own address is not for another address to claim. Behind NAT it never is. */
    private boolean wouldTakeOver(CmId id, @Nullable Peer claimed) {
        if (claimed == null || Handles.isAt(id, claimed.nid.ipAddress())) {
            return false;
        }
        InetAddress own = claimed.nid.ipAddress();
        for (Connection holder : claimed.connections) {
            if (holder.isEstablished() && Handles.isAt(holder.id, own)) {
                lane.handshakeLog.warn(
                        "refused a connection as {}: it comes from {}, and that NID is connected at {}",
                        claimed.nid,
                        Handles.peerOf(id),
                        own.getHostAddress());
                if (holder.canSend()) {
                    // If the node has restarted, this fails, and the next attempt succeeds.
                    holder.noopDue = true;
                    lane.sender.wake(holder);
                }
                return true;
            }
        }
        return false;
    }

    private boolean isOverLimit(Hello request) {
        Nid source = new Nid(request.sourceNid());
        Peer known = lane.peers.byNid.get(source);
        List<Connection> open = known == null ? List.of() : known.connections;
        // The connections of its earlier incarnation must not keep a peer out.
        if (open.stream().anyMatch(old -> old.isEstablished() && old.peerStamp != request.sourceStamp())) {
            return false;
        }
        GlobalSettings global = lane.tunables.host().global();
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
        lane.counters.add(counter, 1);
        lane.handshakeLog.warn("refused a connection from {}: {}", source, cause);
    }

    /**
     * Lustre 2.15 and 2.17 rank NIDs differently. A race is claimed only where both agree, so the peer is sure to give way;
     * otherwise both connections are made, which is legal.
     */
    static boolean outranks(Nid own, Nid other) {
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
            lane.handshakeLog.warn("{} has restarted; closing its old connections", peer.nid);
        }
        stale.forEach(connection -> lane.connections.close(connection, 0));
        return !stale.isEmpty();
    }

    private void accept(Connection connection, Hello request) {
        connection.enter(ConnectionState.PASSIVE_WAIT, lane.loop.nowNs() + lane.tunables.connectTimeoutNs());
        connection.peerStamp = request.sourceStamp();
        try {
            lane.connections.createQueuePair(
                    connection,
                    Math.min(request.limits().queueDepth(), lane.tunables.peerCredits()),
                    Math.min(request.limits().maxFragments(), Frame.MAX_FRAGMENTS));
            connection.id.accept(hello(FrameType.CONNACK, connection));
        } catch (IOException e) {
            cannotAccept(connection, e);
        }
    }

    /** The device has refused the queue pair, so the request or its answer has not left. */
    void retryWithLowerDepth(Connection connection, int errno) {
        try {
            lane.connections.recreateQueuePair(connection, errno);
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
                lane.peers.review(connection.peer);
            }
        }
    }

    private void cannotAccept(Connection connection, IOException cause) {
        lane.handshakeLog.warn("cannot accept a connection from {}: {}", connection.peer.nid, cause.getMessage());
        refuse(connection.id, Reject.Reason.NO_RESOURCES);
        lane.connections.forget(connection);
    }

    private void refuse(CmId id, Reject.Reason reason) {
        lane.counters.add(Counter.REJECTS_SENT, 1);
        Handles.reject(id, ni.reject(reason));
    }

    void notifyEstablished(Connection connection) {
        if (connection.state == ConnectionState.PASSIVE_WAIT || connection.state == ConnectionState.ACTIVE_CONNECT) {
            try {
                connection.id.notifyEstablished();
            } catch (IOException e) {
                lane.handshakeLog.warn("COMM_EST for {} had no effect: {}", connection.peer.nid, e.getMessage());
            }
        }
    }

    void establish(Connection connection) {
        // The owner may have connected since this request was answered, and another stamp would close its connections.
        if (!connection.dialled
                && connection.peerStamp != connection.peer.stamp
                && wouldTakeOver(connection.id, connection.peer)) {
            lane.connections.release(connection);
            lane.peers.review(connection.peer);
            return;
        }
        lane.counters.add(Counter.HANDSHAKES, connection.dialled ? 0 : -1);
        long nowNs = lane.loop.nowNs();
        ni.adapter.lowerDepthLimit(connection.suspectedDepthLimit);
        int depth = connection.limits.queueDepth();
        connection.credits = depth;
        connection.reserved = depth;
        connection.peerCredits = depth;
        connection.highWater = lane.tunables.highWaterAt(depth);
        connection.maxSends = lane.tunables.concurrentSendsAt(depth);
        connection.lastSendNs = nowNs;
        connection.awaitsFirstMessage = ni.adapter.isIwarp() && !connection.dialled;
        connection.noopDue = ni.adapter.isIwarp() && connection.dialled;
        connection.nudges = connection.noopDue ? Connections.NUDGES : 0;
        connection.enter(ConnectionState.ESTABLISHED, nowNs + lane.tunables.connectTimeoutNs());
        connection.checkBy(lane.connections.keepaliveAtNs(connection));
        lane.counters.add(Counter.ESTABLISHED, 1);
        lane.heard.note(connection.peer.nid.value(), nowNs);
        adoptStamp(connection.peer, connection.peerStamp);
        if (connection.canSend()) {
            lane.peers.connected(connection);
            lane.sender.wake(connection);
        }
        lane.receiver.takeEarly(connection);
    }

    void refused(Connection connection, CmEvent event) {
        Peer peer = connection.peer;
        lane.counters.add(Counter.REJECTS_RECEIVED, 1);
        Reject reject = Reject.decode(event.privateData());
        if (event.getStatus() == CmEvent.REJECT_INVALID_SERVICE_ID) {
            lane.counters.add(Counter.NO_LISTENER, 1);
            lane.handshakeLog.warn(
                    "{} rejected: no listener at port {} (invalid service id)", peer.nid, lane.tunables.port());
            lane.connections.release(connection);
            lane.peers.noListener(peer);
        } else if (event.getStatus() == CmEvent.REJECT_STALE_CONNECTION
                || (reject != null && adaptTo(reject, connection))) {
            lane.connections.release(connection);
            lane.peers.reconnect(peer);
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
        lane.connections.release(connection);
        failed(connection.peer, errno, lane.peers.blameFor(connection.peer, errno, false), cause);
    }

    private void failed(Peer peer, int errno, HealthStatus blame, @Nullable Object cause) {
        lane.counters.add(Counter.CONNECT_FAILURES, 1);
        lane.handshakeLog.warn("cannot connect with {}: {} [{}]", peer.nid, cause, Errno.describe(errno));
        lane.peers.attemptFailed(peer, errno, blame);
    }
}
