package io.lnet.api.io;

import io.lnet.api.ErrnoException;
import java.net.InetSocketAddress;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/** Makes non-blocking TCP sockets, all with TCP_NODELAY and SO_REUSEADDR. Any loop may call. */
@ProviderType
public interface Sockets {
    /**
     * Binds and listens at once, so that EADDRINUSE, EACCES and EADDRNOTAVAIL are thrown here. The calling loop then hands
     * each new socket, not yet attached, to the acceptor.
     */
    Listener listen(EventLoop loop, InetSocketAddress address, int backlog, Consumer<StreamSocket> acceptor)
            throws ErrnoException;

    /**
     * Binds (port 0 picks any) and starts to connect. Attach the socket and ask to write: it turns writable once it is
     * connected, and a failure arrives as {@link SocketHandler#onError}. A taken source port throws EADDRINUSE or
     * EADDRNOTAVAIL, and a privileged one without the right throws EACCES.
     */
    StreamSocket connect(InetSocketAddress local, InetSocketAddress remote) throws ErrnoException;

    /** An empty pipe for a payload of any size, if the host grants another. It lasts as long as the platform. */
    Pipe openPipe() throws ErrnoException;
}
