package io.lnet.lnd.tcp;

import io.lnet.api.Errno;
import io.lnet.api.IpText;
import io.lnet.api.LogLimiter;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.PathSignals;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An NI's peers on one loop, and what their connections share. */
final class TcpLane implements Lane {
    /** The most frames that one write gathers. */
    static final int FRAMES_PER_WRITE = 256;

    private static final Logger LOG = LoggerFactory.getLogger(TcpLane.class);

    final LndHost router;
    final LaneHost host;
    final EventLoop loop;
    final Nid nid;
    final HandshakeIo handshakeIo;
    final ReadBuffers readBuffers;
    /** Holds nothing between one read or write and the next. */
    final IoVector vector = new IoVector(2 * FRAMES_PER_WRITE);
    /** The header that is being reported to the router. */
    final Header arriving = new Header();

    /** Where a write lays out its frames' headers. Like the vector, it holds nothing afterwards. */
    final Slab headerScratch;

    private final long incarnation;
    final Map<Nid, Peer> peers = new LinkedHashMap<>();
    private final ArrayDeque<Transmit> spareTransmits = new ArrayDeque<>();
    private final long[] counts = new long[Counter.values().length];
    private final LogLimiter limiter = new LogLimiter();
    long lastConnectionId;
    Tunables tunables;
    private boolean closed;
    private boolean suspended;

    TcpLane(
            LndHost router,
            LaneHost host,
            Nid nid,
            long incarnation,
            Tunables tunables,
            HandshakeIo handshakeIo,
            Slab headerScratch) {
        this.router = router;
        this.host = host;
        this.loop = host.loop();
        this.nid = nid;
        this.incarnation = incarnation;
        this.tunables = tunables;
        this.handshakeIo = handshakeIo;
        this.readBuffers = new ReadBuffers(router.platform().memory());
        this.headerScratch = headerScratch;
    }

    long timeoutNs() {
        long ownNs = tunables.timeoutNs();
        return ownNs != 0 ? ownNs : TimeUnit.SECONDS.toNanos(router.global().lndTimeoutSeconds());
    }

    /** How long past the timeout a message may take while it makes progress. After that nobody still wants it. */
    long trickleAllowanceNs() {
        return TimeUnit.SECONDS.toNanos(router.global().get(GlobalKey.TRANSACTION_TIMEOUT));
    }

    void retune(Tunables changed) {
        tunables = changed;
        for (Peer peer : peers.values()) {
            for (Connection connection : peer.connections.open) {
                changed.applyTo(connection.socket);
            }
            peer.wakeBy(loop.nowNs());
        }
    }

    @Override
    public Handover suspend() {
        suspended = true;
        return LaneFormat.suspend(this);
    }

    boolean isLive() {
        return !closed && !suspended;
    }

    @Override
    public void commit() {
        LaneFormat.commit(this);
    }

    @Override
    public void send(Message message) {
        peer(message.neighbour()).send(newTransmit(message));
    }

    @Override
    public boolean takesPipes() {
        return tunables.splice();
    }

    @Override
    public void resume(Message message) {
        Peer peer = peers.get(message.neighbour());
        Connection connection = peer == null ? null : peer.connections.withId(message.token());
        if (connection == null) {
            host.received(message, Errno.ECONNABORTED, HealthStatus.REMOTE_ERROR);
        } else {
            connection.resume();
        }
    }

    @Override
    public long sendProgress(Nid neighbour) {
        Peer peer = peers.get(neighbour);
        return peer == null ? 0 : peer.connections.bytesTaken(!peer.awaitingAck.isEmpty());
    }

    @Override
    public long receiveProgress(Nid neighbour) {
        Peer peer = peers.get(neighbour);
        return peer == null ? 0 : peer.connections.payloadBytesRead();
    }

    @Override
    public void addPathSignals(Nid neighbour, PathSignals signals) {
        Peer peer = peers.get(neighbour);
        if (peer != null) {
            peer.addPathSignals(signals);
        }
    }

    @Override
    public void recall(Nid neighbour) {
        Peer peer = peers.get(neighbour);
        if (peer != null) {
            failAll(peer.awaitingConnection, Errno.EAGAIN, HealthStatus.NONE);
            peer.connections.open.forEach(connection -> connection.sender.recall());
        }
    }

    @Override
    public void disconnect(Nid neighbour, String cause) {
        Peer peer = peers.get(neighbour);
        if (peer != null) {
            peer.disconnect(cause);
        }
    }

    @Override
    public void abandon(Nid neighbour) {
        Peer peer = peers.get(neighbour);
        if (peer != null) {
            peer.abandon();
        }
    }

    /** Takes a detached socket whose HELLO has been read, and answers it. */
    void accept(StreamSocket socket, Hello hello, TcpNi ni) {
        if (closed) {
            socket.close();
        } else if (wouldTakeOver(socket, hello.source())) {
            refuse(socket, hello.source(), hello.version());
        } else if (ni.isFull() && !hasRestarted(hello)) {
            count(Counter.CONNECTIONS_OVER_LIMIT);
            warn("refused a connection from", hello.source(), "the NI has as many as max_connections allows");
            refuse(socket, hello.source(), hello.version());
        } else {
            peer(hello.source()).accept(socket, hello);
        }
    }

    /** A NID that is connected at its own address is not for another address to claim. Behind NAT it never is. */
    private boolean wouldTakeOver(StreamSocket socket, Nid claimed) {
        Peer peer = peers.get(claimed);
        if (peer == null || !claimed.hasIpAddress()) {
            return false;
        }
        InetAddress own = claimed.ipAddress();
        InetAddress claimant = socket.remoteAddress().getAddress();
        Connection holder = claimant.equals(own) ? null : peer.connections.firstAt(own);
        if (holder == null) {
            return false;
        }
        String cause = "it comes from " + IpText.of(claimant) + ", and that NID is connected at " + IpText.of(own);
        warn("refused a connection as", claimed, cause);
        if (holder.version != Hello.V2) {
            // If the node has restarted, its host answers with a reset, and the next attempt succeeds.
            holder.sender.enqueueKeepalive();
        }
        return true;
    }

    /** Its old connections must not keep it out. */
    private boolean hasRestarted(Hello hello) {
        Peer peer = peers.get(hello.source());
        return peer != null && peer.connections.areStale(hello);
    }

    void refuse(StreamSocket socket, Nid peer, int version) {
        count(Counter.REFUSALS_SENT);
        handshakeIo.writeLastWords(
                socket, hello(version, peer, ConnectionType.NONE).encode());
        socket.close();
    }

    private Peer peer(Nid neighbour) {
        Peer peer = peers.get(neighbour);
        if (peer == null) {
            peer = new Peer(this, neighbour);
            peers.put(neighbour, peer);
            count(Counter.PEERS);
        }
        return peer;
    }

    /** Whether it has its share of max_peer_nids, and so keeps no peer just for its back-off. */
    boolean isCrowded() {
        return peers.size()
                > router.global().get(GlobalKey.MAX_PEER_NIDS)
                        / router.platform().loopsServing(nid.net());
    }

    void forget(Peer peer) {
        peers.remove(peer.nid);
        count(Counter.PEERS, -1);
    }

    /** The version that this end would choose. */
    int ownVersion() {
        return nid.isLarge() || tunables.largeNids() ? Hello.V4 : Hello.V3;
    }

    Hello hello(int version, Nid peer, ConnectionType type) {
        return Hello.of(version, nid, peer, incarnation, type);
    }

    long newConnectionId() {
        return ++lastConnectionId;
    }

    /** A frame for the message, or a NOOP for null. */
    Transmit newTransmit(@Nullable Message message) {
        Transmit transmit = spareTransmits.isEmpty() ? new Transmit() : spareTransmits.pop();
        transmit.message = message;
        transmit.cookie0 = 0;
        transmit.cookie1 = 0;
        transmit.checksum = 0;
        return transmit;
    }

    /** Ends a transmit that is in no queue. */
    void finish(Transmit transmit, int errno, HealthStatus status) {
        Message message = transmit.message;
        recycle(transmit);
        if (message != null) {
            host.sent(message, errno, status);
        }
    }

    void recycle(Transmit transmit) {
        transmit.message = null;
        spareTransmits.push(transmit);
    }

    void failAll(TransmitQueue queue, int errno, HealthStatus status) {
        while (!queue.isEmpty()) {
            finish(queue.remove(), errno, status);
        }
    }

    void count(Counter counter) {
        count(counter, 1);
    }

    @SuppressWarnings("EnumOrdinal") // An EnumMap would box.
    void count(Counter counter, long amount) {
        counts[counter.ordinal()] += amount;
    }

    @SuppressWarnings("EnumOrdinal")
    long counted(Counter counter) {
        return counts[counter.ordinal()];
    }

    /** Logs what happened with a peer, within the lane's rate limit. */
    void warn(String what, Nid peer, @Nullable String cause) {
        if (limiter.allows(loop.nowNs())) {
            LOG.warn("{}: {} {}: {}{}", nid, what, peer, cause, limiter.suppressedNote());
        }
    }

    @Override
    public void close(Runnable whenClosed) {
        closed = true;
        peers.values().forEach(Peer::shutDown);
        peers.clear();
        handshakeIo.free();
        readBuffers.free();
        router.platform().memory().free(headerScratch);
        whenClosed.run();
    }
}
