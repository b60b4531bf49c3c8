package io.lnet.router.discovery;

import io.lnet.api.Nid;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.PeerTable;
import java.util.Comparator;
import java.util.Optional;

/** Looks for a healthy neighbour of a local NI, in a stretch of the peer table at a time. Only the control loop may call. */
final class HealthyNeighbourSearch {
    private static final int SLOTS_PER_STEP = 1024;

    private final PeerTable peers;
    private final Nid local;
    private int nextSlot;
    private int fruitlessSlots;

    HealthyNeighbourSearch(PeerTable peers, Nid local) {
        this.peers = peers;
        this.local = local;
    }

    /** Of the stretch, the one that was heard from last. The search stays in a stretch for as long as that has one. */
    Optional<PeerNi> step() {
        Optional<PeerNi> witness = peers.inSlots(nextSlot, SLOTS_PER_STEP).stream()
                .filter(ni -> ni.net() == local.netValue() && ni.nid().isLarge() == local.isLarge())
                .filter(ni -> ni.isUp() && ni.health().isFull() && ni.peer().heardNs() != PeerNi.NEVER)
                .max(Comparator.comparingLong(PeerNi::heardNs));
        if (witness.isPresent()) {
            fruitlessSlots = 0;
        } else {
            fruitlessSlots = Math.min(peers.slotCount(), fruitlessSlots + SLOTS_PER_STEP);
            nextSlot = nextSlot + SLOTS_PER_STEP < peers.slotCount() ? nextSlot + SLOTS_PER_STEP : 0;
        }
        return witness;
    }

    /** Whether it has been through the whole table since it last found one. */
    boolean isExhausted() {
        return fruitlessSlots >= peers.slotCount();
    }
}
