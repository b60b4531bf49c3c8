package io.lnet.api.lnd;

import java.util.Map;

/** The LND's side of a started NI. Called on the control loop. */
public interface NiDriver {
    /** The NI's part on the loop with that index. Asked once for each loop, straight after the start. */
    Lane lane(int loopIndex);

    /** The LND tunables in force, in the order to show them. */
    Map<String, String> tunables();

    /** The LND's own counters by name, summed over the lanes. They may be slightly stale. */
    Map<String, Long> counters();

    /** Stops listening and ends the handshakes that have not reached a lane. The router then closes each lane. */
    void stopListening();

    /** Releases the rest, once every lane has reported that it is closed. */
    void close();
}
