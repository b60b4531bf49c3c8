package io.lnet.router.discovery;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.router.table.Ni;
import io.lnet.router.table.Peer;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps multi-rail peers told of this node's NIs. A lost rail is pushed as DOWN, and then {@linkplain WithdrawnRails
 * withdrawn}. Its return is announced by a push from that rail. Only the control loop may call.
 */
final class Pushes {
    /**
     * Lustre acknowledges a push before it reads it, and a later one replaces it meanwhile. A node that may not forget the
     * NID, because its administrator listed it, must get to read that it is DOWN.
     */
    private static final long READING_TIME_NS = TimeUnit.MILLISECONDS.toNanos(250);

    private static final int NO_REVISION = -1;

    private final EventLoop control;
    private final Tables tables;
    private final Pings pings;
    private final WithdrawnRails withdrawn;
    private final Consumer<Peer> onFailure;
    private final Map<Nid, Push> acknowledged = new HashMap<>();
    private final Map<Nid, Push> latestInFlight = new HashMap<>();
    private final SequencedSet<Nid> waiting = new LinkedHashSet<>();
    private final Map<Nid, Retry> failedAnnouncements = new HashMap<>();
    private final ArrayDeque<Reading> readings = new ArrayDeque<>();
    private final Timer readingTimer;
    private int inFlight;
    private Predicate<Peer> heldBack = node -> false;

    /**
     * What one push says.
     *
     * @param announced the rail that it must leave by, or null for any
     */
    private record Push(
            int revision,
            boolean routing,
            Set<Nid> down,
            Set<Nid> leftOut,
            @Nullable Nid announced) {
        boolean lacks(Nid rail) {
            return down.contains(rail) || leftOut.contains(rail);
        }
    }

    private record Retry(int attempts, long notBeforeNs) {}

    private record Reading(Nid primary, Push push, long endsNs) {}

    Pushes(EventLoop control, Tables tables, Pings pings, Consumer<Peer> onFailure) {
        this.control = control;
        this.tables = tables;
        this.pings = pings;
        this.withdrawn = pings.withdrawn();
        this.onFailure = onFailure;
        this.readingTimer = control.newTimer(this::endReadings);
    }

    /** The node has just said what it is, which may change what it is to be told. */
    void learned(Peer node) {
        Push told = acknowledged.get(node.primary());
        if (told != null) {
            awaitReading(node, told);
        }
        pushIfBehind(node);
    }

    void pushIfBehind(Peer node) {
        if (withdrawn.review(node)) {
            pings.raiseSequence();
        }
        if (isBehind(node) && waiting.add(node.primary())) {
            startPushes();
        }
    }

    boolean hasToldRoutingOff(Peer node) {
        Push told = acknowledged.get(node.primary());
        return told != null && !told.routing() && believesPushes(node);
    }

    void holdBack(Predicate<Peer> nodes) {
        heldBack = nodes;
    }

    void forget(Nid primary) {
        acknowledged.remove(primary);
        failedAnnouncements.remove(primary);
        withdrawn.forget(primary);
    }

    void tick() {
        if (acknowledged.size() + waiting.size() > tables.peers().size()) {
            acknowledged.keySet().stream()
                    .filter(primary -> nodeOf(primary) == null)
                    .toList()
                    .forEach(this::forget);
            waiting.removeIf(primary -> nodeOf(primary) == null);
        }
        for (Nid primary : List.copyOf(failedAnnouncements.keySet())) {
            Peer node = nodeOf(primary);
            if (node == null || returnedRails(node).isEmpty()) {
                failedAnnouncements.remove(primary);
            } else {
                pushIfBehind(node);
            }
        }
    }

    private @Nullable Peer nodeOf(Nid nid) {
        PeerNi known = tables.peers().find(nid);
        return known == null ? null : known.peer();
    }

    boolean hasAcknowledgedAny(Peer node) {
        return acknowledged.containsKey(node.primary());
    }

    /** Whether the node judges its routes by them. */
    boolean believesPushes(Peer node) {
        return withdrawn.followsLists(node);
    }

    boolean isHeldBack(Peer node) {
        return heldBack.test(node);
    }

    private boolean takesPushes(Peer node) {
        Push told = acknowledged.get(node.primary());
        boolean takesDiscoveryForOn = told != null && told.revision() < pings.discoveryOffRevision();
        return (tables.settings().discovery() || takesDiscoveryForOn)
                && node.isMultiRail()
                && node.ni(0).lastAnswer() != null;
    }

    private boolean isBehind(Peer node) {
        if (!takesPushes(node) || heldBack.test(node) || node.nis().stream().noneMatch(PeerNi::isUp)) {
            return false;
        }
        Push sent = latestInFlight.get(node.primary());
        if (sent != null) {
            return mayBeStuck(sent);
        }
        Push told = acknowledged.get(node.primary());
        return told == null
                || told.revision() != pings.revision()
                || !told.leftOut().equals(withdrawn.from(node))
                || railToAnnounce(node) != null;
    }

    /** News does not wait for the timeout of a push that may have left by a rail that does not work. */
    private boolean mayBeStuck(Push sent) {
        return sent.revision() != pings.revision()
                && (sent.announced() != null || !sent.down().containsAll(pings.down()));
    }

    /** The usable rails that can reach the node, and that it takes for lost. */
    private List<Nid> returnedRails(Peer node) {
        Push told = acknowledged.get(node.primary());
        Set<Nid> leftOut = withdrawn.from(node);
        return tables.topology().nis().stream()
                .filter(Ni::isUsable)
                .map(Ni::nid)
                .filter(rail -> leftOut.contains(rail) || (told != null && told.lacks(rail)))
                .filter(rail -> neighbourOf(rail, node) != null)
                .toList();
    }

    private @Nullable Nid railToAnnounce(Peer node) {
        Retry retry = failedAnnouncements.get(node.primary());
        List<Nid> returned = returnedRails(node);
        if (returned.isEmpty() || (retry != null && control.nowNs() < retry.notBeforeNs())) {
            return null;
        }
        // They take turns, so that one that cannot reach the node does not keep the others back.
        return returned.get(retry == null ? 0 : retry.attempts() % returned.size());
    }

    private static @Nullable PeerNi neighbourOf(Nid rail, Peer node) {
        return node.nis().stream()
                .filter(ni -> WithdrawnRails.areAlike(ni.nid(), rail))
                .max(Comparator.comparing(PeerNi::isUp)
                        .thenComparingInt(ni -> ni.health().value()))
                .orElse(null);
    }

    private void startPushes() {
        while (!waiting.isEmpty() && inFlight < Pings.MAX_UNASKED) {
            Peer node = nodeOf(waiting.removeFirst());
            if (node != null) {
                push(node);
            }
        }
    }

    private void push(Peer node) {
        Nid primary = node.primary();
        // Other news goes first and by any rail, since an announcement may well not arrive.
        Nid rail = hasOtherNews(node) ? null : railToAnnounce(node);
        PeerNi neighbour = rail == null ? null : neighbourOf(rail, node);
        Set<Nid> leftOut = new HashSet<>(withdrawn.from(node));
        if (rail != null) {
            leftOut.remove(rail);
            pings.raiseSequence();
        }
        Push push = new Push(pings.revision(), pings.routing(), pings.down(), Set.copyOf(leftOut), rail);
        latestInFlight.put(primary, push);
        inFlight++;
        pings.push(
                rail == null ? Nid.ANY : rail, neighbour == null ? primary : neighbour.nid(), push.leftOut(), errno -> {
                    inFlight--;
                    ended(primary, push, errno == 0);
                    startPushes();
                });
    }

    private boolean hasOtherNews(Peer node) {
        Push told = acknowledged.get(node.primary());
        return told == null
                || told.routing() != pings.routing()
                || !pings.down().stream().allMatch(told::lacks);
    }

    @SuppressWarnings("ReferenceEquality") // Two pushes may say the same.
    private void ended(Nid primary, Push push, boolean arrived) {
        boolean overtaken = latestInFlight.get(primary) != push;
        if (!overtaken) {
            latestInFlight.remove(primary);
        }
        Peer node = nodeOf(primary);
        if (node == null || (overtaken && (!arrived || latestInFlight.containsKey(primary)))) {
            return;
        }
        if (overtaken) {
            // It came after the newer one, and the node believes the last that it gets.
            acknowledged.put(primary, push);
        } else if (arrived) {
            acknowledge(node, push);
        } else if (push.announced() != null) {
            postponeAnnouncement(primary);
        } else {
            onFailure.accept(node);
            if (push.revision() == pings.revision()) {
                return;
            }
        }
        pushIfBehind(node);
    }

    private void acknowledge(Peer node, Push push) {
        acknowledged.put(node.primary(), push);
        if (push.announced() != null) {
            failedAnnouncements.remove(node.primary());
            if (withdrawn.restore(node, push.announced())) {
                pings.raiseSequence();
                // A ping that crossed the announcement was answered without the rail, so the node is told once more.
                acknowledged.put(
                        node.primary(), new Push(NO_REVISION, push.routing(), push.down(), push.leftOut(), null));
            }
        }
        awaitReading(node, push);
    }

    private void postponeAnnouncement(Nid primary) {
        Retry last = failedAnnouncements.get(primary);
        int attempts = last == null ? 0 : last.attempts();
        long waitNs = BackOff.afterNs(attempts, tables.settings().nanos(GlobalKey.MAX_RECOVERY_PING_INTERVAL));
        failedAnnouncements.put(primary, new Retry(attempts + 1, control.nowNs() + waitNs));
    }

    private void awaitReading(Peer node, Push told) {
        if (!withdrawn.withdrawable(node, told.down()).isEmpty()) {
            readings.addLast(new Reading(node.primary(), told, control.nowNs() + READING_TIME_NS));
            readingTimer.scheduleAt(readings.getFirst().endsNs());
        }
    }

    private void endReadings() {
        while (!readings.isEmpty() && readings.getFirst().endsNs() <= control.nowNs()) {
            Reading reading = readings.removeFirst();
            Peer node = nodeOf(reading.primary());
            // After any other change a newer push is due, which gets its own time.
            if (node != null && reading.push().revision() == pings.revision()) {
                pings.withdraw(node, withdrawn.withdrawable(node, reading.push().down()));
                pushIfBehind(node);
            }
        }
        if (!readings.isEmpty()) {
            readingTimer.scheduleAt(readings.getFirst().endsNs());
        }
    }
}
