package io.lnet.lnd.o2ib.connection;

import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverKey;
import io.lnet.api.lnd.support.TransmitList;
import io.lnet.lnd.o2ib.wire.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a lane knows of one neighbour. It is plain data. */
public final class Peer implements HandedOver {
    public static final HandoverKey<Nid> NID = new HandoverKey<>("nid", Nid.class);

    public final Nid nid;
    public final Timer timer;
    private final Transmits transmits;

    /** Those being made and those established; a closing one has left. */
    public final List<Connection> connections = new ArrayList<>();

    /** Messages that wait for a connection, oldest first. */
    public final TransmitList<Transmit> waiting = new TransmitList<>();

    /** Its incarnation, or 0 if unknown. */
    public long stamp;

    /** What the next CONNREQ proposes. */
    public int queueDepth;

    public int maxFragments = Frame.MAX_FRAGMENTS;
    private int nextConnection;

    /** Requests of its own that were refused since the last connection, because this end was dialling too. */
    public int racesWon;

    /** Rejects in a row that called for a reconnect. */
    public int reconnects;

    /** Attempts in a row that found no listener. */
    public int noListenerAttempts;

    /** The earliest time of the next attempt. */
    public long dialAfterNs;

    /** The waiting messages have seen a reject, and wait for the next attempt. */
    public boolean reconnecting;

    /** When the record goes, if it is idle. */
    public long forgetAtNs = Long.MAX_VALUE;

    public Peer(Nid nid, int queueDepth, EventLoop loop, Transmits transmits, Consumer<Peer> onTimer) {
        this.transmits = transmits;
        this.nid = nid;
        this.queueDepth = queueDepth;
        timer = loop.newTimer(() -> onTimer.accept(this));
    }

    /** The next connection that can send, in rotation. */
    public @Nullable Connection chooseConnection() {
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
    public boolean hasProspect(long nowNs) {
        return connections.stream()
                .anyMatch(connection -> !connection.awaitsFirstMessage || nowNs < connection.stepDeadlineNs);
    }

    public boolean isDialling() {
        return connections.stream()
                .anyMatch(connection -> connection.dialled && connection.state != ConnectionState.ESTABLISHED);
    }

    @Override
    public void declare(HandoverFields fields) {
        fields.fixed(NID, nid);
        stamp = fields.value("stamp", stamp);
        queueDepth = fields.value("queueDepth", queueDepth);
        maxFragments = fields.value("maxFragments", maxFragments);
        nextConnection = fields.value("nextConnection", nextConnection);
        racesWon = fields.value("racesWon", racesWon);
        reconnects = fields.value("reconnects", reconnects);
        noListenerAttempts = fields.value("noListenerAttempts", noListenerAttempts);
        dialAfterNs = fields.value("dialAfterNs", dialAfterNs);
        reconnecting = fields.value("reconnecting", reconnecting);
        forgetAtNs = fields.value("forgetAtNs", forgetAtNs);
        transmits.declare(fields, "waiting", waiting, null);
    }
}
