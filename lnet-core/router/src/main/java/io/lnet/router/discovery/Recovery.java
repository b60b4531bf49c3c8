package io.lnet.router.discovery;

import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.EventLoop;
import io.lnet.router.table.HealthScore;
import io.lnet.router.table.LocalNet;
import io.lnet.router.table.NetInterface;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.TimeUnit;

/**
 * Pings interfaces that have lost health until they have it back; the answers raise it by the ordinary rules. Only the
 * control loop may call.
 */
public final class Recovery {
    /** Dead peers stay for as long as they are dead, so a tick looks at this many, and the rest wait their turn. */
    private static final int PEERS_PER_TICK = 256;

    /**
     * A ping that is written to a dead TCP connection counts as sent, and holds up the next one until it times out. A late
     * answer is still a sign of life, so this can be short.
     */
    private static final long PATIENCE_NS = TimeUnit.SECONDS.toNanos(10);

    private static final long STRANGER_LIFE_NS = TimeUnit.HOURS.toNanos(1);

    private final EventLoop control;
    private final Tables tables;
    private final Pings pings;
    private final SequencedMap<PeerNi, Patient> peerPatients = new LinkedHashMap<>();
    private final Map<Ni, Patient> localPatients = new LinkedHashMap<>();
    private final Map<Ni, HealthyNeighbourSearch> searches = new HashMap<>();
    private int pingsInFlight;

    private static final class Patient {
        private boolean pinging;
        private long pingedNs;
        private long admittedNs;
    }

    public Recovery(EventLoop control, Tables tables, Pings pings) {
        this.control = control;
        this.tables = tables;
        this.pings = pings;
    }

    public void admit(NetInterface unhealthy) {
        Patient patient = switch (unhealthy) {
            case PeerNi ni -> peerPatients.computeIfAbsent(ni, key -> new Patient());
            case Ni ni -> localPatients.computeIfAbsent(ni, key -> new Patient());
        };
        patient.admittedNs = control.nowNs();
    }

    public void tick() {
        // The round stops where the pings run out, so that the limit starves nobody.
        List<PeerNi> strangers = new ArrayList<>();
        for (int left = Math.min(peerPatients.size(), PEERS_PER_TICK);
                left > 0 && pingsInFlight < Pings.MAX_UNASKED;
                left--) {
            Map.Entry<PeerNi, Patient> next = peerPatients.pollFirstEntry();
            PeerNi ni = next.getKey();
            Patient patient = next.getValue();
            if (isOldStranger(ni, patient)) {
                strangers.addAll(ni.peer().nis());
            } else if (patient.pinging || !isDone(ni)) {
                peerPatients.putLast(ni, patient);
                pingIfDue(ni, patient);
            }
        }
        tables.peers().forget(strangers);
        localPatients.entrySet().removeIf(entry -> !entry.getValue().pinging && isDone(entry.getKey()));
        searches.keySet().retainAll(localPatients.keySet());
        localPatients.forEach(this::pingIfDue);
    }

    /** A sender may name any NID, so the record of one that has never answered is not kept for ever. */
    private boolean isOldStranger(PeerNi ni, Patient patient) {
        return control.nowNs() - patient.admittedNs > STRANGER_LIFE_NS
                && ni.peer().heardNs() == PeerNi.NEVER
                && ni.isIdle()
                && !ni.peer().isConfigured()
                && !ni.peer().isGateway();
    }

    private boolean isDone(NetInterface patient) {
        boolean exists = patient instanceof Ni ni
                ? tables.topology().nis().contains(ni)
                : tables.peers().find(patient.nid()) == patient;
        return !exists || (patient.health().isFull() && !(patient instanceof PeerNi rail && rail.isShunned()));
    }

    private void pingIfDue(NetInterface unhealthy, Patient patient) {
        HealthScore health = unhealthy.health();
        long backOffNs =
                BackOff.afterNs(health.pingCount(), tables.settings().nanos(GlobalKey.MAX_RECOVERY_PING_INTERVAL));
        long dueNs = health.pingCount() == 0 ? control.nowNs() : patient.pingedNs + backOffNs;
        health.nextPingAt(dueNs);
        if (patient.pinging || control.nowNs() < dueNs) {
            return;
        }
        switch (unhealthy) {
            case PeerNi peerNi -> {
                if (isWorthPinging(peerNi)) {
                    pings.probe(peerNi.nid(), null, PATIENCE_NS, start(health, patient));
                }
            }
            case Ni ni -> recoverLocal(ni, patient);
        }
    }

    /** A node that never answered may not exist, and one that has been silent past the limit is given up. */
    private boolean isWorthPinging(PeerNi ni) {
        long heardNs = ni.peer().heardNs();
        long limitNs = tables.settings().nanos(GlobalKey.RECOVERY_LIMIT);
        LocalNet net = tables.topology().net(ni.net());
        boolean otherFamily = net != null && !net.hasUsable(ni.nid().isLarge());
        return !otherFamily && heardNs != PeerNi.NEVER && (limitNs == 0 || control.nowNs() - heardNs <= limitNs);
    }

    /** Pinging its own NID would not leave the host, so a local NI proves itself on a healthy neighbour. */
    private void recoverLocal(Ni ni, Patient patient) {
        if (!ni.isUsable()) {
            ni.health().heard();
            return;
        }
        HealthyNeighbourSearch search =
                searches.computeIfAbsent(ni, key -> new HealthyNeighbourSearch(tables.peers(), key.nid()));
        Optional<PeerNi> witness = search.step();
        if (witness.isPresent()) {
            pings.probe(witness.get().nid(), ni, PATIENCE_NS, start(ni.health(), patient));
        } else if (search.isExhausted()) {
            ni.health().raise(tables.settings().healthGain());
        }
    }

    private Pings.Answer start(HealthScore health, Patient patient) {
        patient.pinging = true;
        patient.pingedNs = control.nowNs();
        health.countPing();
        pingsInFlight++;
        return (errno, info) -> {
            patient.pinging = false;
            pingsInFlight--;
        };
    }
}
