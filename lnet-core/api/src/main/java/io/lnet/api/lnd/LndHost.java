package io.lnet.api.lnd;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalSettings;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import java.net.InetAddress;
import org.osgi.annotation.versioning.ProviderType;

/** What a router lends to an LND. Any loop may call. */
@ProviderType
public interface LndHost {
    Platform platform();

    /** The loop that owns a neighbour: all its connections live there, and all sends to it are made there. */
    EventLoop loopOf(Nid neighbour);

    /** The loop that many places after the neighbour's own, in the ring of those that serve its net. */
    EventLoop loopAfter(Nid neighbour, int places);

    /** The settings in force. They can change, so ask each time. */
    GlobalSettings global();

    /**
     * Reports a connection that was refused because it named a NID of the wrong net, its own or this node's. Only the control
     * loop may call.
     */
    default void reportWrongNet(InetAddress from, Nid named) {}
}
