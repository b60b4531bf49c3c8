package io.lnet.lnd.o2ib.connection;

import io.lnet.api.Nid;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.lnd.o2ib.state.Counter;
import io.lnet.lnd.o2ib.state.LaneContext;
import io.lnet.verbs.CmId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A lane's connections, by the slot that their ids and work ids hold. */
public final class Connections {

    private final BitSet usedSlots = new BitSet();
    private @Nullable Connection[] bySlot = new Connection[16];
    private final LaneContext context;
    private final Transmits transmits;
    private final Consumer<Connection> onTimer;

    public Connections(LaneContext context, Transmits transmits, Consumer<Connection> onTimer) {
        this.context = context;
        this.transmits = transmits;
        this.onTimer = onTimer;
    }

    public Connection add(Peer peer, CmId id, boolean dialled) {
        Connection connection = place(usedSlots.nextClearBit(0), peer, id, dialled);
        id.context(connection.slot + 1L);
        peer.connections.add(connection);
        context.count(Counter.CONNECTIONS, 1);
        context.count(Counter.HANDSHAKES, dialled ? 0 : 1);
        return connection;
    }

    private Connection place(int slot, Peer peer, CmId id, boolean dialled) {
        if (slot >= bySlot.length) {
            bySlot = Arrays.copyOf(bySlot, 2 * slot);
        }
        usedSlots.set(slot);
        Connection connection = new Connection(slot, peer, id, dialled, context.loop(), transmits, onTimer);
        bySlot[slot] = connection;
        return connection;
    }

    void remove(Connection connection) {
        bySlot[connection.slot] = null;
        usedSlots.clear(connection.slot);
        context.count(Counter.CONNECTIONS, -1);
    }

    /** In every state, closing ones included. */
    public List<Connection> all() {
        List<Connection> all = new ArrayList<>();
        for (Connection connection : bySlot) {
            if (connection != null) {
                all.add(connection);
            }
        }
        return all;
    }

    public @Nullable Connection at(int slot) {
        return slot >= 0 && slot < bySlot.length ? bySlot[slot] : null;
    }

    public @Nullable Connection of(CmId id) {
        Connection connection = at((int) id.context() - 1);
        return connection != null && connection.id.equals(id) ? connection : null;
    }

    public boolean isEmpty() {
        return usedSlots.isEmpty();
    }

    /** The ids are in the order of {@link #all}. */
    public void declare(HandoverFields fields, List<CmId> ids, Function<Nid, Peer> peerOf) {
        Iterator<CmId> nextId = ids.iterator();
        fields.parts(
                "connections",
                all(),
                saved -> place(
                        saved.get(Connection.SLOT),
                        peerOf.apply(saved.get(Connection.PEER)),
                        nextId.next(),
                        saved.get(Connection.DIALLED)));
        if (fields.isReading()) {
            for (Connection connection : all()) {
                if (connection.state != ConnectionState.CLOSING && connection.state != ConnectionState.DISCONNECTED) {
                    connection.peer.connections.add(connection);
                }
            }
        }
    }
}
