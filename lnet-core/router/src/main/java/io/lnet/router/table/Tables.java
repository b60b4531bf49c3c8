package io.lnet.router.table;

import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.PeerConfig;
import io.lnet.api.config.RouterConfig;
import java.util.List;

/** What all of a node's loops know: its settings, its peers, and the snapshot that the control loop publishes. */
public final class Tables {
    private final Settings settings;
    private final Udsp udsp;
    private final PeerTable peers;
    private volatile Topology topology;

    public Tables(RouterConfig config, int loops) {
        settings = Settings.of(config);
        udsp = new Udsp(config.selection().udsp());
        PeerTable table = new PeerTable(config.nis(), udsp, loops);
        for (PeerConfig peer : config.peers()) {
            Peer.join(
                    peer.multiRail(),
                    true,
                    peer.nids().stream().map(nid -> table.obtain(nid.value())).toList());
        }
        boolean checkBeforeUse = config.global().isOn(GlobalKey.CHECK_ROUTERS_BEFORE_USE)
                && config.global().isOn(GlobalKey.ALIVE_ROUTER_CHECK_INTERVAL);
        List<Route> routes = config.routes().stream()
                .map(route -> new Route(route, table.obtain(route.gateway().value()), checkBeforeUse, loops))
                .toList();
        peers = table;
        topology = new Topology(List.of(), routes);
    }

    public Settings settings() {
        return settings;
    }

    public Udsp udsp() {
        return udsp;
    }

    public PeerTable peers() {
        return peers;
    }

    public Topology topology() {
        return topology;
    }

    /** Only the control loop may call. */
    public void publish(List<Ni> nis) {
        nis.forEach(ni -> ni.priority(udsp.localNiPriority(ni.nid().value())));
        topology = new Topology(nis, topology.routes());
    }
}
