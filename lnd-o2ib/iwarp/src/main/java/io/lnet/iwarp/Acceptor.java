package io.lnet.iwarp;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.Listener;
import io.lnet.api.io.Sockets;
import io.lnet.api.io.StreamSocket;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.BiConsumer;

/** A listening socket, and its connections that have not yet sent their MPA request. */
final class Acceptor {
    static final int DEFAULT_LIMIT = 1024;

    private final Workspace workspace;
    private final BiConsumer<StreamSocket, MpaFrame> onRequest;
    private final SequencedMap<StreamSocket, MpaExchange> silent = new LinkedHashMap<>();
    private final Listener listener;

    /** Beyond this the oldest makes way, so that silent connections can neither use up descriptors nor keep others out. */
    int limit = DEFAULT_LIMIT;

    long overLimit;

    /** A request comes with its socket, detached. */
    Acceptor(
            Workspace workspace,
            Sockets sockets,
            InetSocketAddress address,
            int backlog,
            BiConsumer<StreamSocket, MpaFrame> onRequest)
            throws ErrnoException {
        this.workspace = workspace;
        this.onRequest = onRequest;
        listener = sockets.listen(workspace.loop, address, backlog > 0 ? backlog : DEFAULT_LIMIT, this::accepted);
    }

    InetSocketAddress address() {
        return listener.address();
    }

    void close() {
        listener.close();
        silent.values().forEach(MpaExchange::close);
        silent.clear();
    }

    private void accepted(StreamSocket socket) {
        while (silent.size() >= limit) {
            overLimit++;
            Map.Entry<StreamSocket, MpaExchange> oldest = silent.pollFirstEntry();
            workspace.warnClosing(
                    oldest.getKey().remoteAddress(),
                    "it is the oldest of " + limit + " with no MPA request (max_handshakes)");
            oldest.getValue().close();
        }
        MpaExchange exchange = new MpaExchange(workspace, socket, MpaExchange.TIMEOUT_NS, errno -> {
            silent.remove(socket);
            if (errno == Errno.ETIMEDOUT) {
                workspace.warnClosing(socket.remoteAddress(), "it sent no MPA request in time");
            }
        });
        silent.put(socket, exchange);
        exchange.receive(false, request -> {
            silent.remove(socket);
            requested(exchange.release(), request);
        });
    }

    private void requested(StreamSocket socket, MpaFrame request) {
        String problem = request.unsupported();
        if (problem == null) {
            onRequest.accept(socket, request);
        } else {
            workspace.warnClosing(socket.remoteAddress(), problem);
            MpaExchange.sendAndClose(workspace, socket, request.rejection(new byte[0]));
        }
    }
}
