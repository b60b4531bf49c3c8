package io.lnet.api.policy;

import io.lnet.api.Nid;

/** What {@link Candidates} says of one interface at one moment. */
public record Signals(
        Nid nid,
        int health,
        boolean fatal,
        long priority,
        boolean preferred,
        int numaDistance,
        int speedMbps,
        int availableCredits,
        int queuedCredits,
        long queuedBytes,
        long lastUse) {
    /** A healthy interface with 256 credits that has never been used. */
    public static Signals idle(String nid) {
        return new Signals(
                Nid.parse(nid), Candidates.FULL_HEALTH, false, Candidates.UNSET_PRIORITY, false, 10, 0, 256, 0, 0, 0);
    }

    public static Signals of(Candidates candidates, int index) {
        return new Signals(
                candidates.nid(index),
                candidates.health(index),
                candidates.isFatal(index),
                candidates.priority(index),
                candidates.isPreferred(index),
                candidates.numaDistance(index),
                candidates.speedMbps(index),
                candidates.availableCredits(index),
                candidates.queuedCredits(index),
                candidates.queuedBytes(index),
                candidates.lastUse(index));
    }

    public Signals withStanding(int newHealth, long newPriority, boolean isPreferred) {
        return new Signals(
                nid,
                newHealth,
                fatal,
                newPriority,
                isPreferred,
                numaDistance,
                speedMbps,
                availableCredits,
                queuedCredits,
                queuedBytes,
                lastUse);
    }

    public Signals withDevice(int distance, int mbps) {
        return new Signals(
                nid,
                health,
                fatal,
                priority,
                preferred,
                distance,
                mbps,
                availableCredits,
                queuedCredits,
                queuedBytes,
                lastUse);
    }

    /** With this many more messages and bytes queued, or fewer. */
    public Signals plusQueued(int messages, long bytes) {
        return new Signals(
                nid,
                health,
                fatal,
                priority,
                preferred,
                numaDistance,
                speedMbps,
                availableCredits - messages,
                queuedCredits + messages,
                queuedBytes + bytes,
                lastUse);
    }

    public Signals withLastUse(long choice) {
        return new Signals(
                nid,
                health,
                fatal,
                priority,
                preferred,
                numaDistance,
                speedMbps,
                availableCredits,
                queuedCredits,
                queuedBytes,
                choice);
    }
}
