package io.lnet.api.io;

import io.lnet.api.NetId;
import io.lnet.api.memory.Memory;
import java.util.List;
import java.util.concurrent.Executor;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Everything live on a node: threads, time, sockets and memory. The router owns it and lends it to LNDs and providers.
 * Any thread may call.
 */
@ProviderType
public interface Platform {
    /** The loops that move messages; {@code loops().get(i).index() == i}. */
    List<EventLoop> loops();

    default Placement placement() {
        return Placement.NONE;
    }

    /** How many loops share the peers of that net. */
    default int loopsServing(NetId net) {
        List<Integer> own = placement().loopsByNet().get(net);
        return own == null ? loops().size() : own.size();
    }

    /** The loop for configuration, listeners and handshakes that have not yet named their peer. */
    EventLoop control();

    /** Runs slow work, such as registering memory, one task at a time and off the loops. */
    Executor background();

    Memory memory();

    Sockets sockets();

    HostInterfaces interfaces();

    /** Nanoseconds since the epoch, for incarnation stamps. */
    long wallClockNs();
}
