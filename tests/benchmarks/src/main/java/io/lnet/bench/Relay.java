package io.lnet.bench;

import io.lnet.api.Nid;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands between the router and a server, so that a rail can be slowed or cut without root. The two have different accept
 * ports, so each dials the relay, which passes the connection on to the other's real port.
 */
final class Relay implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Relay.class);

    /** Like a switch, it holds little. The sender's socket buffer stays the kernel's to size. */
    private static final int BUFFER_BYTES = 128 << 10;

    private final int routerPort;
    private final int serverPort;
    private final Map<InetAddress, Cable> cables = new ConcurrentHashMap<>();
    private final Map<Nid, ServerSocket> listeners = new ConcurrentHashMap<>();

    Relay(int routerPort, int serverPort) {
        this.routerPort = routerPort;
        this.serverPort = serverPort;
    }

    /** Every connection must have an end with a cable. */
    Cable cableAt(Nid nid) {
        return cables.computeIfAbsent(nid.ipAddress(), address -> new Cable());
    }

    void standBeforeRouter(Nid nid) throws IOException {
        listen(nid, serverPort, routerPort);
    }

    void standBeforeServer(Nid nid) throws IOException {
        cableAtIfAny(nid).ifPresent(Cable::mend);
        listen(nid, routerPort, serverPort);
    }

    /** Breaks the connections of that NID, and refuses new ones. */
    void cut(Nid nid) throws IOException {
        ServerSocket listener = listeners.remove(nid);
        if (listener != null) {
            listener.close();
        }
        cableAt(nid).cut();
    }

    @Override
    public void close() throws IOException {
        for (Nid nid : List.copyOf(listeners.keySet())) {
            cut(nid);
        }
    }

    private Optional<Cable> cableAtIfAny(Nid nid) {
        return Optional.ofNullable(cables.get(nid.ipAddress()));
    }

    private void listen(Nid nid, int dialledPort, int realPort) throws IOException {
        ServerSocket listener = new ServerSocket();
        listeners.put(nid, listener);
        listener.setReceiveBufferSize(BUFFER_BYTES);
        listener.bind(new InetSocketAddress(nid.ipAddress(), dialledPort));
        inBackground(() -> {
            while (true) {
                Socket caller = listener.accept();
                inBackground(() -> join(caller, realPort));
            }
        });
    }

    private void join(Socket caller, int realPort) throws IOException, InterruptedException {
        try (caller;
                Socket callee = new Socket()) {
            Cable cable = Objects.requireNonNull(
                    cables.getOrDefault(caller.getInetAddress(), cables.get(caller.getLocalAddress())));
            cable.carry(caller);
            cable.carry(callee);
            callee.setReceiveBufferSize(BUFFER_BYTES);
            callee.bind(new InetSocketAddress(caller.getInetAddress(), 0));
            callee.connect(new InetSocketAddress(caller.getLocalAddress(), realPort));
            boolean callsServer = realPort == serverPort;
            inBackground(() -> copy(callee, caller, cable, !callsServer));
            copy(caller, callee, cable, callsServer);
        }
    }

    private static void copy(Socket from, Socket to, Cable cable, boolean limited)
            throws IOException, InterruptedException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] bytes = new byte[BUFFER_BYTES];
            InputStream in = from.getInputStream();
            try {
                for (int length = in.read(bytes); length >= 0; length = in.read(bytes)) {
                    cable.awaitUnpaused();
                    if (limited) {
                        cable.cross(length);
                    }
                    to.getOutputStream().write(bytes, 0, length);
                }
            } finally {
                // Nor does a close cross a paused cable.
                cable.awaitUnpaused();
            }
        }
    }

    private interface Job {
        void run() throws IOException, InterruptedException;
    }

    private static void inBackground(Job job) {
        Thread.ofPlatform().daemon().name("relay").start(() -> {
            try {
                job.run();
            } catch (IOException | InterruptedException e) {
                LOG.debug("A relayed socket has closed", e);
            }
        });
    }
}
