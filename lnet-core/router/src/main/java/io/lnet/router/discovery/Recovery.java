package io.lnet.router.discovery;

import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.EventLoop;
import io.lnet.router.table.HealthScore;
import io.lnet.router.table.NetInterface;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Pings interfaces that have lost health until they have it back; the answers raise it by the ordinary rules. Only the
 * control loop may call.
 */
public final class Recovery {
    private static final int MAX_DOUBLINGS = 20;
    private static final long STRANGER_LIFE_NS = TimeUnit.HOURS.toNanos(1);

    private final EventLoop control;
    private final Tables tables;
    private final Pings pings;
    private final Map<NetInterface, Patient> patients = new LinkedHashMap<>();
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
        patients.computeIfAbsent(unhealthy, key -> new Patient()).admittedNs = control.nowNs();
    }

    public void tick() {
        forgetStrangers();
        patients.entrySet().removeIf(entry -> !entry.getValue().pinging && isDone(entry.getKey()));
        // The longest unpinged go first, so that the limit starves nobody.
        patients.entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> entry.getValue().pingedNs))
                .forEach(entry -> pingIfDue(entry.getKey(), entry.getValue()));
    }

    /** A sender may name any NID, so the record of one that has never answered is not kept for ever. */
    private void forgetStrangers() {
        List<PeerNi> strangers = new ArrayList<>();
        patients.forEach((unhealthy, patient) -> {
            if (unhealthy instanceof PeerNi ni
                    && control.nowNs() - patient.admittedNs > STRANGER_LIFE_NS
                    && ni.peer().heardNs() == PeerNi.NEVER
                    && ni.sendCredits().isIdle()
                    && !ni.peer().isConfigured()
                    && !ni.peer().isGateway()) {
                strangers.addAll(ni.peer().nis());
            }
        });
        tables.peers().forget(strangers);
    }

    private boolean isDone(NetInterface patient) {
        boolean exists = patient instanceof Ni ni
                ? tables.topology().nis().contains(ni)
                : tables.peers().find(patient.nid()) == patient;
        return !exists || (patient.health().isFull() && !(patient instanceof PeerNi rail && rail.isShunned()));
    }

    private void pingIfDue(NetInterface unhealthy, Patient patient) {
        HealthScore health = unhealthy.health();
        long backOffNs = Math.min(
                TimeUnit.SECONDS.toNanos(1L << Math.min(health.pingCount(), MAX_DOUBLINGS)),
                tables.settings().nanos(GlobalKey.MAX_RECOVERY_PING_INTERVAL));
        long dueNs = health.pingCount() == 0 ? control.nowNs() : patient.pingedNs + backOffNs;
        health.nextPingAt(dueNs);
        if (patient.pinging || control.nowNs() < dueNs) {
            return;
        }
        switch (unhealthy) {
            case PeerNi peerNi -> {
                if (pingsInFlight < Pings.MAX_UNASKED && isWorthPinging(peerNi)) {
                    pings.probe(peerNi.nid(), null, start(health, patient));
                }
            }
            case Ni ni -> recoverLocal(ni, patient);
        }
    }

    /** A node that never answered may not exist, and one that has been silent past the limit is given up. */
    private boolean isWorthPinging(PeerNi ni) {
        long heardNs = ni.peer().heardNs();
        long limitNs = tables.settings().nanos(GlobalKey.RECOVERY_LIMIT);
        return heardNs != PeerNi.NEVER && (limitNs == 0 || control.nowNs() - heardNs <= limitNs);
    }

    /** Pinging its own NID would not leave the host, so a local NI proves itself on a healthy neighbour. */
    private void recoverLocal(Ni ni, Patient patient) {
        if (!ni.isUsable()) {
            ni.health().heard();
            return;
        }
        Optional<PeerNi> witness = tables.peers().all().stream()
                .filter(peerNi -> peerNi.net() == ni.net()
                        && peerNi.nid().isLarge() == ni.nid().isLarge()
                        && peerNi.isUp()
                        && peerNi.health().isFull())
                .filter(peerNi -> peerNi.peer().heardNs() != PeerNi.NEVER)
                .max(Comparator.comparingLong(PeerNi::heardNs));
        if (witness.isPresent()) {
            pings.probe(witness.get().nid(), ni, start(ni.health(), patient));
        } else {
            ni.health().raise(tables.settings().healthStep());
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
