package io.lnet.lnd.tcp;

import io.lnet.api.message.HealthStatus;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The open connections to one peer. They share a version and the peer's incarnation, and they close together. */
final class Connections {
    final List<Connection> open = new ArrayList<>(3);
    int version;
    long incarnation;
    int lastChosen;

    void add(Connection connection, Hello peerHello) {
        version = peerHello.version();
        incarnation = peerHello.sourceIncarnation();
        open.add(connection);
    }

    boolean isEmpty() {
        return open.isEmpty();
    }

    int size() {
        return open.size();
    }

    Connection get(int index) {
        return open.get(index);
    }

    /** Meaningful while there is a connection. */
    int version() {
        return version;
    }

    /** Whether the HELLO shows that these connections are left over from before the peer restarted. */
    boolean areStale(Hello hello) {
        return !open.isEmpty() && (hello.sourceIncarnation() != incarnation || hello.version() != version);
    }

    @Nullable
    Connection withId(long id) {
        for (int i = 0; i < open.size(); i++) {
            if (open.get(i).id == id) {
                return open.get(i);
            }
        }
        return null;
    }

    @Nullable
    Connection firstOf(ConnectionType type) {
        for (int i = 0; i < open.size(); i++) {
            if (open.get(i).type == type) {
                return open.get(i);
            }
        }
        return null;
    }

    @Nullable
    Connection firstAt(InetAddress remote) {
        return open.stream()
                .filter(connection ->
                        connection.socket.remoteAddress().getAddress().equals(remote))
                .findFirst()
                .orElse(null);
    }

    int count(ConnectionType type) {
        return (int) open.stream().filter(connection -> connection.type == type).count();
    }

    /** The next type to dial for a full set: one CONTROL, then the bulk types in turn. Null if the set is full. */
    @Nullable
    ConnectionType missingType(int connsPerPeer) {
        if (version == Hello.V2 && count(ConnectionType.ANY) > 0) {
            return null;
        }
        if (count(ConnectionType.CONTROL) == 0) {
            return ConnectionType.CONTROL;
        }
        int in = count(ConnectionType.BULK_IN);
        int out = count(ConnectionType.BULK_OUT);
        if (Math.min(in, out) >= connsPerPeer) {
            return null;
        }
        return in <= out ? ConnectionType.BULK_IN : ConnectionType.BULK_OUT;
    }

    /** Of the connections that suit a message best, the one with the fewest queued bytes; ties take turns. */
    @Nullable
    Connection forMessage(boolean bulk) {
        Connection best = null;
        ConnectionType.Fit bestFit = ConnectionType.Fit.NEVER;
        int index = lastChosen;
        int chosen = lastChosen;
        for (int i = 0; i < open.size(); i++) {
            index = index + 1 < open.size() ? index + 1 : 0;
            Connection candidate = open.get(index);
            ConnectionType.Fit fit = candidate.type.fitForMessage(version, bulk);
            if (fit.compareTo(bestFit) > 0
                    || (fit == bestFit && best != null && candidate.sender.queuedBytes < best.sender.queuedBytes)) {
                best = candidate;
                bestFit = fit;
                chosen = index;
            }
        }
        // There is normally one CONTROL connection, and choosing it must not upset the turns of the bulk ones.
        if (bulk) {
            lastChosen = chosen;
        }
        return best;
    }

    /** What the peer's TCP has acknowledged on the connections that still have frames for it, or else on all bulk ones too. */
    long bytesTaken(boolean awaitsAck) {
        long sum = 0;
        for (int i = 0; i < open.size(); i++) {
            Connection connection = open.get(i);
            if (!connection.sender.queue.isEmpty() || (awaitsAck && connection.type != ConnectionType.CONTROL)) {
                sum += connection.socket.deliveredBytes();
            }
        }
        return sum;
    }

    /** Of the payloads that have begun and not ended. */
    long payloadBytesRead() {
        long sum = 0;
        for (int i = 0; i < open.size(); i++) {
            sum += open.get(i).receiver.consumedBytes;
        }
        return sum;
    }

    /** Closes all of them. What they had queued ends with that status. */
    void close(int errno, HealthStatus sendStatus, HealthStatus receiveStatus) {
        // The messages go last, since the router can end those that an exception leaves behind.
        List<Connection> closing = List.copyOf(open);
        open.clear();
        lastChosen = 0;
        closing.forEach(Connection::close);
        closing.forEach(connection -> connection.endMessages(errno, sendStatus, receiveStatus));
    }
}
