package io.lnet.config.model;

import io.lnet.api.InputLimit;
import io.lnet.api.Nid;
import io.lnet.api.NidRange;
import io.lnet.api.config.Setting;
import io.lnet.config.text.Values;
import java.util.List;

/** Expands the NID ranges of one configuration, and bounds their sum. */
public final class NidBudget {
    private int used;

    public List<Nid> expand(Setting setting) {
        List<Nid> nids = Values.parse(setting, setting.value(), NidRange::expand);
        used += nids.size();
        int limit = InputLimit.CONFIG_NIDS.value();
        if (used > limit) {
            throw setting.refuse("the file names more than the limit of " + limit + " gateway and peer NIDs"
                    + InputLimit.CONFIG_NIDS.remedy());
        }
        return nids;
    }
}
