package io.lnet.lnd.tcp.transfer;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.io.PathSignals;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Burst;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.support.DeadlineTimer;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.lnd.tcp.state.LaneContext;
import io.lnet.lnd.tcp.state.Tunables;
import io.lnet.lnd.tcp.wire.ConnectionType;
import io.lnet.lnd.tcp.wire.Frame;
import io.lnet.lnd.tcp.wire.Hello;
import java.net.InetAddress;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The open connections to one peer. They share a version and the peer's incarnation, and they close together. */
public final class Connections implements Connection.Siblings, HandedOver {
    private static final long MIN_KEEPALIVE_GAP_NS = TimeUnit.SECONDS.toNanos(10);

    private final LaneContext context;
    private final Workspace workspace;
    private final Transmits transmits;
    private final DeadlineTimer deadlines;
    private final Nid peer;
    private final Runnable onClosed;
    private final AwaitedAcks acks;
    private final List<Connection> open = new ArrayList<>(3);
    private int version;
    private long incarnation;
    private int lastChosen;
    private long noKeepaliveBeforeNs;

    public Connections(
            LaneContext context,
            Workspace workspace,
            Transmits transmits,
            DeadlineTimer deadlines,
            Nid peer,
            Runnable onClosed) {
        this.context = context;
        this.workspace = workspace;
        this.transmits = transmits;
        this.deadlines = deadlines;
        this.peer = peer;
        this.onClosed = onClosed;
        this.acks = new AwaitedAcks(context, transmits, deadlines);
    }

    /**
     * Makes a connection of a detached socket. Nothing is written to it before the current event is over.
     *
     * @param answer the HELLO that this end still owes, if it does
     */
    public void open(long id, StreamSocket socket, Hello theirs, @Nullable Hello answer) {
        version = theirs.version();
        incarnation = theirs.sourceIncarnation();
        boolean bigEndian = theirs.order().equals(ByteOrder.BIG_ENDIAN);
        Connection connection =
                add(new ConnectionTerms(id, peer, socket, theirs.type().inverse(), version, bigEndian));
        connection.open();
        if (answer != null) {
            connection.sender.greet(answer);
        }
    }

    private Connection add(ConnectionTerms terms) {
        HelperLoop helper = new HelperLoop(context.loop(), context.router().loopAfter(peer, count(terms.type())));
        open.add(new Connection(context, workspace, transmits, acks, deadlines, terms, helper, this));
        return open.getLast();
    }

    /** Returns false if the message must wait for a connection. */
    public boolean enqueue(Transmit transmit) {
        Connection connection = forMessage(Frame.lnetBytes(version) + transmit.payloadBytes()
                >= context.tunables().minBulkBytes());
        if (connection == null) {
            return false;
        }
        if (version != Hello.V4 && transmit.hasLargeNid()) {
            context.warn(
                    "cannot send a large NID to",
                    peer,
                    "that needs socklnd version 4, and so large_nids: 1 on this NI before the peer connects");
            transmits.finish(transmit, Errno.EAFNOSUPPORT, HealthStatus.NONE);
            return true;
        }
        int payloadBytes = transmit.payloadBytes();
        // Only a bulk connection proves that the peer has one for ACKs. Else an ACK might wait behind its messages,
        // which wait for the very buffer that the ACK would free.
        if (payloadBytes > 0
                && payloadBytes >= context.tunables().zeroCopyMinPayload()
                && connection.terms.type() != ConnectionType.CONTROL) {
            transmit.cookie0 = acks.newCookie();
        }
        connection.sender.enqueue(transmit);
        return true;
    }

    /** Returns false if its frames would not all leave by one connection, and as they are. */
    public boolean offer(Burst burst) {
        Tunables tunables = context.tunables();
        int leastBulkPayload = tunables.minBulkBytes() - Frame.lnetBytes(version);
        boolean bulk = burst.leastPayloadBytes() >= leastBulkPayload;
        boolean needsNoChange = (version == Hello.V3 || (version == Hello.V2 && !tunables.checksums()))
                && burst.mostPayloadBytes() < tunables.zeroCopyMinPayload()
                && (bulk || burst.mostPayloadBytes() < leastBulkPayload);
        Connection connection = needsNoChange ? forMessage(bulk) : null;
        return connection != null && connection.sender.write(burst);
    }

    /** Answers a zero-copy request, by preference on BULK_IN, which the peer reads even when it lacks buffers. */
    @Override
    public void acknowledge(long cookie, Sender arrivedOn) throws ProtocolViolation {
        context.count(Counter.ZC_REQUESTS_RECEIVED);
        Connection connection = firstOf(ConnectionType.BULK_IN);
        (connection == null ? arrivedOn : connection.sender).enqueueAck(cookie);
    }

    /** Goes on with the arrival that waited on the connection with that id. Returns false if it has closed. */
    public boolean resume(long id) {
        Connection connection = withId(id);
        if (connection != null) {
            connection.resume();
        }
        return connection != null;
    }

    /** Whether one of them is at that address. If its node has restarted, the keepalive that this sends ends it. */
    public boolean probeAt(InetAddress remote) {
        Connection holder = firstAt(remote);
        if (holder != null && version != Hello.V2) {
            holder.sender.enqueueKeepalive();
        }
        return holder != null;
    }

    public boolean isEmpty() {
        return open.isEmpty();
    }

    /** Meaningful while there is a connection. */
    public int version() {
        return version;
    }

    /** Whether the HELLO shows that these connections are left over from before the peer restarted. */
    public boolean areStale(Hello hello) {
        return !open.isEmpty() && (hello.sourceIncarnation() != incarnation || hello.version() != version);
    }

    public int count(ConnectionType type) {
        return (int) open.stream()
                .filter(connection -> connection.terms.type() == type)
                .count();
    }

    /** The next type to dial for a full set: one CONTROL, then the bulk types in turn. Null if the set is full. */
    public @Nullable ConnectionType missingType(int connsPerPeer) {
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
    private @Nullable Connection forMessage(boolean bulk) {
        Connection best = null;
        ConnectionType.Fit bestFit = ConnectionType.Fit.NEVER;
        int index = lastChosen;
        int chosen = lastChosen;
        for (int i = 0; i < open.size(); i++) {
            index = index + 1 < open.size() ? index + 1 : 0;
            Connection candidate = open.get(index);
            ConnectionType.Fit fit = candidate.terms.type().fitForMessage(version, bulk);
            if (fit.compareTo(bestFit) > 0
                    || (fit == bestFit && best != null && candidate.sender.queuedBytes() < best.sender.queuedBytes())) {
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

    /** Of the payloads that have begun and not ended. */
    public long payloadBytesRead() {
        long sum = 0;
        for (int i = 0; i < open.size(); i++) {
            sum += open.get(i).receiver.consumedBytes();
        }
        return sum;
    }

    private @Nullable Connection withId(long id) {
        for (int i = 0; i < open.size(); i++) {
            if (open.get(i).terms.id() == id) {
                return open.get(i);
            }
        }
        return null;
    }

    private @Nullable Connection firstOf(ConnectionType type) {
        for (int i = 0; i < open.size(); i++) {
            if (open.get(i).terms.type() == type) {
                return open.get(i);
            }
        }
        return null;
    }

    private @Nullable Connection firstAt(InetAddress remote) {
        return open.stream()
                .filter(connection ->
                        connection.terms.socket().remoteAddress().getAddress().equals(remote))
                .findFirst()
                .orElse(null);
    }

    /** What the peer's TCP has acknowledged on the connections that still have frames for it, or whose ACKs are awaited. */
    public long bytesTaken() {
        long sum = 0;
        for (int i = 0; i < open.size(); i++) {
            Connection connection = open.get(i);
            if (connection.sender.hasFrames()
                    || (!acks.isEmpty() && connection.terms.type() != ConnectionType.CONTROL)) {
                sum += connection.terms.socket().deliveredBytes();
            }
        }
        return sum;
    }

    public void addPathSignals(PathSignals signals) {
        for (int i = 0; i < open.size(); i++) {
            open.get(i).sender.addPathSignals(signals);
        }
    }

    public void recall() {
        open.forEach(connection -> connection.sender.recall());
    }

    public void retune() {
        open.forEach(connection -> context.tunables().applyTo(connection.terms.socket()));
    }

    /** Closes them if one is past a deadline. */
    public void checkDeadlines() {
        String stall = findStall();
        if (stall != null) {
            context.count(Counter.TIMEOUTS);
            long seconds = TimeUnit.NANOSECONDS.toSeconds(context.timeoutNs());
            failed(Errno.ETIMEDOUT, HealthStatus.NETWORK_TIMEOUT, stall + " for " + seconds + " s");
        } else if (anyTrickles()) {
            context.count(Counter.TIMEOUTS);
            failed(Errno.ETIMEDOUT, HealthStatus.NETWORK_TIMEOUT, "a message has outlasted transaction_timeout");
        }
        keepAlive();
    }

    private @Nullable String findStall() {
        for (int i = 0; i < open.size(); i++) {
            if (open.get(i).receiver.isStalled()) {
                return "the rest of a frame has not come";
            }
            if (open.get(i).sender.isStalled()) {
                return "it has taken no data";
            }
        }
        return acks.isOverdue() ? "a zero-copy ACK has not come" : null;
    }

    /** A peer that moves a byte now and then would otherwise hold a buffer for ever. */
    private boolean anyTrickles() {
        long allowanceNs = context.trickleAllowanceNs();
        for (int i = 0; i < open.size(); i++) {
            if (open.get(i).receiver.isOverdueBy(allowanceNs)
                    || open.get(i).sender.isOverdueBy(allowanceNs)) {
                return true;
            }
        }
        return false;
    }

    public void keepAlive() {
        long quietNs = context.tunables().keepaliveNs();
        Connection connection = firstOf(ConnectionType.BULK_IN);
        if (quietNs == 0 || connection == null || version == Hello.V2) {
            return;
        }
        long dueNs = noKeepaliveBeforeNs;
        for (int i = 0; i < open.size(); i++) {
            dueNs = Math.max(dueNs, open.get(i).receiver.heardNs() + quietNs);
        }
        if (deadlines.isDue(dueNs)) {
            noKeepaliveBeforeNs = context.nowNs() + Math.max(quietNs, MIN_KEEPALIVE_GAP_NS);
            deadlines.wakeBy(noKeepaliveBeforeNs);
            connection.sender.enqueueKeepalive();
        }
    }

    /** Closes them if the HELLO comes from another incarnation or version of the peer, and says so. */
    public boolean closeIfStale(Hello hello) {
        boolean stale = areStale(hello);
        if (stale) {
            failed(Errno.ESTALE, HealthStatus.LOCAL_ERROR, "it has restarted, or changed its socklnd version");
        }
        return stale;
    }

    /** Closes all of them, as the peer will when it sees one close. The status is that of the queued messages. */
    @Override
    public void failed(int errno, HealthStatus status, @Nullable String cause) {
        if (cause != null) {
            context.warn("closed the connections to", peer, cause);
        }
        close(errno, status, HealthStatus.REMOTE_ERROR);
        acks.failAll(errno, HealthStatus.LOCAL_ERROR);
        onClosed.run();
    }

    /** A frame that TCP has not wholly taken cannot arrive. One that awaits its zero-copy ACK may have. */
    public void closeWithoutBlame(int errnoOfUnwritten, int errnoOfWritten, String cause) {
        if (!open.isEmpty()) {
            acks.failAll(errnoOfWritten, HealthStatus.NONE);
            close(errnoOfUnwritten, HealthStatus.NONE, HealthStatus.NONE);
            failed(errnoOfUnwritten, HealthStatus.NONE, cause);
        }
    }

    public void shutDown() {
        close(Errno.ESHUTDOWN, HealthStatus.LOCAL_ABORTED, HealthStatus.LOCAL_ABORTED);
        acks.failAll(Errno.ESHUTDOWN, HealthStatus.LOCAL_ERROR);
    }

    private void close(int errno, HealthStatus sendStatus, HealthStatus receiveStatus) {
        // The messages go last, since the router can end those that an exception leaves behind.
        List<Connection> closing = List.copyOf(open);
        open.clear();
        lastChosen = 0;
        closing.forEach(Connection::close);
        closing.forEach(connection -> connection.endMessages(errno, sendStatus, receiveStatus));
    }

    public void detach() {
        open.forEach(Connection::detach);
    }

    public void attach() {
        for (Connection connection : open) {
            connection.terms.socket().attach(context.loop(), connection);
            connection.sender.carryOn();
        }
    }

    @Override
    public void declare(HandoverFields fields) {
        version = fields.value("protocol", version);
        incarnation = fields.value("incarnation", incarnation);
        lastChosen = fields.value("lastChosen", lastChosen);
        noKeepaliveBeforeNs = fields.value("noKeepaliveBeforeNs", noKeepaliveBeforeNs);
        acks.declare(fields);
        fields.parts("connections", open, saved -> add(new ConnectionTerms(peer, saved)));
    }
}
