package io.lnet.internal.host;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;

/**
 * The host's IP routing for rails. Linux sends everything for a subnet through one of the interfaces on it, and answers ARP
 * on all of them, unless each address has a routing table and ARP settings of its own. Any thread may call; not for the
 * data path.
 */
public interface HostRouting {
    /** Of a host on which every address keeps to its own interface. */
    HostRouting NONE = new HostRouting() {
        @Override
        public List<RailRouting> inspect(List<InetAddress> addresses) {
            return List.of();
        }

        @Override
        public List<String> setUp(List<InetAddress> addresses) {
            return List.of();
        }
    };

    /** Describes those of the addresses that share their subnet with another interface, or were set up when they did. */
    List<RailRouting> inspect(List<InetAddress> addresses) throws IOException;

    /**
     * Gives each address that {@link #inspect} describes what it lacks, and returns a line for each change. One that fails
     * does not hold up the others.
     *
     * @throws io.lnet.api.ErrnoException with EPERM if a change is needed and the process lacks CAP_NET_ADMIN
     */
    List<String> setUp(List<InetAddress> addresses) throws IOException;

    /** Asks a process that has the right to {@link #setUp} the addresses, and does not wait. False if there is none. */
    default boolean askHelper(List<InetAddress> addresses) {
        return false;
    }
}
