package io.lnet.api.io;

import java.net.InetAddress;
import java.net.StandardProtocolFamily;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Looks at the host's network devices as they are now. If it cannot, it answers with what it saw last, so an empty answer
 * always means that something is missing. Not for the data path.
 */
@ProviderType
public interface HostInterfaces {
    /** That of a NUMA node from itself. */
    int LOCAL_DISTANCE = 10;

    /**
     * The device with its first IPv4 address, or with its lowest IPv6 one that is neither link-local nor temporary; empty if
     * it is missing or has none.
     */
    Optional<HostInterface> byName(String name, StandardProtocolFamily family);

    /** The device that has this address, with that address. Every loopback address belongs to the loopback device. */
    Optional<HostInterface> byAddress(InetAddress address);

    /** The host's NUMA nodes, which stand for Lustre's CPU partitions. */
    default List<Integer> numaNodes() {
        return List.of(0);
    }

    /** The distance between two NUMA nodes in the kernel's units, where 10 is local. An unknown node, -1, is local. */
    default int numaDistance(int fromNode, int toNode) {
        return fromNode < 0 || toNode < 0 || fromNode == toNode ? LOCAL_DISTANCE : 2 * LOCAL_DISTANCE;
    }
}
