package io.lnet.lnd.o2ib.connect;

import com.ibm.disni.verbs.RdmaCm;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.support.LimitedLog;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.lnd.o2ib.connection.ConnectionState;
import io.lnet.lnd.o2ib.state.Counter;
import io.lnet.lnd.o2ib.state.EventCounters;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.lnd.o2ib.wire.Hello;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.lnd.o2ib.wire.Reject;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.Device;
import io.lnet.verbs.EventChannel;
import io.lnet.verbs.EventHandler;
import io.lnet.verbs.Teardown;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Screens connect requests on the control loop, and passes each good one to the lane that owns its peer. */
final class Acceptor implements EventHandler {
    private static final int PRIVILEGED_PORT_LIMIT = 1024;

    private final LndHost host;
    private final Owner adapter;
    private final InetAddress address;
    private final boolean iwarp;
    private final EventCounters counters;
    private final LimitedLog log;
    private final EventChannel channel;
    private final CmId listener;

    /** The adapter that it listens on. */
    interface Owner {
        @Nullable
        ListeningNi listeningAs(long nid);

        void removed();

        void followAddress();
    }

    Acceptor(
            LndHost host,
            Owner adapter,
            CmId listener,
            InetAddress address,
            boolean iwarp,
            EventCounters counters,
            LimitedLog log) {
        this.address = address;
        this.iwarp = iwarp;
        this.counters = counters;
        this.log = log;
        this.host = host;
        this.adapter = adapter;
        this.channel = listener.getCmChannel();
        this.listener = listener;
    }

    static CmId listen(LndHost host, Device device, InetSocketAddress address) throws IOException {
        EventChannel channel = device.createEventChannel(host.platform().control());
        CmId listener = null;
        try {
            listener = channel.createId(RdmaCm.RDMA_PS_TCP);
            listener.bindAddr(address);
            listener.listen(host.global().get(GlobalKey.ACCEPT_BACKLOG));
            listener.limitHandshakes(host.global().get(GlobalKey.MAX_HANDSHAKES));
        } catch (IOException e) {
            if (listener != null) {
                Teardown.destroy(listener);
            }
            Teardown.attempt("destroy an event channel", channel::destroyEventChannel);
            throw e;
        }
        return listener;
    }

    /** Tells the provider of a limit that has been changed. */
    void refreshLimit() {
        listener.limitHandshakes(host.global().get(GlobalKey.MAX_HANDSHAKES));
    }

    void close() {
        Teardown.destroy(listener);
        Teardown.attempt("destroy an event channel", channel::destroyEventChannel);
    }

    @Override
    public void onCmEvent(CmEvent event) {
        CmTable.Action action = CmTable.action(event.type(), ConnectionState.LISTENING);
        boolean newId =
                !event.id().equals(listener) && event.id().getCmChannel().equals(channel);
        if (action == CmTable.Action.SCREEN && newId) {
            screen(event);
        } else if (action == CmTable.Action.REMOVE) {
            adapter.removed();
        } else {
            counters.countIgnored(event.type());
            if (action == CmTable.Action.FOLLOW) {
                adapter.followAddress();
            }
            if (action != CmTable.Action.QUIET) {
                log.warn("ignored {} in state {}", event, ConnectionState.LISTENING);
            }
        }
    }

    @Override
    public void onQueuePairEvent(CmId id, AsyncEvent event) {
        counters.count(event);
        log.warn("ignored {} in state {}", event, ConnectionState.LISTENING);
    }

    /** The lanes make the queue pairs. */
    @Override
    public void onQueuePairRefused(CmId id, int errno) {}

    private void screen(CmEvent event) {
        CmId id = event.id();
        ListeningNi ni = null;
        try {
            Hello request = Hello.decode(event.privateData());
            ni = adapter.listeningAs(request.destinationNid());
            if (ni == null) {
                Nid wanted = new Nid(request.destinationNid());
                boolean mayYetStart = wanted.net().type() == NetType.O2IB
                        && wanted.ipAddress().equals(address);
                host.reportWrongNet(((InetSocketAddress) id.getDestination()).getAddress(), wanted);
                refuse(id, null, mayYetStart ? Reject.Reason.EARLY : Reject.Reason.FATAL, wanted + " is no NI here");
            } else if (admits(id, ni, request)) {
                id.moveTo(ni.channelOf(host.loopOf(new Nid(request.sourceNid())).index()));
            }
        } catch (ProtocolViolation e) {
            refuse(id, null, Reject.Reason.FATAL, String.valueOf(e.getMessage()));
        } catch (IOException e) {
            refuse(id, ni, Reject.Reason.NO_RESOURCES, String.valueOf(e.getMessage()));
        }
    }

    /** A kernel initiator on iWARP never retries after a reject, so there the lane lowers its limits instead. */
    private boolean admits(CmId id, ListeningNi ni, Hello request) throws IOException {
        Limits asked = request.limits();
        if (ni.tunablesInForce().requirePrivilegedPort()
                && ((InetSocketAddress) id.getDestination()).getPort() >= PRIVILEGED_PORT_LIMIT) {
            refuse(id, ni, Reject.Reason.FATAL, "its port is not privileged");
        } else if (request.version() != Frame.VERSION) {
            refuse(id, ni, Reject.Reason.CONN_UNCOMPAT, "it speaks version 1 of the protocol");
        } else if (request.destinationStamp() != 0
                && request.destinationStamp() != ni.state().stamp()) {
            refuse(id, ni, Reject.Reason.CONN_STALE, "it knew this NI before a restart");
        } else if (request.type() != FrameType.CONNREQ) {
            refuse(id, ni, Reject.Reason.FATAL, "it sent a " + request.type());
        } else if (!ni.state().sharesNetWith(request.sourceNid())) {
            host.reportWrongNet(((InetSocketAddress) id.getDestination()).getAddress(), new Nid(request.sourceNid()));
            refuse(id, ni, Reject.Reason.FATAL, new Nid(request.sourceNid()) + " is on another net");
        } else if (!iwarp && asked.queueDepth() > ni.tunablesInForce().peerCredits()) {
            refuse(id, ni, Reject.Reason.MSG_QUEUE_SIZE, "it asked for a queue depth of " + asked.queueDepth());
        } else if (!iwarp && asked.maxFragments() > Frame.MAX_FRAGMENTS) {
            refuse(id, ni, Reject.Reason.RDMA_FRAGS, "it asked for " + asked.maxFragments() + " fragments");
        } else if (asked.maxMessageBytes() > Frame.MAX_BYTES || asked.queueDepth() < 1 || asked.maxFragments() < 1) {
            refuse(id, ni, Reject.Reason.FATAL, "it asked for " + asked);
        } else {
            return true;
        }
        return false;
    }

    private void refuse(CmId id, @Nullable ListeningNi ni, Reject.Reason reason, String cause) {
        counters.add(Counter.REJECTS_SENT, 1);
        log.warn("refused a connection from {} as {}: {}", Handles.peerOf(id), reason.label(), cause);
        Handles.reject(
                id,
                ni == null
                        ? new Reject(Frame.VERSION, reason, 0, Limits.of(0, 0))
                        : ni.state().reject(reason, ni.tunablesInForce()));
    }
}
