package io.lnet.config.yaml;

import io.lnet.api.Nid;
import io.lnet.config.model.Reading;
import io.lnet.config.text.Keys;
import io.lnet.internal.config.PeerConfig;
import java.util.ArrayList;
import java.util.List;

/** The {@code peer} block. */
final class PeerBlock {
    private static final Keys PEER_KEYS =
            Keys.of("primary nid", "Multi-Rail", "peer ni").accepting("peer state", "configured", "seq_no", "detail");
    private static final Keys NI_KEYS = Keys.of("nid")
            .accepting("state", "refcount", "udsp info", "tx_q_num_of_buf")
            .accepting("max_ni_tx_credits", "available_tx_credits", "min_tx_credits")
            .accepting("available_rtr_credits", "min_rtr_credits", "send_count", "recv_count", "drop_count")
            .accepting("statistics", "sent_stats", "received_stats", "dropped_stats", "health stats");

    private PeerBlock() {}

    static List<PeerConfig> read(List<Entry> items, Reading reading) {
        List<PeerConfig> peers = new ArrayList<>();
        for (Entry item : items) {
            Section peer = Section.of(item, PEER_KEYS);
            List<Nid> nids = new ArrayList<>();
            peer.find("primary nid").ifPresent(entry -> nids.add(entry.parse(Nid::parse)));
            for (Entry ni : peer.items("peer ni")) {
                nids.addAll(reading.expand(
                        (ni.isScalar() ? ni : Section.of(ni, NI_KEYS).require("nid")).setting()));
            }
            if (nids.isEmpty()) {
                throw item.refuse("a peer needs a 'primary nid' or a 'peer ni'");
            }
            boolean multiRail = peer.find("Multi-Rail")
                    .map(entry -> entry.setting().asFlag())
                    .orElse(true);
            // A kernel that has sent to itself lists itself as a peer.
            nids.removeIf(Nid.LOOPBACK::equals);
            if (!nids.isEmpty()) {
                peers.add(new PeerConfig(nids.getFirst(), multiRail, nids, item.origin()));
            }
        }
        return peers;
    }
}
