package io.lnet.lnd.tcp.peer;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.io.PathSignals;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Burst;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverKey;
import io.lnet.api.lnd.support.DeadlineTimer;
import io.lnet.api.lnd.support.TransmitList;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.lnd.tcp.connect.Dialler;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.lnd.tcp.state.LaneContext;
import io.lnet.lnd.tcp.state.Tunables;
import io.lnet.lnd.tcp.transfer.Connections;
import io.lnet.lnd.tcp.transfer.Transmit;
import io.lnet.lnd.tcp.transfer.Transmits;
import io.lnet.lnd.tcp.transfer.Workspace;
import io.lnet.lnd.tcp.wire.ConnectionType;
import io.lnet.lnd.tcp.wire.Hello;
import org.jspecify.annotations.Nullable;

/** One neighbour of an NI: its connections, the dialling of more, and the messages that wait for one. */
public final class Peer implements Dialler.Results, HandedOver {
    static final HandoverKey<Nid> NID = new HandoverKey<>("nid", Nid.class);

    private final Nid nid;
    private final LaneContext context;
    private final Transmits transmits;
    private final Table table;
    private final DeadlineTimer deadlines;
    private final Connections connections;
    private final Dialler dialler;
    private final TransmitList<Transmit> awaitingConnection = new TransmitList<>();

    /** What a peer asks of the table that it is in. */
    interface Table {
        long newConnectionId();

        /** Whether it has no room to keep a peer just for its back-off. */
        boolean isCrowded();

        void forget(Nid nid);
    }

    Peer(LaneContext context, Workspace workspace, Transmits transmits, Table table, Nid nid) {
        this.nid = nid;
        this.context = context;
        this.transmits = transmits;
        this.table = table;
        this.deadlines = new DeadlineTimer(context.loop(), this::checkDeadlines);
        this.connections = new Connections(context, workspace, transmits, deadlines, nid, this::connectionsClosed);
        this.dialler = new Dialler(context, workspace.handshakeIo(), deadlines, nid, connections, this);
    }

    public Connections connections() {
        return connections;
    }

    public void send(Message message) {
        Transmit transmit = transmits.take(message);
        if (connections.enqueue(transmit)) {
            dialler.completeSet();
        } else if (nid.addressBytes() != context.nid().addressBytes()) {
            // An IPv4 address cannot dial an IPv6 one, nor the reverse.
            transmits.finish(transmit, Errno.EAFNOSUPPORT, HealthStatus.NONE);
            deadlines.wakeBy(context.nowNs());
        } else if (dialler.isBackingOff()) {
            transmits.finish(transmit, Errno.EHOSTUNREACH, HealthStatus.REMOTE_ERROR);
        } else {
            context.host().awaitsConnection(message);
            transmit.deadlineNs = context.nowNs() + context.timeoutNs();
            awaitingConnection.add(transmit);
            deadlines.wakeBy(transmit.deadlineNs);
            dialler.start();
        }
    }

    public void offer(Burst burst) {
        if (connections.offer(burst)) {
            dialler.completeSet();
        }
    }

    /** Takes a detached socket. Returns 0, or the version in which to refuse it. */
    int accept(StreamSocket socket, Hello hello) {
        ConnectionType type = hello.type().inverse();
        boolean losesRace = dialler.racesWith(type) && nid.compareTo(context.nid()) < 0;
        if (dialler.asksForVersion4(hello)) {
            return Hello.V4;
        }
        if (losesRace || connections.closeIfStale(hello) || connections.count(type) >= Tunables.MAX_CONNS_PER_PEER) {
            return hello.version();
        }
        context.count(Counter.ACCEPTED);
        dialler.peerConnected();
        establish(socket, hello, context.hello(hello.version(), nid, type));
        return 0;
    }

    @Override
    public void dialled(StreamSocket socket, Hello theirs) {
        establish(socket, theirs, null);
    }

    private void establish(StreamSocket socket, Hello theirs, @Nullable Hello answer) {
        connections.open(table.newConnectionId(), socket, theirs, answer);
        for (int left = awaitingConnection.size(); left > 0; left--) {
            Transmit transmit = awaitingConnection.removeFirst();
            if (!connections.enqueue(transmit)) {
                awaitingConnection.add(transmit);
            }
        }
        connections.keepAlive();
    }

    @Override
    public void dialFailed(int errno, HealthStatus status) {
        if (connections.isEmpty()) {
            context.host().neighbourDown(nid);
        }
        transmits.failAll(awaitingConnection, errno, status);
    }

    private void connectionsClosed() {
        dialler.connectionsClosed(!awaitingConnection.isEmpty());
        deadlines.wakeBy(context.nowNs());
    }

    public void addPathSignals(PathSignals signals) {
        connections.addPathSignals(signals);
        Transmit oldest = awaitingConnection.first();
        if (oldest != null) {
            signals.addWaitOf(context.nowNs() + context.timeoutNs() - oldest.deadlineNs);
        }
    }

    public void recall() {
        transmits.failAll(awaitingConnection, Errno.EAGAIN, HealthStatus.NONE);
        connections.recall();
    }

    /** Ends all its messages. A dial goes on, so that a node that is off is not dialled again and again. */
    public void abandon() {
        transmits.failAll(awaitingConnection, Errno.ECANCELED, HealthStatus.NONE);
        connections.closeWithoutBlame(
                Errno.ECANCELED, Errno.ECANCELED, "it has stalled, and others need the buffers that it holds");
    }

    void retune() {
        connections.retune();
        deadlines.wakeBy(context.nowNs());
    }

    void shutDown() {
        deadlines.cancel();
        dialler.connectionsClosed(false);
        connections.shutDown();
        transmits.failAll(awaitingConnection, Errno.ESHUTDOWN, HealthStatus.LOCAL_ABORTED);
    }

    private void checkDeadlines() {
        dialler.checkDeadline();
        for (Transmit oldest = awaitingConnection.first();
                oldest != null && deadlines.isDue(oldest.deadlineNs);
                oldest = awaitingConnection.first()) {
            context.count(Counter.TIMEOUTS);
            transmits.finish(awaitingConnection.removeFirst(), Errno.ETIMEDOUT, HealthStatus.NETWORK_TIMEOUT);
        }
        connections.checkDeadlines();
        if (connections.isEmpty() && awaitingConnection.isEmpty() && dialler.hasNothingToRemember(table.isCrowded())) {
            deadlines.cancel();
            table.forget(nid);
        }
    }

    void detach() {
        deadlines.cancel();
        connections.detach();
        dialler.detach();
    }

    void attach() {
        connections.attach();
        dialler.attach();
        deadlines.wakeBy(context.nowNs());
    }

    @Override
    public void declare(HandoverFields fields) {
        fields.fixed(NID, nid);
        transmits.declare(fields, "awaitingConnection", awaitingConnection);
        connections.declare(fields);
        fields.part("dialler", dialler);
    }
}
