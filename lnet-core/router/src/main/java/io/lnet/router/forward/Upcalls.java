package io.lnet.router.forward;

import io.lnet.internal.admin.PingInfo;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** What the data path asks of the rest of the node. Called on the data loops. */
public interface Upcalls {
    /** Offers a message addressed to this node. To take it, {@linkplain Transit#lend lend} it memory and return true. */
    boolean deliver(Transit arrival);

    /** Traffic is going to a node whose NIDs are not known. */
    void discover(PeerNi peerNi);

    /** Pings by exactly that path. The listener gets the error number, on any loop. */
    void probe(Ni from, PeerNi to, IntConsumer onErrno);

    /** The same, for a listener that wants the answer, or null if none came. */
    void ping(Ni from, PeerNi to, Consumer<@Nullable PingInfo> onAnswer);
}
