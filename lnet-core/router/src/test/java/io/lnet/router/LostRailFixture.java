package io.lnet.router;

import io.lnet.api.Nid;
import io.lnet.api.message.MessageType;
import io.lnet.internal.admin.PingInfo;
import io.lnet.internal.config.RouterConfig;
import java.util.List;

/** A router with two rails on each net, and a client and a server that have talked through it. */
abstract class LostRailFixture extends NetworkFixture {
    static final String TCP_RAIL = "127.0.1.11@tcp";
    static final String IB_RAIL = "127.0.2.11@o2ib";

    TestNode router;
    TestNode client;
    TestNode server;

    static RouterConfig fourRails() {
        return config(ROUTER_TCP, TCP_RAIL, ROUTER_IB, IB_RAIL).withRouting(true);
    }

    void startAll(RouterConfig ofRouter, RouterConfig ofClient) {
        router = start(ofRouter);
        client = start(ofClient);
        server = start(serverConfig());
        client.put(SERVER, 1);
        fabric.hops.clear();
    }

    void startAll() {
        startAll(fourRails(), clientConfig());
    }

    void lose(String rail) {
        fabric.ni(rail).setFatal(true);
        network.runUntilIdle();
    }

    void regain(String rail) {
        fabric.ni(rail).setFatal(false);
        network.runUntilIdle();
    }

    /** The router's answer to a ping, in which a NID that is DOWN has a minus sign before it. */
    static List<String> listed(PingInfo answer) {
        return answer.nis().stream().map(ni -> (ni.up() ? "" : "-") + ni.nid()).toList();
    }

    static boolean isPush(MemoryFabric.Hop hop, String to) {
        return hop.header().type() == MessageType.PUT
                && hop.header().portal() == 0
                && hop.from().is(hop.header().source())
                && hop.to().equals(Nid.parse(to));
    }

    List<String> pushSources(String to) {
        return fabric.hops.stream()
                .filter(hop -> isPush(hop, to))
                .map(hop -> hop.from().toString())
                .toList();
    }

    /** The router's NIDs, as the node has them. */
    static List<String> known(TestNode node) {
        return node.peers().stream()
                .filter(peer -> peer.nis().size() > 1)
                .flatMap(peer -> peer.nis().stream())
                .map(ni -> (ni.up() ? "" : "-") + ni.nid())
                .filter(nid -> nid.contains(".10@") || nid.contains(".11@"))
                .toList();
    }
}
