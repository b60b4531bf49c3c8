package io.lnet.router.local;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.memory.Memory;
import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Completion;
import io.lnet.internal.endpoint.Endpoint;
import io.lnet.internal.endpoint.PortalHandler;
import io.lnet.internal.endpoint.Target;
import io.lnet.router.forward.RouterLoop;
import io.lnet.router.forward.Transit;
import io.lnet.router.path.Path;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** This node as the source and the target of PUTs and GETs. Any thread may call. */
public final class LocalEndpoint implements Endpoint {
    /** The patience of a request that waits for as long as the transaction timeout allows. */
    public static final long FULL_PATIENCE = Long.MAX_VALUE;

    private final Memory memory;
    private final Tables tables;
    private final List<RouterLoop> loops;
    private final Responses responses;
    private final Portals portals = new Portals();
    private volatile boolean closed;

    public LocalEndpoint(Memory memory, Tables tables, List<RouterLoop> loops, Responses responses) {
        this.memory = memory;
        this.tables = tables;
        this.loops = loops;
        this.responses = responses;
    }

    @Override
    public Memory memory() {
        return memory;
    }

    @Override
    public void put(Target target, long headerData, Buffer payload, boolean acknowledged, Completion completion) {
        Header header =
                new Header().asPut(target.portal(), target.matchBits(), target.offset(), headerData, payload.length());
        start(target, header, payload, acknowledged, kindOf(target), null, FULL_PATIENCE, completion);
    }

    @Override
    public void get(Target target, Buffer sink, Completion completion) {
        start(target, getHeader(target, sink), sink, true, kindOf(target), null, FULL_PATIENCE, completion);
    }

    /** A GET to exactly that NID, from a given NI or any. */
    public void ping(Target target, @Nullable Ni source, Buffer sink, Completion completion) {
        start(target, getHeader(target, sink), sink, true, Path.Kind.PING, source, FULL_PATIENCE, completion);
    }

    /** Like {@link #ping}, but it is never resent and may time out early. */
    public void probe(Target target, @Nullable Ni source, long patienceNs, Buffer sink, Completion completion) {
        start(target, getHeader(target, sink), sink, true, Path.Kind.PROBE, source, patienceNs, completion);
    }

    @Override
    public boolean isSameNode(Nid one, Nid other) {
        PeerNi known = tables.peers().find(one);
        return one.equals(other) || (known != null && known.peer().has(other));
    }

    @Override
    public Runnable serve(int portal, PortalHandler handler) {
        if (portal < 1 || portal >= Portals.COUNT) {
            throw new IllegalArgumentException("portal " + portal + " is outside 1-" + (Portals.COUNT - 1));
        }
        return portals.serve(portal, handler);
    }

    /** Serves portal 0, which is LNet's own. */
    public void serveReserved(PortalHandler handler) {
        portals.serve(0, handler);
    }

    /** On the sender's loop: takes a message addressed to this node, if anything wants it. */
    public boolean deliver(Transit arrival) {
        Header header = arrival.header();
        if (header.type() == MessageType.ACK || header.type() == MessageType.REPLY) {
            return responses.accept(arrival);
        }
        Match match = portals.match(header);
        if (match == null) {
            return false;
        }
        PeerNi source = tables.peers().find(header.source());
        if (source != null && source.preferredSource() == null && header.portal() != 0) {
            source.preferSource(arrival.arrivalNi());
        }
        match.take(arrival);
        return true;
    }

    /** From now on every PUT and GET fails at once, on the caller's thread, since the loops may be gone. */
    public void close() {
        closed = true;
    }

    private static Header getHeader(Target target, Buffer sink) {
        return new Header().asGet(target.portal(), target.matchBits(), target.offset(), sink.length());
    }

    private static Path.Kind kindOf(Target target) {
        return target.portal() == 0 ? Path.Kind.CONTROL : Path.Kind.REQUEST;
    }

    private void start(
            Target target,
            Header header,
            Buffer buffer,
            boolean awaitsResponse,
            Path.Kind kind,
            @Nullable Ni source,
            long patienceNs,
            Completion completion) {
        if (buffer.length() > Header.MTU) {
            throw new IllegalArgumentException(buffer.length() + " bytes exceed LNet's limit of " + Header.MTU);
        }
        if (closed) {
            completion.completed(Errno.ESHUTDOWN, 0);
            return;
        }
        Nid nid = target.nid();
        header.destination(nid).source(Nid.ANY);
        RouterLoop loop = loops.get(tables.peers().loopOf(nid));
        loop.events().execute(() -> {
            if (nid.equals(Nid.LOOPBACK) || tables.topology().isLocal(nid)) {
                int errno = source == null || source.net() == nid.netValue()
                        ? loop.faultOfLoopBack(header.source(source == null ? nid : source.nid()))
                        : Errno.EHOSTUNREACH;
                if (errno == 0) {
                    loopBack(header, buffer, completion);
                } else {
                    completion.completed(errno, 0);
                }
                return;
            }
            Ni from = source == null ? tables.topology().ni(target.source()) : source;
            if (from == null && !target.source().equals(Nid.ANY)) {
                completion.completed(Errno.EADDRNOTAVAIL, 0);
                return;
            }
            Operation operation =
                    new Operation(responses, header.type(), target.portal(), buffer, awaitsResponse, completion);
            if (operation.awaitsResponse()) {
                responses.await(operation, header, loop.events().nowNs(), patienceNs);
            }
            Transit message = loop.newMessage();
            message.header().copyFrom(header);
            message.control(target.portal() == 0);
            message.path().reset(kind, nid, from);
            message.lend(operation, buffer.slab(), buffer.offset(), buffer.length());
            loop.send(message);
        });
    }

    private void loopBack(Header request, Buffer own, Completion completion) {
        Match match = portals.match(request);
        if (match == null) {
            completion.completed(Errno.ENODATA, 0);
            return;
        }
        Buffer served = match.range();
        Buffer from = request.type() == MessageType.PUT ? own : served;
        Buffer to = request.type() == MessageType.PUT ? served : own;
        MemorySegment.copy(from.memory(), 0, to.memory(), 0, served.length());
        match.complete(0);
        completion.completed(0, served.length());
    }
}
