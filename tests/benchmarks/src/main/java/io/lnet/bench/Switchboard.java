package io.lnet.bench;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A namespace with a bridge for each type of net, into which hosts are plugged. The faults of links are made here. */
final class Switchboard {
    /** Shaping paces the load, and unlike pauses it keeps transfers in flight at every moment. */
    private static final String SHAPER = "tbf rate 80mbit burst 256k latency 100ms";

    private static final int MTU = 9000;

    private final Testbed testbed;
    private final Namespace namespace;
    private final List<Nid> ports = new ArrayList<>();

    Switchboard(Testbed testbed) throws IOException {
        this.testbed = testbed;
        namespace = new Namespace(testbed);
        namespace.run("""
                for net in tcp o2ib; do ip link add name $net up mtu %d type bridge; done
                nft 'add table bridge loss; add counter bridge loss lost'
                nft 'add chain bridge loss crossing { type filter hook forward priority 0; }'
                """.formatted(MTU));
    }

    /** A host with a link for each NID. */
    Namespace addHost(List<Nid> nids, boolean shaped) throws IOException {
        Namespace host = new Namespace(testbed);
        for (Nid nid : nids) {
            ports.add(nid);
            String link = linkOf(nid);
            String bridge = nid.net().type() == NetType.O2IB ? "o2ib" : "tcp";
            namespace.run("ip link add name %1$s up mtu %2$d master %3$s type veth peer name %1$s mtu %2$d netns %4$d"
                    .formatted(link, MTU, bridge, host.pid()));
            host.run("""
                    ip address add %2$s/24 dev %1$s
                    ip link set %1$s up
                    """.formatted(link, nid.ipAddress().getHostAddress()));
            if (shaped) {
                host.run("tc qdisc add dev " + link + " root " + SHAPER);
            }
        }
        return host;
    }

    /** The host loses its carrier, or gets it back. */
    void setPlugged(Nid nid, boolean plugged) throws IOException {
        namespace.run("ip link set " + linkOf(nid) + (plugged ? " up" : " down"));
    }

    /** Drops that share of all packets, at random. */
    void losePercent(int percent) throws IOException {
        lose("numgen random mod 100 lt " + percent);
    }

    /** Drops that share of the packets from and to that NID. */
    void losePercent(Nid nid, int percent) throws IOException {
        for (String side : List.of("iifname ", "oifname ")) {
            lose(side + linkOf(nid) + " numgen random mod 100 lt " + percent);
        }
    }

    /** What that NID's interface has sent, by the counter of the port that it is plugged into. */
    long bytesFrom(Nid nid) throws IOException {
        return Long.parseLong(namespace
                .run("awk '$1 == \"" + linkOf(nid) + ":\" { print $2 }' /proc/net/dev")
                .strip());
    }

    /** Drops every packet from and to that NID, which keeps its carrier. */
    void silence(Nid nid) throws IOException {
        lose("iifname " + linkOf(nid));
        lose("oifname " + linkOf(nid));
    }

    void loseNothing() throws IOException {
        namespace.run("nft flush chain bridge loss crossing");
    }

    long lostPackets() throws IOException {
        String shown = namespace.run("nft list counter bridge loss lost");
        return Long.parseLong(shown.replaceAll("(?s).*packets (\\d+).*", "$1"));
    }

    private void lose(String match) throws IOException {
        namespace.run("nft add rule bridge loss crossing " + match + " counter name lost drop");
    }

    private String linkOf(Nid nid) {
        return "link" + ports.indexOf(nid);
    }
}
