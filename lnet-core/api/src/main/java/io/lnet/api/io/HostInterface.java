package io.lnet.api.io;

import java.net.InetAddress;

/**
 * A network device of the host at one moment.
 *
 * @param linkUp whether it is up and has a carrier
 * @param speedMbps its speed, or 0 if unknown
 * @param numaNode the node that it is attached to, or -1 if unknown
 */
public record HostInterface(String name, InetAddress address, boolean linkUp, int speedMbps, int numaNode) {}
