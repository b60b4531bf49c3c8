package io.lnet.bench;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The settings that every node of a run shares, the router included. */
record Tuning(int acceptPort, int iwarpPort, int peerCredits, int connsPerPeer) {
    /** With the LNDs' own choice of conns_per_peer. */
    Tuning(int acceptPort, int iwarpPort, int peerCredits) {
        this(acceptPort, iwarpPort, peerCredits, 0);
    }

    static Tuning withFreePorts(Testbed testbed, int peerCredits) throws IOException {
        Testbed.Ports ports = testbed.freePorts();
        return new Tuning(ports.first(), ports.second(), peerCredits);
    }

    /** The text of an lnet.conf with these NIs, to which more blocks may be added. */
    String configuration(List<Nid> nids, String moreGlobals) {
        StringBuilder text = new StringBuilder("""
                global:
                    accept_port: %d
                    trust_high_ports: 1
                %snet:
                """.formatted(acceptPort, moreGlobals.indent(4)));
        for (Nid nid : nids) {
            text.append("""
                        - net type: %s
                          local NI(s):
                              - nid: %s
                                tunables:
                                    peer_credits: %d
                    """.formatted(nid.net(), nid, peerCredits));
            List<String> tunables = new ArrayList<>();
            if (nid.net().type() == NetType.O2IB) {
                tunables.add("provider: iwarp, service: " + iwarpPort);
            }
            if (connsPerPeer > 0) {
                tunables.add("conns_per_peer: " + connsPerPeer);
            }
            if (!tunables.isEmpty()) {
                text.append(("lnd tunables: {" + String.join(", ", tunables) + "}").indent(12));
            }
        }
        return text.toString();
    }

    Tuning withAcceptPort(int port) {
        return new Tuning(port, iwarpPort, peerCredits, connsPerPeer);
    }

    Tuning withConnsPerPeer(int connections) {
        return new Tuning(acceptPort, iwarpPort, peerCredits, connections);
    }
}
