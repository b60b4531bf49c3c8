package io.lnet.simulation;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import java.time.Duration;

/** One NI of a node, with its link and its RDMA device. It outlasts the node's restarts. */
final class Rail {
    final Nid nid;
    final Duration latency;
    NiConfig config;

    /** Whether the administrator has deleted the NI. */
    boolean deleted;

    Rail(NiConfig config, Nid nid, Duration latency) {
        this.config = config;
        this.nid = nid;
        this.latency = latency;
    }

    /** Also the name of its interface. */
    String address() {
        return nid.ipAddress().getHostAddress();
    }

    boolean isRdma() {
        return nid.net().type() == NetType.O2IB;
    }
}
