package io.lnet.router.forward;

import io.lnet.router.table.LocalNet;
import io.lnet.router.table.Ni;
import io.lnet.router.table.Tables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * An LND keeps the sends on a dead NI until its timeout, since the link may return. Their peer credits are shared with the
 * net's other NIs, so the peers are lent more meanwhile. Only the control loop may call.
 */
public record StrandedRails(Tables tables, List<RouterLoop> loops) {
    public void review() {
        Map<Integer, Integer> byNet = new HashMap<>();
        for (Ni ni : tables.topology().nis()) {
            LocalNet net = tables.topology().net(ni.net());
            if (ni.isFatal() && ni.queuedMessages() > 0 && net != null && net.isUsable()) {
                byNet.merge(ni.net(), 1, Integer::sum);
            }
        }
        if (tables.peers().strandedRails(byNet)) {
            loops.forEach(loop -> loop.events().execute(loop::resize));
        }
    }
}
