package io.lnet.api.lnd;

import org.osgi.annotation.versioning.ConsumerType;

/** One LND on one router. Called on the control loop. */
@ConsumerType
public interface LndDriver extends Inheritable {
    /**
     * Reads the NI's tunables and starts to listen. The router makes the NI's lanes usable before the control loop handles
     * its next event. A start that throws leaves nothing behind.
     *
     * @throws io.lnet.api.config.ConfigException if only the administrator can mend it: a bad tunable, a port in use, no
     *     right to bind it
     * @throws NiUnavailableException if it may work later; the router tries again every second
     */
    NiDriver start(LocalNi ni) throws NiUnavailableException;

    /** Like {@link #start}, but from a predecessor's NI. Its lanes are then inherited, and not asked for. */
    default NiDriver inherit(LocalNi ni, Handover niDriver) {
        throw new HandoverException("it is not reloadable");
    }

    /** Releases what the NIs shared, and whatever one of them has failed to release. */
    void close();
}
