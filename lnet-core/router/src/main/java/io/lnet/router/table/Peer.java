package io.lnet.router.table;

import io.lnet.api.Nid;
import io.lnet.api.NidView;
import java.util.List;

/** An immutable view of which NIDs make up one node. The first is its primary. */
public final class Peer {
    private final boolean multiRail;
    private final boolean configured;
    private final List<PeerNi> nis;

    Peer(boolean multiRail, boolean configured, List<PeerNi> nis) {
        this.multiRail = multiRail;
        this.configured = configured;
        this.nis = List.copyOf(nis);
    }

    /** Makes these NIs one node. Only the control loop may call. */
    public static Peer join(boolean multiRail, boolean configured, List<PeerNi> nis) {
        Peer peer = new Peer(multiRail, configured, nis);
        nis.forEach(ni -> ni.joinPeer(peer));
        return peer;
    }

    public Nid primary() {
        return nis.get(0).nid();
    }

    public boolean isMultiRail() {
        return multiRail;
    }

    /** Whether the administrator listed its NIDs, which discovery then leaves alone. */
    public boolean isConfigured() {
        return configured;
    }

    public List<PeerNi> nis() {
        return nis;
    }

    /** With {@link #ni}, walks the NIs without making an iterator. */
    public int size() {
        return nis.size();
    }

    public PeerNi ni(int index) {
        return nis.get(index);
    }

    public boolean has(NidView nid) {
        for (int i = 0; i < size(); i++) {
            if (ni(i).nid().is(nid)) {
                return true;
            }
        }
        return false;
    }

    public boolean isGateway() {
        for (int i = 0; i < size(); i++) {
            if (ni(i).isGateway()) {
                return true;
            }
        }
        return false;
    }

    /** When any of its NIs was last heard from, or {@link PeerNi#NEVER}. */
    public long heardNs() {
        long latest = PeerNi.NEVER;
        for (int i = 0; i < size(); i++) {
            latest = Math.max(latest, ni(i).heardNs());
        }
        return latest;
    }
}
