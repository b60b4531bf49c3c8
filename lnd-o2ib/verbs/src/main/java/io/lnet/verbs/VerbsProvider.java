package io.lnet.verbs;

import io.lnet.api.io.Platform;
import io.lnet.api.lnd.NiUnavailableException;
import java.net.Inet4Address;

/**
 * An implementation of verbs, published as a service. One instance serves any number of platforms. Its component must be
 * immediate: a delayed one is discarded while no LND runs, and the next LND would take its NIs' provider for gone.
 */
public interface VerbsProvider {
    /** What an NI's {@code provider} tunable selects: {@code iwarp} or {@code rdma-core}. */
    String name();

    /**
     * Opens the device that has a local address. Call it on the control loop. Each call gives a new handle, which the
     * caller closes.
     *
     * @throws NiUnavailableException with the cause and the remedy: no library, no device, too low a memlock limit
     */
    Device open(Platform platform, Inet4Address address) throws NiUnavailableException;
}
