package io.lnet.router.forward;

import io.lnet.internal.admin.PingInfo;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the data path asks of the rest of the node. Called on the data loops. */
public interface Upcalls {
    /** Offers a message addressed to this node. To take it, {@linkplain Transit#lend lend} it memory and return true. */
    boolean deliver(Transit arrival);

    /** Traffic is going to a node whose NIDs are not known. */
    void discover(PeerNi peerNi);

    /** Pings by exactly that path. The listener gets the answer, or null if none came, on any loop. */
    void ping(Ni from, PeerNi to, Consumer<@Nullable PingInfo> onAnswer);
}
