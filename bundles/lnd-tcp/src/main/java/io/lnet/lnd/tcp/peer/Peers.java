package io.lnet.lnd.tcp.peer;

import io.lnet.api.IpText;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.LndHost;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.lnd.tcp.state.LaneContext;
import io.lnet.lnd.tcp.transfer.Connections;
import io.lnet.lnd.tcp.transfer.Transmits;
import io.lnet.lnd.tcp.transfer.Workspace;
import io.lnet.lnd.tcp.wire.ConnectionType;
import io.lnet.lnd.tcp.wire.Hello;
import java.net.InetAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A lane's peers, and the admission of the connections that they dial. */
public final class Peers implements Peer.Table, HandedOver {
    private final LaneContext context;
    private final Workspace workspace;
    private final Transmits transmits;
    private final Map<Nid, Peer> byNid = new LinkedHashMap<>();
    private long lastConnectionId;

    public Peers(LaneContext context, Workspace workspace) {
        this.context = context;
        this.workspace = workspace;
        this.transmits = new Transmits(context.host());
    }

    public @Nullable Peer find(Nid nid) {
        return byNid.get(nid);
    }

    public Peer findOrCreate(Nid nid) {
        Peer peer = byNid.get(nid);
        if (peer == null) {
            peer = add(nid);
            context.count(Counter.PEERS);
        }
        return peer;
    }

    private Peer add(Nid nid) {
        Peer peer = new Peer(context, workspace, transmits, this, nid);
        byNid.put(nid, peer);
        return peer;
    }

    /** Takes a detached socket whose HELLO has been read, and answers it. */
    public void accept(StreamSocket socket, Hello hello, boolean niIsFull) {
        Peer known = byNid.get(hello.source());
        if (known != null && wouldTakeOver(socket, hello.source(), known.connections())) {
            refuse(socket, hello.source(), hello.version());
        } else if (niIsFull && (known == null || !known.connections().areStale(hello))) {
            // The old connections of a peer that has restarted must not keep it out.
            context.count(Counter.CONNECTIONS_OVER_LIMIT);
            context.warn("refused a connection from", hello.source(), "the NI has as many as max_connections allows");
            refuse(socket, hello.source(), hello.version());
        } else {
            int refusedIn = findOrCreate(hello.source()).accept(socket, hello);
            if (refusedIn != 0) {
                refuse(socket, hello.source(), refusedIn);
            }
        }
    }

    /** A NID that is connected at its own address is not for another address to claim. Behind NAT it never is. */
    private boolean wouldTakeOver(StreamSocket socket, Nid claimed, Connections connections) {
        InetAddress claimant = socket.remoteAddress().getAddress();
        if (!claimed.hasIpAddress()
                || claimant.equals(claimed.ipAddress())
                || !connections.probeAt(claimed.ipAddress())) {
            return false;
        }
        String cause = "it comes from " + IpText.of(claimant) + ", and that NID is connected at "
                + IpText.of(claimed.ipAddress());
        context.warn("refused a connection as", claimed, cause);
        return true;
    }

    private void refuse(StreamSocket socket, Nid peer, int version) {
        context.count(Counter.REFUSALS_SENT);
        workspace
                .handshakeIo()
                .writeLastWords(
                        socket,
                        context.hello(version, peer, ConnectionType.NONE).encode());
        socket.close();
    }

    @Override
    public long newConnectionId() {
        return ++lastConnectionId;
    }

    /** Whether it has its share of max_peer_nids. */
    @Override
    public boolean isCrowded() {
        LndHost router = context.router();
        return byNid.size()
                > router.global().get(GlobalKey.MAX_PEER_NIDS)
                        / router.platform().loopsServing(context.nid().net());
    }

    @Override
    public void forget(Nid nid) {
        byNid.remove(nid);
        context.count(Counter.PEERS, -1);
    }

    public void retune() {
        byNid.values().forEach(Peer::retune);
    }

    public void shutDown() {
        byNid.values().forEach(Peer::shutDown);
        byNid.clear();
    }

    public void detach() {
        byNid.values().forEach(Peer::detach);
    }

    public void attach() {
        byNid.values().forEach(Peer::attach);
    }

    @Override
    public void declare(HandoverFields fields) {
        lastConnectionId = fields.value("lastConnectionId", lastConnectionId);
        fields.parts("peers", byNid.values(), saved -> add(saved.get(Peer.NID)));
    }
}
