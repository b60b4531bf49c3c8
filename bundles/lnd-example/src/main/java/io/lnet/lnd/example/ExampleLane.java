package io.lnet.lnd.example;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.Nid;
import io.lnet.api.io.Platform;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverFormat;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.lnd.tunables.TunableValues;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** An NI's connections on one loop. */
final class ExampleLane implements Lane, HandedOver {
    static final HandoverFormat FORMAT = new HandoverFormat(1, 1);

    private final Platform platform;
    private final LaneHost host;
    private final Nid nid;
    private final int port;
    private final long timeoutNs;
    private final Map<Nid, Outgoing> outgoing = new LinkedHashMap<>();

    /** By the token of their arrivals. */
    private final Map<Long, Incoming> incoming = new LinkedHashMap<>();

    private long lastToken;
    private boolean closed;

    ExampleLane(Platform platform, LaneHost host, Nid nid, TunableValues tunables) {
        this.platform = platform;
        this.host = host;
        this.nid = nid;
        this.port = tunables.integer("port");
        this.timeoutNs = TimeUnit.SECONDS.toNanos(tunables.integer("timeout"));
    }

    void accept(Nid peer, StreamSocket socket) {
        if (closed) {
            socket.close();
        } else {
            addIncoming(++lastToken, Connection.Identity.open(peer, socket, platform.memory()))
                    .attach();
        }
    }

    private Incoming addIncoming(long token, Connection.Identity identity) {
        Incoming connection =
                new Incoming(host, platform.memory(), identity, timeoutNs, () -> incoming.remove(token), token);
        incoming.put(token, connection);
        return connection;
    }

    private Outgoing addOutgoing(Connection.Identity identity) {
        Outgoing connection =
                new Outgoing(host, platform.memory(), identity, timeoutNs, () -> outgoing.remove(identity.peer()));
        outgoing.put(identity.peer(), connection);
        return connection;
    }

    @Override
    public void send(Message message) {
        Nid peer = message.neighbour();
        Outgoing connection = outgoing.get(peer);
        try {
            if (connection == null) {
                StreamSocket socket = platform.sockets()
                        .connect(
                                new InetSocketAddress(nid.ipAddress(), 0),
                                new InetSocketAddress(peer.ipAddress(), port));
                connection = addOutgoing(Connection.Identity.open(peer, socket, platform.memory()));
                connection.attach();
            }
            connection.send(message);
        } catch (ErrnoException e) {
            host.sent(message, e.errno(), HealthStatus.LOCAL_ERROR);
        }
    }

    @Override
    public void resume(Message message) {
        Incoming connection = incoming.get(message.token());
        if (connection == null) {
            host.received(message, Errno.ECONNABORTED, HealthStatus.NONE);
        } else {
            connection.resume();
        }
    }

    @Override
    public long sendProgress(Nid neighbour) {
        Outgoing connection = outgoing.get(neighbour);
        return connection == null ? 0 : connection.identity.socket().deliveredBytes();
    }

    @Override
    public long receiveProgress(Nid neighbour) {
        return incoming.values().stream()
                .filter(each -> each.identity.peer().equals(neighbour))
                .mapToLong(Incoming::bytesRead)
                .sum();
    }

    @Override
    public void recall(Nid neighbour) {
        Outgoing connection = outgoing.get(neighbour);
        if (connection != null) {
            connection.recall();
        }
    }

    @Override
    public void abandon(Nid neighbour) {
        all().stream()
                .filter(each -> each.identity.peer().equals(neighbour))
                .forEach(each -> each.close(Errno.ECANCELED, HealthStatus.NONE));
    }

    @Override
    public void close(Runnable whenClosed) {
        closed = true;
        all().forEach(each -> each.close(Errno.ESHUTDOWN, HealthStatus.LOCAL_ABORTED));
        whenClosed.run();
    }

    private List<Connection> all() {
        return Stream.<Connection>concat(outgoing.values().stream(), incoming.values().stream())
                .toList();
    }

    @Override
    public Handover suspend() {
        all().forEach(Connection::detach);
        return FORMAT.write(host.loop().nowNs(), this);
    }

    @Override
    public void declare(HandoverFields fields) {
        lastToken = fields.value("lastToken", lastToken);
        fields.parts("outgoing", outgoing.values(), saved -> addOutgoing(new Connection.Identity(saved)));
        fields.parts(
                "incoming",
                incoming.values(),
                saved -> addIncoming(saved.get(Incoming.TOKEN), new Connection.Identity(saved)));
    }

    @Override
    public void commit() {
        all().forEach(Connection::attach);
    }
}
