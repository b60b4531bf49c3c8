package io.lnet.lnd.tcp;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.io.PathSignals;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.io.Timer;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.api.message.ProtocolViolation;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One neighbour of an NI. It has a single timer for all of its deadlines. Traffic only moves the deadlines; the timer finds
 * that out when it fires, and sets itself for the nearest one.
 */
final class Peer {
    private static final long NEVER = Long.MAX_VALUE;
    private static final long MIN_KEEPALIVE_GAP_NS = TimeUnit.SECONDS.toNanos(10);

    final Nid nid;
    final Connections connections = new Connections();

    private final TcpLane lane;
    final Dialler dialler;
    final Timer timer;
    final TransmitQueue awaitingConnection = new TransmitQueue();
    final TransmitQueue awaitingAck = new TransmitQueue();
    long nextCookie = Cookies.FIRST;
    long lastHeardNs;
    long noKeepaliveBeforeNs;
    private long wakeNs = NEVER;

    Peer(TcpLane lane, Nid nid) {
        this.lane = lane;
        this.nid = nid;
        this.dialler = new Dialler(lane, this);
        this.timer = lane.loop.newTimer(this::checkDeadlines);
    }

    void send(Transmit transmit) {
        if (enqueue(transmit)) {
            dialler.completeSet();
        } else if (nid.addressBytes() != lane.nid.addressBytes()) {
            // An IPv4 address cannot dial an IPv6 one, nor the reverse.
            lane.finish(transmit, Errno.EAFNOSUPPORT, HealthStatus.NONE);
            wakeBy(lane.loop.nowNs());
        } else if (dialler.isBackingOff()) {
            lane.finish(transmit, Errno.EHOSTUNREACH, HealthStatus.REMOTE_ERROR);
        } else {
            lane.host.awaitsConnection(Objects.requireNonNull(transmit.message));
            await(awaitingConnection, transmit);
            dialler.start();
        }
    }

    /** Returns false if the message must wait for a connection. */
    private boolean enqueue(Transmit transmit) {
        transmit.version = connections.version();
        Connection connection = connections.forMessage(transmit.frameBytes() >= lane.tunables.minBulkBytes());
        if (connection == null) {
            return false;
        }
        if (transmit.version != Hello.V4 && transmit.hasLargeNid()) {
            lane.warn(
                    "cannot send a large NID to",
                    nid,
                    "that needs socklnd version 4, and so large_nids: 1 on this NI before the peer connects");
            lane.finish(transmit, Errno.EAFNOSUPPORT, HealthStatus.NONE);
            return true;
        }
        int payloadBytes = transmit.payloadBytes();
        // Only a bulk connection proves that the peer has one for ACKs. Else an ACK might wait behind its messages,
        // which wait for the very buffer that the ACK would free.
        if (payloadBytes > 0
                && payloadBytes >= lane.tunables.zeroCopyMinPayload()
                && connection.type != ConnectionType.CONTROL) {
            transmit.cookie0 = nextCookie++;
        }
        transmit.deadlineNs = lane.loop.nowNs() + lane.timeoutNs();
        connection.sender.enqueue(transmit);
        return true;
    }

    private void await(TransmitQueue queue, Transmit transmit) {
        transmit.deadlineNs = lane.loop.nowNs() + lane.timeoutNs();
        queue.add(transmit);
        wakeBy(transmit.deadlineNs);
    }

    /** TCP has taken all of a frame, and so many bytes behind it. */
    void written(Transmit transmit, StreamSocket socket, int bytesBehind) {
        Message message = transmit.message;
        if (message != null && transmit.cookie0 != 0) {
            await(awaitingAck, transmit);
        } else {
            lane.recycle(transmit);
            if (message != null) {
                lane.host.written(message, socket, bytesBehind);
            }
        }
    }

    /** The peer has acknowledged the cookies that {@link Cookies} reads from this pair. */
    void acknowledged(long cookie0, long cookie1) throws ProtocolViolation {
        long matched = 0;
        for (int left = awaitingAck.size(); left > 0; left--) {
            Transmit transmit = awaitingAck.remove();
            if (Cookies.covers(cookie0, cookie1, transmit.cookie0)) {
                matched++;
                lane.finish(transmit, 0, HealthStatus.OK);
            } else {
                awaitingAck.add(transmit);
            }
        }
        if (matched != Cookies.count(cookie0, cookie1)) {
            throw new ProtocolViolation("a zero-copy ACK for an unknown or repeated cookie ("
                    + Long.toUnsignedString(cookie0) + ", " + Long.toUnsignedString(cookie1) + ")");
        }
    }

    /** Answers a zero-copy request, by preference on BULK_IN, which the peer reads even when it lacks buffers. */
    void acknowledge(long cookie, Connection arrivedOn) throws ProtocolViolation {
        lane.count(Counter.ZC_REQUESTS_RECEIVED);
        Connection connection = connections.firstOf(ConnectionType.BULK_IN);
        (connection == null ? arrivedOn : connection).sender.enqueueAck(cookie);
    }

    void heard(long nowNs) {
        lastHeardNs = nowNs;
    }

    void accept(StreamSocket socket, Hello hello) {
        ConnectionType type = hello.type().inverse();
        boolean losesRace = dialler.racesWith(type) && nid.compareTo(lane.nid) < 0;
        if (dialler.asksForVersion4(hello)) {
            lane.refuse(socket, nid, Hello.V4);
            return;
        }
        if (losesRace || closeIfStale(hello) || connections.count(type) >= Tunables.MAX_CONNS_PER_PEER) {
            lane.refuse(socket, nid, hello.version());
            return;
        }
        lane.count(Counter.ACCEPTED);
        dialler.peerConnected();
        establish(socket, hello).sender.greet(lane.hello(hello.version(), nid, type));
    }

    /** Closes the connections if the HELLO comes from another incarnation or version of the peer, and says so. */
    boolean closeIfStale(Hello hello) {
        boolean stale = connections.areStale(hello);
        if (stale) {
            close(Errno.ESTALE, HealthStatus.LOCAL_ERROR, "it has restarted, or changed its socklnd version");
        }
        return stale;
    }

    /** Makes a connection of a detached socket. Nothing is written to it before the current event is over. */
    Connection establish(StreamSocket socket, Hello peerHello) {
        boolean bigEndian = peerHello.order().equals(ByteOrder.BIG_ENDIAN);
        Connection connection = new Connection(
                lane, this, socket, lane.newConnectionId(), peerHello.type().inverse(), peerHello.version(), bigEndian);
        connections.add(connection, peerHello);
        dialler.mayDialOldUntilNs = 0;
        connection.open();
        for (int left = awaitingConnection.size(); left > 0; left--) {
            Transmit transmit = awaitingConnection.remove();
            if (!enqueue(transmit)) {
                awaitingConnection.add(transmit);
            }
        }
        lastHeardNs = lane.loop.nowNs();
        keepAlive(lastHeardNs);
        return connection;
    }

    void dialFailed(int errno, HealthStatus status) {
        if (connections.isEmpty()) {
            lane.host.neighbourDown(nid);
        }
        lane.failAll(awaitingConnection, errno, status);
    }

    /**
     * Closes every connection, as the peer will when it sees one of them close.
     *
     * @param status for the messages that were queued on them
     * @param cause to log, or null if the peer simply hung up
     */
    void close(int errno, HealthStatus status, @Nullable String cause) {
        if (cause != null) {
            lane.warn("closed the connections to", nid, cause);
        }
        connections.close(errno, status, HealthStatus.REMOTE_ERROR);
        lane.failAll(awaitingAck, errno, HealthStatus.LOCAL_ERROR);
        dialler.connectionsClosed(!awaitingConnection.isEmpty());
        wakeBy(lane.loop.nowNs());
    }

    void addPathSignals(PathSignals signals) {
        for (int i = 0; i < connections.size(); i++) {
            connections.get(i).sender.addPathSignals(signals);
        }
        if (!awaitingConnection.isEmpty()) {
            signals.addWaitOf(lane.loop.nowNs() + lane.timeoutNs() - awaitingConnection.first().deadlineNs);
        }
    }

    /** Ends all its messages. A dial goes on, so that a node that is off is not dialled again and again. */
    void abandon() {
        lane.failAll(awaitingConnection, Errno.ECANCELED, HealthStatus.NONE);
        closeWithoutBlame(
                Errno.ECANCELED, Errno.ECANCELED, "it has stalled, and others need the buffers that it holds");
    }

    /** A frame that TCP has not wholly taken cannot arrive. One that awaits its zero-copy ACK may have. */
    void disconnect(String cause) {
        closeWithoutBlame(Errno.ENETRESET, Errno.ECONNABORTED, cause);
    }

    private void closeWithoutBlame(int errnoOfUnwritten, int errnoOfWritten, String cause) {
        if (!connections.isEmpty()) {
            lane.failAll(awaitingAck, errnoOfWritten, HealthStatus.NONE);
            connections.close(errnoOfUnwritten, HealthStatus.NONE, HealthStatus.NONE);
            close(errnoOfUnwritten, HealthStatus.NONE, cause);
        }
    }

    void shutDown() {
        timer.cancel();
        dialler.connectionsClosed(false);
        connections.close(Errno.ESHUTDOWN, HealthStatus.LOCAL_ABORTED, HealthStatus.LOCAL_ABORTED);
        lane.failAll(awaitingAck, Errno.ESHUTDOWN, HealthStatus.LOCAL_ERROR);
        lane.failAll(awaitingConnection, Errno.ESHUTDOWN, HealthStatus.LOCAL_ABORTED);
    }

    /** Has the deadlines checked at that time or sooner. */
    void wakeBy(long deadlineNs) {
        if (deadlineNs < wakeNs) {
            wakeNs = deadlineNs;
            timer.scheduleAt(deadlineNs);
        }
    }

    /** Whether the deadline has passed. If not, it will be checked again in time. */
    boolean isDue(long deadlineNs) {
        if (deadlineNs <= lane.loop.nowNs()) {
            return true;
        }
        wakeBy(deadlineNs);
        return false;
    }

    private void checkDeadlines() {
        wakeNs = NEVER;
        dialler.checkDeadline();
        while (!awaitingConnection.isEmpty() && isDue(awaitingConnection.first().deadlineNs)) {
            lane.count(Counter.TIMEOUTS);
            lane.finish(awaitingConnection.remove(), Errno.ETIMEDOUT, HealthStatus.NETWORK_TIMEOUT);
        }
        String stall = findStall();
        if (stall != null) {
            lane.count(Counter.TIMEOUTS);
            long seconds = TimeUnit.NANOSECONDS.toSeconds(lane.timeoutNs());
            close(Errno.ETIMEDOUT, HealthStatus.NETWORK_TIMEOUT, stall + " for " + seconds + " s");
        } else if (anyTrickles()) {
            lane.count(Counter.TIMEOUTS);
            close(Errno.ETIMEDOUT, HealthStatus.NETWORK_TIMEOUT, "a message has outlasted transaction_timeout");
        }
        keepAlive(lane.loop.nowNs());
        if (connections.isEmpty() && awaitingConnection.isEmpty() && dialler.hasNothingToRemember()) {
            timer.cancel();
            lane.forget(this);
        }
    }

    private @Nullable String findStall() {
        for (int i = 0; i < connections.size(); i++) {
            if (connections.get(i).receiver.isStalled()) {
                return "the rest of a frame has not come";
            }
            if (connections.get(i).sender.isStalled()) {
                return "it has taken no data";
            }
        }
        return !awaitingAck.isEmpty() && isDue(awaitingAck.first().deadlineNs) ? "a zero-copy ACK has not come" : null;
    }

    private boolean anyTrickles() {
        for (int i = 0; i < connections.size(); i++) {
            if (trickles(connections.get(i))) {
                return true;
            }
        }
        return false;
    }

    /** A peer that moves a byte now and then would otherwise hold a buffer for ever. */
    private boolean trickles(Connection connection) {
        Receiver receiver = connection.receiver;
        TransmitQueue unsent = connection.sender.queue;
        return (receiver.state == Receiver.State.PAYLOAD
                        && isDue(receiver.payloadBeganNs + lane.timeoutNs() + lane.trickleAllowanceNs()))
                || (!unsent.isEmpty()
                        && unsent.first().message != null
                        && isDue(unsent.first().deadlineNs + lane.trickleAllowanceNs()));
    }

    private void keepAlive(long nowNs) {
        long quietNs = lane.tunables.keepaliveNs();
        Connection connection = connections.firstOf(ConnectionType.BULK_IN);
        if (quietNs == 0 || connection == null || connections.version() == Hello.V2) {
            return;
        }
        if (isDue(Math.max(lastHeardNs + quietNs, noKeepaliveBeforeNs))) {
            noKeepaliveBeforeNs = nowNs + Math.max(quietNs, MIN_KEEPALIVE_GAP_NS);
            wakeBy(noKeepaliveBeforeNs);
            connection.sender.enqueueKeepalive();
        }
    }
}
