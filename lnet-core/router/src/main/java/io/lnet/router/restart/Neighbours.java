package io.lnet.router.restart;

import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.router.discovery.Discovery;
import io.lnet.router.table.LocalNet;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Remembers a router's neighbours, and greets them after a restart, so that they need not wait for their next check to
 * find their route alive. Only the control loop may call.
 */
public final class Neighbours {
    private static final long REMEMBERED_NS = TimeUnit.HOURS.toNanos(1);
    private static final long SAVE_INTERVAL_NS = TimeUnit.SECONDS.toNanos(30);
    private static final int MAX_IN_FLIGHT = 2048;
    private static final int ATTEMPTS = 3;

    private final EventLoop control;
    private final Tables tables;
    private final Discovery discovery;
    private final SavedState state;

    /** Those that are still to be greeted, with the attempts so far. */
    private final Map<Nid, Integer> ungreeted = new HashMap<>();

    private final ArrayDeque<Nid> due = new ArrayDeque<>();
    private final ArrayDeque<Nid> dueAtNextTick = new ArrayDeque<>();
    private Set<Nid> saved;
    private long nextSaveNs;
    private int inFlight;
    private boolean ready;

    public Neighbours(EventLoop control, Tables tables, Discovery discovery, SavedState state) {
        this.control = control;
        this.tables = tables;
        this.discovery = discovery;
        this.state = state;
        saved = new LinkedHashSet<>(state.neighbours());
        saved.forEach(nid -> ungreeted.put(nid, 0));
        dueAtNextTick.addAll(saved);
    }

    /** Every NI has been tried, so a greeting does not list one as down that is about to start. */
    public void start() {
        ready = true;
        nextSaveNs = control.nowNs() + SAVE_INTERVAL_NS;
        tick();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure is logged.
    public void tick() {
        if (ready && tables.config().routing()) {
            due.addAll(dueAtNextTick);
            dueAtNextTick.clear();
            greetDue();
            if (control.nowNs() >= nextSaveNs) {
                save();
            }
        }
    }

    /** It never fails. */
    public CompletableFuture<Void> save() {
        nextSaveNs = control.nowNs() + SAVE_INTERVAL_NS;
        Stream<Nid> heard = tables.peers().all().stream()
                .filter(ni -> ni.wasHeardAfter(control.nowNs() - REMEMBERED_NS))
                .map(ni -> Map.entry(ni.nid(), ni.heardNs()))
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .map(Map.Entry::getKey);
        Set<Nid> current = Stream.concat(heard, saved.stream().filter(ungreeted::containsKey))
                .limit(SavedState.MAX_NEIGHBOURS)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (current.equals(saved) || !tables.config().routing()) {
            return CompletableFuture.allOf();
        }
        saved = current;
        return state.saveNeighbours(current).exceptionally(logged -> null);
    }

    private void greetDue() {
        while (!due.isEmpty() && inFlight < MAX_IN_FLIGHT) {
            Nid nid = due.removeFirst();
            LocalNet net = tables.topology().net(nid.netValue());
            List<Ni> nis = net == null ? List.of() : net.nis();
            if (needsNoGreeting(nid)) {
                ungreeted.remove(nid);
            } else if (nis.stream().noneMatch(Ni::isUsable)) {
                dueAtNextTick.addLast(nid);
            } else {
                greet(tables.peers().obtain(nid));
            }
        }
    }

    private boolean needsNoGreeting(Nid nid) {
        PeerNi known = tables.peers().find(nid);
        return (known != null && discovery.hasMet(known.peer()))
                || ungreeted.getOrDefault(nid, 0) == ATTEMPTS
                || tables.topology().isLocal(nid)
                || tables.config().nis().stream().noneMatch(ni -> ni.net().equals(nid.net()));
    }

    /** The next tick looks whether the greeting has arrived. */
    private void greet(PeerNi neighbour) {
        inFlight++;
        ungreeted.merge(neighbour.nid(), 1, Integer::sum);
        discovery.greet(neighbour, () -> {
            inFlight--;
            dueAtNextTick.addLast(neighbour.nid());
            greetDue();
        });
    }
}
