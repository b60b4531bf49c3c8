package io.lnet.router.health;

import io.lnet.api.io.PathSignals;
import io.lnet.router.table.HealthScore;
import io.lnet.router.table.PathQuality;
import java.util.concurrent.TimeUnit;

/**
 * Decides from one path's signals whether it is good, lossy or silent, and when it is to be probed. A bad path is good again
 * after a run of probes with no loss.
 */
public final class PathVerdict {
    /** Well above what congestion costs. */
    private static final double LOSSY_PART = 0.05;

    private static final double FEWEST_LOSSES = 2.5;

    /** The loss is that of about so many segments, or of the last ten samples if those had fewer. */
    private static final double SEGMENTS_REMEMBERED = 200;

    private static final double KEPT_PER_SAMPLE = 0.9;

    /** A path that loses 15% passes one such run in 17,000. */
    private static final int CLEAN_PROBES = 60;

    private static final long FIRST_REST_NS = TimeUnit.SECONDS.toNanos(1);

    /** Probes are small, so a path that fails only large packets passes them. Each relapse therefore doubles its rest. */
    private static final int MOST_DOUBLINGS = 6;

    private static final long RELAPSE_NS = TimeUnit.MINUTES.toNanos(1);

    private int health = HealthScore.FULL;
    private boolean onTrial;
    private double segments;
    private double losses;
    private int cleanProbes;
    private int relapses;
    private long restUntilNs;
    private long relapseUntilNs;

    public int health() {
        return health;
    }

    public boolean isBad() {
        return health < HealthScore.FULL;
    }

    /** Whether it is bad, or has yet to show that it is not. */
    public boolean isInDoubt() {
        return isBad() || onTrial;
    }

    /** One or two retransmissions say too little to count. */
    public int lossPerMille() {
        return losses < FEWEST_LOSSES ? 0 : (int) (1000 * losses / Math.max(segments, losses));
    }

    public boolean wantsProbes(long nowNs) {
        return isInDoubt() && cleanProbes < CLEAN_PROBES && nowNs >= restUntilNs;
    }

    /** Has a path that carries no traffic probed. It keeps its health meanwhile. */
    public void startTrial() {
        onTrial = true;
        cleanProbes = 0;
    }

    public void probeEnded(boolean answered, long nowNs) {
        if (answered) {
            cleanProbes++;
        } else {
            startOver(nowNs);
        }
    }

    /** Takes in a sample, and returns whether it shows that the path is good. */
    public boolean sample(PathSignals signals, long nowNs) {
        remember(signals);
        // Among probes any loss counts. Real traffic, which a bad path carries when there is no better one, may lose a
        // little.
        double tolerated = signals.segments() < SEGMENTS_REMEMBERED ? 0 : LOSSY_PART * signals.segments();
        boolean troubled = signals.timeoutsInARow() > 0 || signals.retransmissions() > tolerated;
        if (signals.timeoutsInARow() >= PathSignals.TIMEOUTS_OF_SILENCE) {
            turnBad(PathQuality.SILENT, nowNs);
        } else if (health == PathQuality.SILENT && signals.acknowledgedBytes() > 0) {
            health = PathQuality.LOSSY;
        } else if (!isBad() && lossPerMille() >= 1000 * LOSSY_PART) {
            turnBad(PathQuality.LOSSY, nowNs);
        }
        if (troubled) {
            startOver(nowNs);
        } else if (isInDoubt() && cleanProbes >= CLEAN_PROBES) {
            relapseUntilNs = isBad() ? nowNs + RELAPSE_NS : relapseUntilNs;
            forget();
            return true;
        }
        return !isInDoubt() && !troubled && signals.acknowledgedBytes() > 0;
    }

    /** It counts as good, and nothing is known of its losses. */
    public void forget() {
        health = HealthScore.FULL;
        onTrial = false;
        segments = 0;
        losses = 0;
    }

    private void startOver(long nowNs) {
        cleanProbes = 0;
        restUntilNs = Math.max(restUntilNs, nowNs + FIRST_REST_NS);
    }

    private void remember(PathSignals signals) {
        segments = segments * KEPT_PER_SAMPLE + signals.segments();
        losses = losses * KEPT_PER_SAMPLE + signals.retransmissions();
        if (segments > SEGMENTS_REMEMBERED) {
            losses *= SEGMENTS_REMEMBERED / segments;
            segments = SEGMENTS_REMEMBERED;
        }
    }

    private void turnBad(int lowered, long nowNs) {
        if (!isBad()) {
            relapses = nowNs < relapseUntilNs ? Math.min(MOST_DOUBLINGS, relapses + 1) : 0;
            restUntilNs = nowNs + (FIRST_REST_NS << relapses);
        }
        health = lowered;
        onTrial = false;
        cleanProbes = 0;
    }
}
