package io.lnet.config;

import io.lnet.api.Nid;
import io.lnet.api.NidRange;
import io.lnet.api.config.Setting;
import java.util.List;

/** Expands the NID ranges of one configuration, and bounds their sum. */
final class NidBudget {
    static final int MAX_NIDS = 100_000;

    private int used;

    List<Nid> expand(Setting setting) {
        List<Nid> nids = Values.parse(setting, setting.value(), NidRange::expand);
        used += nids.size();
        if (used > MAX_NIDS) {
            throw setting.refuse("the file names more than the limit of " + MAX_NIDS + " gateway and peer NIDs");
        }
        return nids;
    }
}
