package io.lnet.lnd.tcp.connect;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.SocketHandler;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.io.Timer;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverKey;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.lnd.tcp.wire.ConnectionRequest;
import io.lnet.lnd.tcp.wire.ConnectionType;
import io.lnet.lnd.tcp.wire.HandshakeIo;
import io.lnet.lnd.tcp.wire.Hello;
import io.lnet.lnd.tcp.wire.UnknownVersion;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An accepted socket on the control loop, until its connection request and HELLO have been read. Each of the two has one
 * deadline however its bytes arrive, so trickling does not hold a socket open.
 */
final class InboundHandshake implements SocketHandler, HandedOver {
    static final HandoverKey<StreamSocket> SOCKET = new HandoverKey<>("socket", StreamSocket.class);

    private final Owner owner;
    private final EventLoop loop;
    private final HandshakeIo io;
    private final StreamSocket socket;
    private final Timer timer;
    private final ByteBuffer received = ByteBuffer.allocate(Hello.MAX_BYTES);
    /** Null until the connection request has named it. */
    private @Nullable Nid target;

    private long deadlineNs;

    /** The listener that accepted the socket. */
    interface Owner {
        long timeoutNs();

        @Nullable
        AcceptingNi ni(Nid nid);

        void ended(InboundHandshake handshake);

        void reportWrongNet(StreamSocket socket, Nid named);

        void reject(StreamSocket socket, String cause);
    }

    InboundHandshake(Owner owner, EventLoop loop, HandshakeIo io, StreamSocket socket) {
        this.owner = owner;
        this.loop = loop;
        this.io = io;
        this.socket = socket;
        this.timer = loop.newTimer(this::expire);
    }

    void start() {
        socket.attach(loop, this);
        expectNextPart();
    }

    private void expectNextPart() {
        received.clear();
        deadlineNs = loop.nowNs() + owner.timeoutNs();
        timer.scheduleAt(deadlineNs);
    }

    @Override
    public void onReadable() {
        try {
            if (target == null) {
                readRequest();
            }
            if (target != null) {
                readHello(ni(target));
            }
        } catch (UnknownVersion e) {
            answerInOurVersion();
            reject(e.getMessage());
        } catch (ProtocolViolation e) {
            reject(e.getMessage());
        } catch (ErrnoException e) {
            onError(e.errno());
        }
    }

    private void readRequest() throws ProtocolViolation, UnknownVersion, ErrnoException {
        while (received.position() < ConnectionRequest.length(received)) {
            if (!io.read(socket, received, ConnectionRequest.length(received))) {
                return;
            }
        }
        target = ni(ConnectionRequest.decode(received).target()).nid();
        expectNextPart();
    }

    private AcceptingNi ni(Nid wanted) throws ProtocolViolation {
        AcceptingNi ni = owner.ni(wanted);
        if (ni == null) {
            owner.reportWrongNet(socket, wanted);
            throw new ProtocolViolation("it asks for " + wanted + ", which is no NI at this address");
        }
        return ni;
    }

    private void readHello(AcceptingNi ni) throws ProtocolViolation, UnknownVersion, ErrnoException {
        Hello hello = io.readHello(socket, received);
        if (hello == null) {
            return;
        }
        if (ni.nid().isLarge() && hello.version() != Hello.V4) {
            throw new UnknownVersion("it speaks socklnd version " + hello.version() + ", and IPv6 needs version 4");
        }
        if (hello.type() == ConnectionType.NONE) {
            throw new ProtocolViolation("its HELLO names no connection type");
        }
        if (!hello.source().net().equals(ni.nid().net()) || hello.source().equals(ni.nid())) {
            owner.reportWrongNet(socket, hello.source());
            throw new ProtocolViolation(
                    "it claims to be " + hello.source() + ", which cannot be a peer of " + ni.nid());
        }
        end();
        socket.detach();
        ni.handToLane(socket, hello);
    }

    private void answerInOurVersion() {
        AcceptingNi ni = target == null ? null : owner.ni(target);
        io.writeLastWords(
                socket,
                ni == null
                        ? new ConnectionRequest(new Nid(0)).encode()
                        : Hello.of(
                                        ni.nid().isLarge() ? Hello.V4 : Hello.V3,
                                        ni.nid(),
                                        Nid.ANY,
                                        ni.incarnation(),
                                        ConnectionType.NONE)
                                .encode());
    }

    @Override
    public void onWritable() {
        socket.wantWrite(false);
    }

    @Override
    public void onError(int errno) {
        reject("it ended before its " + awaitedPart() + ": " + Errno.describe(errno));
    }

    private void expire() {
        reject("its " + awaitedPart() + " did not arrive within accept_timeout");
    }

    private String awaitedPart() {
        return target == null ? "connection request" : "HELLO";
    }

    void abandon() {
        end();
        socket.close();
    }

    void reject(@Nullable String cause) {
        end();
        owner.reject(socket, String.valueOf(cause));
    }

    private void end() {
        timer.cancel();
        owner.ended(this);
    }

    boolean asksFor(Nid nid) {
        return nid.equals(target);
    }

    void detach() {
        timer.cancel();
        socket.detach();
    }

    void attach() {
        socket.attach(loop, this);
        timer.scheduleAt(deadlineNs);
    }

    @Override
    public void declare(HandoverFields fields) {
        fields.fixed(SOCKET, socket);
        target = fields.optional("target", Nid.class, target);
        deadlineNs = fields.pausedTime("deadlineNs", deadlineNs);
        HandshakeIo.declare(fields, "received", received);
    }
}
