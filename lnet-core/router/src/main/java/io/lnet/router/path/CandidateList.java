package io.lnet.router.path;

import io.lnet.api.Nid;
import io.lnet.api.io.HostInterfaces;
import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.Choice;
import io.lnet.router.table.HealthScore;
import io.lnet.router.table.NetInterface;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PathQuality;
import io.lnet.router.table.Peer;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One loop's reusable view of the interfaces on each. */
final class CandidateList implements Candidates {
    private final int loop;
    private final Tables tables;
    private final HostInterfaces host;
    private NetInterface[] offered = new NetInterface[8];
    private int size;
    private Path path = new Path();
    private Choice choice = Choice.LOCAL_NI;
    private @Nullable NetInterface otherEnd;
    private @Nullable Peer farNode;
    private boolean hasBadPath;
    private boolean hasPairings;
    private int payloadNode;
    private int numaRange;
    private int localDistance;
    private long term;
    private long @Nullable [][] copiedNotes;

    CandidateList(int loop, Tables tables, HostInterfaces host) {
        this.loop = loop;
        this.tables = tables;
        this.host = host;
    }

    int loop() {
        return loop;
    }

    /** Starts a new each. The other end is the interface that the winner will talk to, if that is settled. */
    void clear(Path message, Choice kind, @Nullable NetInterface settledEnd) {
        size = 0;
        path = message;
        choice = kind;
        otherEnd = settledEnd;
        farNode = null;
        hasBadPath = settledEnd instanceof PeerNi peerNi && peerNi.hasBadPath();
        hasPairings = tables.udsp().hasPreferredSources();
        payloadNode = message.arrivalNi == null ? -1 : message.arrivalNi.numaNode();
        numaRange = tables.settings().numaRange();
        localDistance = Math.max(numaRange, HostInterfaces.LOCAL_DISTANCE);
    }

    /** For a choice of local NI that comes before the choice among that node's rails. */
    void leadsTo(Peer node) {
        farNode = node;
        for (int i = 0; i < node.size(); i++) {
            hasBadPath |= node.ni(i).hasBadPath();
        }
    }

    void addPeer(PeerNi candidate) {
        hasBadPath |= candidate.hasBadPath();
        add(candidate);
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

    void showNotesOf(long currentTerm) {
        term = currentTerm;
    }

    void showCopiedNotesOf(long currentTerm) {
        copiedNotes = IntStream.range(0, size)
                .mapToObj(i -> get(i).copyOfNotes(loop, currentTerm))
                .toArray(long[][]::new);
    }

    @Override
    public Choice choice() {
        return choice;
    }

    @Override
    public long nowNs() {
        return path.startNs;
    }

    @Override
    public int messageBytes() {
        return path.bytes;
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
        return Math.min(get(index).health().value(), pathHealth(index));
    }

    @Override
    public boolean isFatal(int index) {
        return get(index) instanceof Ni ni && ni.isFatal();
    }

    @Override
    public long priority(int index) {
        return get(index).priority();
    }

    /** It reads nothing volatile, which would have the whole view read anew for each signal. No fatal NI is offered. */
    @Override
    public long standing(int index) {
        NetInterface each = get(index);
        return Candidates.standingOf(
                false, Math.min(each.health().glance(), pathHealth(index)), each.priority(), isPreferred(index));
    }

    @Override
    public boolean isPreferred(int index) {
        if (!hasPairings || otherEnd == null) {
            return false;
        }
        Nid own = nid(index);
        Nid other = otherEnd.nid();
        return choice == Choice.LOCAL_NI
                ? tables.udsp().prefersSource(other, own)
                : tables.udsp().prefersSource(own, other);
    }

    /** The payload is taken to be near the device that received it. Distances within numa_range count as equal. */
    @Override
    public int numaDistance(int index) {
        return payloadNode >= 0 && get(index) instanceof Ni ni && ni.numaNode() != payloadNode
                ? Math.max(numaRange, host.numaDistance(payloadNode, ni.numaNode()))
                : localDistance;
    }

    @Override
    public int speedMbps(int index) {
        return get(index) instanceof Ni ni ? ni.speedMbps() : 0;
    }

    @Override
    public int availableCredits(int index) {
        return get(index).availableCredits();
    }

    @Override
    public int queuedCredits(int index) {
        return get(index).queuedMessages();
    }

    @Override
    public long queuedBytes(int index) {
        return get(index).queuedBytes();
    }

    @Override
    public int lossPerMille(int index) {
        return pathOf(index).lossPerMille();
    }

    @Override
    public long unacknowledgedBytes(int index) {
        return pathOf(index).unacknowledgedBytes();
    }

    @Override
    public long roundTripNs(int index) {
        return pathOf(index).roundTripNs();
    }

    @Override
    public int pathMtu(int index) {
        return pathOf(index).mtu();
    }

    @Override
    public long lastUse(int index) {
        return get(index).lastUse(loop);
    }

    @Override
    public long[] notes(int index) {
        return copiedNotes == null ? get(index).usage(loop).notes(term) : copiedNotes[index];
    }

    private int pathHealth(int index) {
        return hasBadPath ? pathOf(index).health() : HealthScore.FULL;
    }

    private PathQuality pathOf(int index) {
        if (get(index) instanceof Ni ni) {
            return otherEnd instanceof PeerNi peerNi ? peerNi.pathFrom(ni) : bestPathFrom(ni);
        }
        return otherEnd instanceof Ni ni ? ((PeerNi) get(index)).pathFrom(ni) : PathQuality.UNKNOWN;
    }

    private PathQuality bestPathFrom(Ni ni) {
        PathQuality best = null;
        for (int i = 0; farNode != null && i < farNode.size(); i++) {
            PeerNi rail = farNode.ni(i);
            if (rail.net() == ni.net()
                    && rail.isUp()
                    && rail.nid().isLarge() == ni.nid().isLarge()) {
                PathQuality each = rail.pathFrom(ni);
                best = best == null || each.health() > best.health() ? each : best;
            }
        }
        return best == null ? PathQuality.UNKNOWN : best;
    }
}
