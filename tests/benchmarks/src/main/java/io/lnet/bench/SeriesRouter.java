package io.lnet.bench;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.internal.config.RouteConfig;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One of two routers in series, with a small pool and its healthy nodes.
 *
 * @param senders they send across the link
 * @param lightSender it sends to the local node, and a little across the link
 * @param unrelated it sends to the local node only
 * @param crossing it exchanges messages with its like behind the other router
 * @param local on a net of its own, which is reached without the link
 */
record SeriesRouter(
        RouterProcess process,
        Tuning tuning,
        List<PutNode> senders,
        PutNode lightSender,
        PutNode unrelated,
        PutNode crossing,
        PutNode local) {
    /** Neither router is on it. */
    static final String LOOP_NET = "tcp9";

    private static final int LARGE_BUFFERS = 64;

    /** Enough to fill the pool, and almost surely to have one on the loop that serves the other router. */
    private static final int SENDERS = 24;

    /** Nets with the names of {@link StallCase#NETS} join the routers. */
    static SeriesRouter start(Testbed testbed, Tuning tuning, int loops, String net, String localNet, String farNet)
            throws IOException {
        List<Nid> nids = Stream.concat(Stream.of(net, localNet), StallCase.NETS.stream())
                .map(testbed::newNid)
                .toList();
        String configuration =
                tuning.configuration(nids, "event_loops: " + loops) + "buffers:\n    large: " + LARGE_BUFFERS + "\n";
        RouterProcess process = new RouterProcess(testbed, tuning, nids, configuration, List.of());
        Nid gateway = process.nidOn(net);
        RouteConfig[] routes = Stream.of(localNet, farNet, LOOP_NET)
                .map(remote -> RouteConfig.of(NetId.parse(remote), gateway))
                .toArray(RouteConfig[]::new);
        Testbed.Starter<PutNode> node =
                () -> new PutNode(Node.start(testbed, tuning, testbed.newNid(net), routes), gateway);
        List<PutNode> senders = new ArrayList<>();
        while (senders.size() < SENDERS) {
            senders.add(node.start());
        }
        PutNode local = new PutNode(process.addNode(localNet), process.nidOn(localNet));
        return new SeriesRouter(process, tuning, senders, node.start(), node.start(), node.start(), local);
    }

    /** Its NID on the net of its senders. */
    Nid gateway() {
        return process.nids().getFirst();
    }

    /** Adds or deletes its routes through the other router. */
    void changeRoutes(String command, SeriesRouter other, String linkNet) {
        String through = other.process.nidOn(linkNet).toString();
        for (String net : List.of(other.gateway().net().toString(), LOOP_NET)) {
            process.call("route", command, "--net", net, "--gateway", through);
        }
    }

    void addLocalTraffic(Bystanders bystanders) {
        bystanders.addPuts(Bystanders.Kind.SAME_SENDER, lightSender, local);
        bystanders.addPutsBothWays(Bystanders.Kind.OTHER_PAIR, unrelated, local);
        bystanders.addPings(senders.getFirst(), lightSender, unrelated);
    }
}
