package io.lnet.osgi;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A tcp client, the router and an o2ib server on loopback addresses, and the ports that they share. */
record Topology(int tcpPort, int rdmaPort) {
    static final String CLIENT = "127.20.1.2@tcp";
    static final String ROUTER_TCP_ADDRESS = "127.20.1.1";
    static final String ROUTER_RDMA_ADDRESS = "127.20.2.1";
    static final String ROUTER_TCP = ROUTER_TCP_ADDRESS + "@tcp";
    static final String ROUTER_O2IB = ROUTER_RDMA_ADDRESS + "@o2ib";
    static final List<String> EXAMPLE_GATEWAYS = List.of("127.20.3.1@gip", "127.20.4.1@gip1");
    static final String SERVER = "127.20.2.2@o2ib";

    static Topology onFreePorts() throws IOException {
        if (Boolean.getBoolean("lnet.isolated")) {
            // Below the range that the kernel picks from, so that no RMI listener of Karaf's can take one first.
            return new Topology(9988, 9987);
        }
        InetAddress address = InetAddress.getByName(ROUTER_TCP_ADDRESS);
        try (ServerSocket tcp = new ServerSocket(0, 1, address);
                ServerSocket rdma = new ServerSocket(0, 1, address)) {
            return new Topology(tcp.getLocalPort(), rdma.getLocalPort());
        }
    }

    Path writeRouterConfig(Path directory) throws IOException {
        return Files.writeString(
                directory.resolve("lnet.conf"), """
                net:
                    - net type: tcp
                      local NI(s):
                        - nid: %s
                    - net type: o2ib
                      local NI(s):
                        - nid: %s
                          lnd tunables:
                              provider: iwarp
                              service: %d
                routing:
                    enable: 1
                global:
                    accept_port: %d
                    trust_high_ports: 1
                """.formatted(ROUTER_TCP, ROUTER_O2IB, rdmaPort, tcpPort));
    }
}
