package io.lnet.api.io;

import java.net.InetSocketAddress;
import java.util.function.Consumer;

/** A listening socket. Only its loop may call. */
public interface Listener {
    InetSocketAddress address();

    /** Replaces the acceptor, so that the socket can outlive the code that opened it. */
    void acceptor(Consumer<StreamSocket> acceptor);

    /** Closing twice does nothing. */
    void close();
}
