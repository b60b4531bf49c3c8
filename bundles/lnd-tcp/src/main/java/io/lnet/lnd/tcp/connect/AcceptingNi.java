package io.lnet.lnd.tcp.connect;

import io.lnet.api.Nid;
import io.lnet.api.io.StreamSocket;
import io.lnet.lnd.tcp.wire.Hello;

/** An NI, as the handshakes at its address see it. */
public interface AcceptingNi {
    Nid nid();

    long incarnation();

    /** Moves a detached socket to the loop of the peer that its HELLO names, which answers it. */
    void handToLane(StreamSocket socket, Hello hello);
}
