package io.lnet.internal.host;

import java.net.InetAddress;

/**
 * How the host routes the packets from one address to its subnet.
 *
 * @param device the interface that has the address
 * @param port the interface that the packets leave by
 * @param portUp whether that one is up and has a carrier
 * @param needsSetUp whether {@link HostRouting#setUp} would change anything
 */
public record RailRouting(InetAddress address, String device, String port, boolean portUp, boolean needsSetUp) {
    /** Whether the packets leave by another interface than their own. */
    public boolean isDiverted() {
        return !port.equals(device);
    }
}
