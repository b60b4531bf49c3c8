package io.lnet.bench;

import java.util.Locale;

/** A part of the benchmarks, which a flag selects. They run in this order. */
enum Part {
    RELAY("speed beside HAProxy"),
    VETH("the same over veth, in packets of 1,500 bytes; it needs root"),
    LOOPS("one pair of nodes on two event loops"),
    POLICIES("adaptive beside health-credits, and a rail that loses packets"),
    RELOAD("lnd reload under load"),
    WARMUP("the rate just after a start, and just after lnd reload"),
    ALLOCATION("heap allocation and collections in steady forwarding"),
    CHOICE("a policy's choice among 8 NIs, with JMH"),
    PEERS("cost and memory with 100, 1,000 and 10,000 peers"),
    STORM("10,000 peers connecting at once"),
    IDLE("an idle router beside a bare Karaf"),
    SCRUB("zeroing buffers before RDMA peers write to them"),
    ACCOUNTING("Lustre RPCs and bulk, with and without traffic accounting"),
    FAIRNESS("dead, slow and greedy peers, and small messages beside bulk ones"),
    GUEST("rdma-core beside ib_write_bw, in a QEMU guest; only if named");

    private final String summary;

    Part(String summary) {
        this.summary = summary;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    String flag() {
        return "--" + label();
    }

    String summary() {
        return summary;
    }

    boolean runsByDefault() {
        return this != GUEST;
    }

    boolean needsHaProxy() {
        return this == RELAY || this == VETH || this == FAIRNESS;
    }
}
