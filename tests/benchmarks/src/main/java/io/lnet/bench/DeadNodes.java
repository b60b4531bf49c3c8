package io.lnet.bench;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;

/** Nodes on a gateway's net that answer nothing, not even a SYN. Once they are closed, their addresses refuse instead. */
record DeadNodes(List<Nid> nids, Testbed sockets) implements AutoCloseable {
    private static final int TCP_CONNECTIONS = 3;

    /** The router has never heard of them, and must dial. */
    static DeadNodes off(Testbed testbed, Tuning tuning, Nid gateway, int count) throws IOException {
        DeadNodes dead = new DeadNodes(LoopbackNids.next(gateway.net(), count), testbed.start(Testbed::new));
        int port = gateway.net().type() == NetType.O2IB ? tuning.iwarpPort() : tuning.acceptPort();
        for (Nid nid : dead.nids) {
            dead.sockets.start(() -> new FullListener(new InetSocketAddress(nid.ipAddress(), port)));
        }
        return dead;
    }

    /** They have connected to the router, and read no more. */
    static DeadNodes frozen(Testbed testbed, Tuning tuning, Nid gateway, int count) throws IOException {
        DeadNodes dead = off(testbed, tuning, gateway, count);
        if (gateway.net().type() == NetType.O2IB) {
            for (Nid nid : dead.nids) {
                dead.sockets.start(() -> new FrozenIwarpPeer(nid, gateway, tuning));
            }
        } else {
            dead.sockets.start(() -> new Crowd(tuning.acceptPort())).join(gateway, dead.nids, TCP_CONNECTIONS);
        }
        return dead;
    }

    @Override
    public void close() {
        sockets.close();
    }
}
