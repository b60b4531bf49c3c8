package io.lnet.config;

import io.lnet.api.Nid;
import io.lnet.api.NidRange;
import java.util.List;

/** Expands the NID ranges of one file, and bounds their sum. */
final class NidBudget {
    static final int MAX_NIDS = 100_000;

    private int used;

    List<Nid> expand(Entry entry) {
        List<Nid> nids = entry.parse(NidRange::expand);
        used += nids.size();
        if (used > MAX_NIDS) {
            throw entry.refuse("the file names more than the limit of " + MAX_NIDS + " gateway and peer NIDs");
        }
        return nids;
    }
}
