package io.lnet.bench;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import java.util.List;

/** The settings that every node of a run shares, the router included. */
record Tuning(int acceptPort, int iwarpPort, int peerCredits) {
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
            if (nid.net().type() == NetType.O2IB) {
                text.append("lnd tunables: {provider: iwarp, service: %d}"
                        .formatted(iwarpPort)
                        .indent(12));
            }
        }
        return text.toString();
    }

    Tuning withAcceptPort(int port) {
        return new Tuning(port, iwarpPort, peerCredits);
    }
}
