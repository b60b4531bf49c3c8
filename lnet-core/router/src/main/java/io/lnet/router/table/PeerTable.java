package io.lnet.router.table;

import io.lnet.api.Nid;
import io.lnet.api.NidView;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.io.Placement;
import io.lnet.internal.collections.LongMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Peer NIs by NID. A look-up takes no lock and boxes nothing. Only a new NID takes the lock: publishing a fresh snapshot
 * for each would be quadratic when thousands of peers connect at once.
 */
public final class PeerTable {
    private static final int FIRST_CAPACITY = 64;
    private static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;

    /** Stands where a record was removed, so that a look-up goes on past it. */
    private static final PeerNi REMOVED = new PeerNi(Nid.ANY, NiTunables.DEFAULT, 0, 0);

    private final int loops;
    private final LongMap<int[]> loopsByNet = new LongMap<>();
    private final Udsp udsp;
    private volatile Map<Integer, NiTunables> tunablesByNet = Map.of();
    private volatile AtomicReferenceArray<@Nullable PeerNi> slots = new AtomicReferenceArray<>(FIRST_CAPACITY);
    private volatile Map<Integer, Integer> strandedRailsByNet = Map.of();
    private volatile int limit;
    private volatile int size;
    private int usedSlots;

    PeerTable(Udsp udsp, int loops, Placement placement) {
        placement
                .loopsByNet()
                .forEach((net, own) -> loopsByNet.put(
                        net.value(), own.stream().mapToInt(Integer::intValue).toArray()));
        this.udsp = udsp;
        this.loops = loops;
    }

    /** A peer NI takes its credits from the first NI of its net. Its own loop then {@linkplain #resize resizes} them. */
    synchronized void reconfigure(List<NiConfig> nis, int maxNids) {
        limit = maxNids;
        Map<Integer, NiTunables> byNet = new HashMap<>();
        nis.forEach(ni -> byNet.putIfAbsent(ni.net().value(), ni.tunables()));
        tunablesByNet = byNet;
        all().forEach(ni -> ni.priority(udsp.peerNiPriority(ni.nid())));
    }

    /** On that loop: gives its peer NIs the credits that are configured now. */
    public void resize(int loop) {
        all().stream()
                .filter(ni -> ni.loop() == loop)
                .forEach(ni -> ni.resize(tunablesOf(ni.net()), strandedRailsByNet.getOrDefault(ni.net(), 0)));
    }

    /** Notes how many dead NIs of each net hold sends. Returns whether that is news, which calls for a resize. */
    public boolean strandedRails(Map<Integer, Integer> byNet) {
        boolean changed = !byNet.equals(strandedRailsByNet);
        strandedRailsByNet = byNet;
        return changed;
    }

    public int size() {
        return size;
    }

    /** The size from which only neighbours are admitted, so that NIDs which were merely named cannot keep them out. */
    public int hearsayLimit() {
        return limit - limit / 8;
    }

    /** The index of the loop that owns a NID. */
    public int loopOf(NidView nid) {
        int[] own = loopsByNet.get(nid.netValue());
        return own == null ? scale(nid, loops) : own[scale(nid, own.length)];
    }

    /** The index of the loop that many places after the owner, in the ring of those that serve the net. */
    public int loopAfter(NidView nid, int places) {
        int[] own = loopsByNet.get(nid.netValue());
        return own == null ? (scale(nid, loops) + places) % loops : own[(scale(nid, own.length) + places) % own.length];
    }

    public @Nullable PeerNi find(NidView nid) {
        AtomicReferenceArray<@Nullable PeerNi> table = slots;
        for (int i = scale(nid, table.length()); ; i = next(i, table)) {
            PeerNi ni = table.get(i);
            if (ni == null || (ni.nid().is(nid) && ni != REMOVED)) {
                return ni;
            }
        }
    }

    /** Finds the record, or makes it whatever the limit: for a NID that the administrator or this node names. */
    public PeerNi obtain(NidView nid) {
        PeerNi ni = find(nid);
        return ni != null ? ni : create(nid, Integer.MAX_VALUE);
    }

    /** For a NID that has connected. With the table full, a new record is {@linkplain PeerNi#isRefused refused}. */
    public PeerNi admitNeighbour(NidView nid) {
        PeerNi ni = find(nid);
        return ni != null ? ni : create(nid, limit);
    }

    /** Like {@link #admitNeighbour}, for a NID that a header or a ping buffer names. */
    public PeerNi admitNamed(NidView nid) {
        PeerNi ni = find(nid);
        return ni != null ? ni : create(nid, hearsayLimit());
    }

    /** Finds the record, or makes one that is not kept. */
    public PeerNi peek(NidView nid) {
        PeerNi ni = find(nid);
        return ni != null ? ni : newRecord(nid);
    }

    /** Forgets these NIDs; one that a route needs stays, as a node of its own. Messages in flight keep their record. */
    public synchronized void forget(List<PeerNi> gone) {
        for (PeerNi ni : gone) {
            Peer.join(false, false, List.of(ni));
            ni.wantDiscovery(true);
            if (!ni.isGateway()) {
                remove(ni);
            }
        }
    }

    private synchronized void remove(PeerNi ni) {
        AtomicReferenceArray<@Nullable PeerNi> table = slots;
        for (int i = scale(ni.nid(), table.length()); table.get(i) != null; i = next(i, table)) {
            if (table.get(i) == ni) {
                ni.forget();
                table.set(i, REMOVED);
                size--;
                return;
            }
        }
    }

    public List<PeerNi> all() {
        return inSlots(0, Integer.MAX_VALUE);
    }

    public int slotCount() {
        return slots.length();
    }

    /** For going through the table a stretch at a time. A record moves when the table is rebuilt. */
    public List<PeerNi> inSlots(int first, int count) {
        AtomicReferenceArray<@Nullable PeerNi> table = slots;
        List<PeerNi> all = new ArrayList<>();
        for (int i = first; i < table.length() && i - first < count; i++) {
            PeerNi ni = table.get(i);
            if (ni != null && ni != REMOVED) {
                all.add(ni);
            }
        }
        return all;
    }

    /** Every node, by primary NID. */
    public List<Peer> peers() {
        return all().stream()
                .map(PeerNi::peer)
                .distinct()
                .sorted(Comparator.comparing(Peer::primary))
                .toList();
    }

    private synchronized PeerNi create(NidView nid, int maxSize) {
        PeerNi ni = find(nid);
        if (ni != null) {
            return ni;
        }
        ni = newRecord(nid);
        if (size >= maxSize) {
            ni.refuse();
            return ni;
        }
        if (usedSlots >= slots.length() / 2) {
            rebuild(all(), size > slots.length() / 4 ? slots.length() * 2 : slots.length());
        }
        insert(slots, ni);
        usedSlots++;
        size++;
        return ni;
    }

    private PeerNi newRecord(NidView nid) {
        PeerNi ni = new PeerNi(nid.toNid(), tunablesOf(nid.netValue()), loopOf(nid), loops);
        ni.priority(udsp.peerNiPriority(nid));
        return ni;
    }

    private NiTunables tunablesOf(int net) {
        return tunablesByNet.getOrDefault(net, NiTunables.DEFAULT);
    }

    private void rebuild(List<PeerNi> nis, int capacity) {
        AtomicReferenceArray<@Nullable PeerNi> table = new AtomicReferenceArray<>(capacity);
        nis.forEach(ni -> insert(table, ni));
        usedSlots = nis.size();
        slots = table;
    }

    private static void insert(AtomicReferenceArray<@Nullable PeerNi> table, PeerNi ni) {
        int i = scale(ni.nid(), table.length());
        while (table.get(i) != null) {
            i = next(i, table);
        }
        table.set(i, ni);
    }

    private static int next(int index, AtomicReferenceArray<@Nullable PeerNi> table) {
        return (index + 1) & (table.length() - 1);
    }

    /** Fibonacci hashing spreads the consecutive and strided addresses of a cluster evenly. */
    private static int scale(NidView nid, int range) {
        return (int) Math.unsignedMultiplyHigh(nid.digest() * GOLDEN_RATIO, range);
    }
}
