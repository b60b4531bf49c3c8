package io.lnet.api.io;

import java.net.InetSocketAddress;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/** A listening socket. Only its loop may call. */
@ProviderType
public interface Listener {
    InetSocketAddress address();

    /** Replaces the acceptor and ends a pause, so that the socket can outlive the code that opened it. */
    void acceptor(Consumer<StreamSocket> acceptor);

    /** Forgets the acceptor. Callers wait in the backlog until there is another. */
    void pause();

    /** Closing twice does nothing. */
    void close();
}
