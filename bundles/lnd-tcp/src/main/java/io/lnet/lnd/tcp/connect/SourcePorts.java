package io.lnet.lnd.tcp.connect;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.Sockets;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.LndHost;
import io.lnet.lnd.tcp.wire.ConnectionType;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Chooses where to dial from. A Lustre node takes a peer for a real node only if its source port is privileged. */
final class SourcePorts {
    static final int HIGHEST_PRIVILEGED = 1023;

    private static final int LOWEST = 512;

    private SourcePorts() {}

    static StreamSocket connect(LndHost router, Nid from, Nid to, ConnectionType type) throws ErrnoException {
        Sockets sockets = router.platform().sockets();
        InetAddress local = from.ipAddress();
        InetSocketAddress remote =
                new InetSocketAddress(to.ipAddress(), router.global().get(AcceptPorts.keyFor(type, router.global())));
        int errno = 0;
        for (int port = HIGHEST_PRIVILEGED; port >= LOWEST && errno != Errno.EACCES; port--) {
            try {
                return sockets.connect(new InetSocketAddress(local, port), remote);
            } catch (ErrnoException e) {
                errno = e.errno();
                if (errno != Errno.EADDRINUSE && errno != Errno.EADDRNOTAVAIL && errno != Errno.EACCES) {
                    throw e;
                }
            }
        }
        if (router.global().isOn(GlobalKey.TRUST_HIGH_PORTS)) {
            return sockets.connect(new InetSocketAddress(local, 0), remote);
        }
        throw new ErrnoException(
                errno == Errno.EACCES
                        ? "a privileged source port needs CAP_NET_BIND_SERVICE (or set trust_high_ports on every node)"
                        : "no source port from " + LOWEST + " to " + HIGHEST_PRIVILEGED + " can be used",
                errno);
    }
}
