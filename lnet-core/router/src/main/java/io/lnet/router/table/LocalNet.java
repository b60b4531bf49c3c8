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

    public boolean isUsable() {
        return health() >= 0;
    }
}
