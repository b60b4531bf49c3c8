package io.lnet.api.policy;

import io.lnet.api.Nid;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A view of the usable interfaces for one message. Credits and bytes count a message from the moment it is chosen, so
 * each choice of a burst sees those before it. What other loops have chosen may show slightly late.
 */
@ProviderType
public interface Candidates {
    /** The health of an interface that nothing is held against. */
    int FULL_HEALTH = 1000;

    /** The length of {@link #notes}. */
    int NOTES = 8;

    /** The {@link #priority} of an interface that no UDSP rule names. */
    long UNSET_PRIORITY = 0xFFFF_FFFFL;

    Choice choice();

    /** The loop's monotonic clock, which is read once for each batch of events. */
    long nowNs();

    /** The length of the message's payload. */
    int messageBytes();

    int size();

    Nid nid(int index);

    /** From 0 to 1000, which is fully healthy. It is at most 500 if the path is lossy, and 0 if it is silent. */
    int health(int index);

    /** Whether the interface has failed. The router offers no such interface. */
    boolean isFatal(int index);

    /** The administrator's UDSP priority: lower wins. */
    long priority(int index);

    /** Whether a UDSP rule pairs it with the interface at the other end, if that is settled already. */
    boolean isPreferred(int index);

    /** How far the device is from the payload's memory, in the kernel's units: lower is nearer. */
    int numaDistance(int index);

    /** The speed of its link, or 0 if unknown, as it is for every peer NI. */
    int speedMbps(int index);

    /** Free send credits; below zero by the number of messages that wait for one. */
    int availableCredits(int index);

    /** How many messages hold or await one of its send credits. */
    int queuedCredits(int index);

    /** The payload of those messages. */
    long queuedBytes(int index);

    /**
     * How many in a thousand of the packets on its path were lately sent again. A path joins the candidate and the interface
     * at the other end, or the best of those if that is not settled. Like the next three figures, it is up to 0.2 s old, and
     * 0 while it is unknown.
     */
    default int lossPerMille(int index) {
        return 0;
    }

    /** What the transport has taken for its path, and the peer has not acknowledged. */
    default long unacknowledgedBytes(int index) {
        return 0;
    }

    default long roundTripNs(int index) {
        return 0;
    }

    default int pathMtu(int index) {
        return 0;
    }

    /** When this loop last chose it, as a count of choices: the lowest has waited longest. */
    long lastUse(int index);

    /**
     * Where the policy keeps what it knows of this interface on this loop. They start as zeros, and again after any swap
     * of policies. {@code lnetctl policy explain} gives a copy of them to a new selector, so it sees this state only.
     */
    long[] notes(int index);

    /** What every policy should respect, as one number of which lower wins: failure, health, and then UDSP. */
    default long standing(int index) {
        return standingOf(isFatal(index), health(index), priority(index), isPreferred(index));
    }

    /** The {@link #standing} of an interface with these signals. */
    static long standingOf(boolean fatal, int health, long priority, boolean preferred) {
        long rank = (fatal ? 1L << 16 : 0) - health;
        return ((rank << Integer.SIZE) + priority) * 2 + (preferred ? 0 : 1);
    }

    /** Below zero if {@code a} ranks first by its {@link #standing}. */
    default int compareStanding(int a, int b) {
        return Long.compare(standing(a), standing(b));
    }

    /** The first of the candidates that no other passes in {@link #compareStanding}. */
    default int firstOfBestStanding() {
        int best = 0;
        for (int i = 1; i < size(); i++) {
            if (compareStanding(i, best) < 0) {
                best = i;
            }
        }
        return best;
    }
}
