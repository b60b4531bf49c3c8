package io.lnet.api.lnd;

import io.lnet.api.config.ConfigException;
import io.lnet.api.config.NiConfig;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/** The LND's side of a started NI. Called on the control loop. */
@ConsumerType
public interface NiDriver extends Inheritable {
    /** The NI's part on the loop with that index. Asked once for each loop, straight after the start. */
    Lane lane(int loopIndex);

    /** The lane that goes on from a predecessor's. Unlike the rest, this is called on the lane's own loop. */
    default Lane inherit(int loopIndex, Handover lane) {
        throw new HandoverException("it is not reloadable");
    }

    /**
     * Checks new {@code tunables} and {@code lnd tunables} without using them, and returns the step that does, which cannot
     * fail. What a connection has negotiated stays as it is for that connection.
     *
     * @throws ConfigException for a bad value, or one that only a new NI can take
     */
    default Runnable prepareRetune(NiConfig changed) {
        throw new ConfigException(
                changed.origin(), "tunables", "this LND cannot change them; delete the NI and add it again");
    }

    /** The LND tunables in force, in the order to show them. */
    Map<String, String> tunables();

    /** What {@link #tunables} would show after that change. It changes nothing, and refuses a bad value. */
    default Map<String, String> tunablesWith(NiConfig changed) {
        return tunables();
    }

    /** The LND's own counters by name, summed over the lanes. They may be slightly stale. */
    Map<String, Long> counters();

    /** Stops listening and ends the handshakes that have not reached a lane. The router then closes each lane. */
    void stopListening();

    /** Releases the rest, once the lanes in use have closed. After a failed start, that includes the lanes. */
    void close();
}
