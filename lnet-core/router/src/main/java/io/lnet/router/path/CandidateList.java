package io.lnet.router.path;

import io.lnet.api.Nid;
import io.lnet.api.io.HostInterfaces;
import io.lnet.api.policy.Candidates;
import io.lnet.router.table.NetInterface;
import io.lnet.router.table.Ni;
import java.util.Arrays;
import java.util.Objects;

/** One loop's reusable view of the interfaces on offer. */
final class CandidateList implements Candidates {
    private final int loop;
    private final HostInterfaces host;
    private NetInterface[] offered = new NetInterface[8];
    private int size;
    private int payloadNode = -1;
    private int numaRange;

    CandidateList(int loop, HostInterfaces host) {
        this.loop = loop;
        this.host = host;
    }

    /** Starts a new offer, for a payload on that NUMA node. Distances within the range count as equal. */
    void clear(int node, int range) {
        size = 0;
        payloadNode = node;
        numaRange = range;
    }

    void add(NetInterface candidate) {
        if (size == offered.length) {
            offered = Arrays.copyOf(offered, size * 2);
        }
        offered[size++] = candidate;
    }

    NetInterface get(int index) {
        return offered[Objects.checkIndex(index, size)];
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Nid nid(int index) {
        return get(index).nid();
    }

    @Override
    public int health(int index) {
        return get(index).health().value();
    }

    @Override
    public boolean isFatal(int index) {
        return get(index) instanceof Ni ni && ni.isFatal();
    }

    @Override
    public long priority(int index) {
        return get(index).priority();
    }

    @Override
    public int numaDistance(int index) {
        int node = get(index) instanceof Ni ni ? ni.numaNode() : -1;
        return Math.max(numaRange, host.numaDistance(payloadNode, node));
    }

    @Override
    public int availableCredits(int index) {
        return get(index).availableCredits();
    }

    @Override
    public long lastUse(int index) {
        return get(index).lastUse(loop);
    }
}
