package io.lnet.router.table;

import java.util.List;

/** The local NIs on one net. Immutable. */
public record LocalNet(int id, List<Ni> nis) {
    /** The health of its best usable NI, or -1 if none is usable. */
    public int health() {
        int best = -1;
        for (int i = 0; i < nis.size(); i++) {
            if (nis.get(i).isUsable()) {
                best = Math.max(best, nis.get(i).health().value());
            }
        }
        return best;
    }

    /** Whether a usable NI has a large NID, or else one that is not. An NI dials only NIDs of its own kind. */
    public boolean hasUsable(boolean large) {
        for (int i = 0; i < nis.size(); i++) {
            if (nis.get(i).isUsable() && nis.get(i).nid().isLarge() == large) {
                return true;
            }
        }
        return false;
    }

    public boolean isUsable() {
        return health() >= 0;
    }
}
