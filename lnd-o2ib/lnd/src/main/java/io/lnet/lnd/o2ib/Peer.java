package io.lnet.lnd.o2ib;

import io.lnet.api.Nid;
import io.lnet.api.io.Timer;
import io.lnet.lnd.o2ib.wire.Frame;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a lane knows of one neighbour. It is plain data. */
final class Peer {
    final Nid nid;
    final Timer timer;

    /** Those being made and those established; a closing one has left. */
    final List<Connection> connections = new ArrayList<>();

    /** Messages that wait for a connection, oldest first. */
    final TransmitList waiting = new TransmitList();

    /** Its incarnation, or 0 if unknown. */
    long stamp;

    /** What the next CONNREQ proposes. */
    int queueDepth;

    int maxFragments = Frame.MAX_FRAGMENTS;
    int nextConnection;

    /** Requests of its own that were refused since the last connection, because this end was dialling too. */
    int racesWon;

    /** Rejects in a row that called for a reconnect. */
    int reconnects;

    /** Attempts in a row that found no listener. */
    int noListenerAttempts;

    /** The earliest time of the next attempt. */
    long dialAfterNs;

    /** The waiting messages have seen a reject, and wait for the next attempt. */
    boolean reconnecting;

    /** When the record goes, if it is idle. */
    long forgetAtNs = Long.MAX_VALUE;

    Peer(Nid nid, int queueDepth, O2ibLane lane) {
        this.nid = nid;
        this.queueDepth = queueDepth;
        timer = lane.loop.newTimer(() -> lane.peers.onTimer(this));
    }

    /** The next connection that can send, in rotation. */
    @Nullable
    Connection chooseConnection() {
        for (int tried = 0; tried < connections.size(); tried++) {
            nextConnection = (nextConnection + 1) % connections.size();
            Connection connection = connections.get(nextConnection);
            if (connection.canSend()) {
                return connection;
            }
        }
        return null;
    }

    /** Whether a connection can send, or is expected to soon. */
    boolean hasProspect(long nowNs) {
        return connections.stream()
                .anyMatch(connection -> !connection.awaitsFirstMessage || nowNs < connection.stepDeadlineNs);
    }

    boolean isDialling() {
        return connections.stream()
                .anyMatch(connection -> connection.dialled && connection.state != ConnectionState.ESTABLISHED);
    }
}
