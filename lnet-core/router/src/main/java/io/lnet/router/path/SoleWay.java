package io.lnet.router.path;

import io.lnet.api.NidView;
import io.lnet.router.table.LocalNet;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import io.lnet.router.table.Topology;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The only way to a node, where no policy has a choice. Messages come in bursts, so one loop's last such way is remembered for as
 * long as all that it depends on holds.
 */
public final class SoleWay {
    private final Tables tables;
    private @Nullable Topology foundIn;
    private @Nullable PeerNi node;
    private @Nullable Ni ni;

    SoleWay(Tables tables) {
        this.tables = tables;
    }

    /** Whether that is a known node with one NID, on a net where this node has one NI, which can carry its messages. */
    @SuppressWarnings("ReferenceEquality") // A topology is replaced whenever it changes.
    public boolean leadsTo(NidView destination) {
        Topology topology = tables.topology();
        if (node == null || foundIn != topology || !node.isRecordOf(destination)) {
            LocalNet net = topology.net(destination.netValue());
            ni = net == null || net.nis().size() > 1 ? null : net.nis().getFirst();
            boolean isCarried = ni != null
                    && ni.nid().isLarge() == destination.isLarge()
                    && !ni.nid().is(destination);
            node = isCarried ? tables.peers().find(destination) : null;
            foundIn = topology;
        }
        return node != null && node.peer().size() == 1 && ni().isUsable();
    }

    /** These two hold after {@link #leadsTo} has said yes. */
    public Ni ni() {
        return Objects.requireNonNull(ni);
    }

    public PeerNi node() {
        return Objects.requireNonNull(node);
    }
}
