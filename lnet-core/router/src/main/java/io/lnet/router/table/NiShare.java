package io.lnet.router.table;

import io.lnet.api.lnd.Lane;
import org.jspecify.annotations.Nullable;

/** One loop's part of a local NI. Only that loop writes it. */
public final class NiShare {
    private final NiCredits credits;
    private final TrafficCounter traffic = new TrafficCounter();
    private final RailEvidence evidence = new RailEvidence();
    private @Nullable Lane lane;
    long enteredBytes;

    NiShare(int credits) {
        this.credits = new NiCredits(credits);
    }

    public NiCredits credits() {
        return credits;
    }

    public RailEvidence evidence() {
        return evidence;
    }

    public TrafficCounter traffic() {
        return traffic;
    }

    /** Null while the NI has no LND. */
    public @Nullable Lane lane() {
        return lane;
    }

    public void lane(@Nullable Lane current) {
        lane = current;
    }

    public void addEnteredBytes(long bytes) {
        enteredBytes += bytes;
    }
}
