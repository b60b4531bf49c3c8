package io.lnet.router.path;

import io.lnet.api.Nid;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.policy.Choice;
import io.lnet.api.policy.Outcome;

/** One loop's reusable report to a policy. */
final class LegOutcome implements Outcome {
    private Choice choice = Choice.LOCAL_NI;
    private Nid nid = Nid.ANY;
    private HealthStatus status = HealthStatus.OK;
    private int bytes;
    private long elapsedNs;
    private long bytesAhead;
    private long nowNs;
    private long[] notes = {};

    LegOutcome of(Path path, Path.Leg leg, Nid used, HealthStatus ending, long endNs, long[] itsNotes) {
        choice = leg.choice;
        nid = used;
        status = ending;
        bytes = path.bytes;
        elapsedNs = Math.max(0, endNs - leg.startNs);
        bytesAhead = leg.bytesAhead;
        nowNs = endNs;
        notes = itsNotes;
        return this;
    }

    @Override
    public Choice choice() {
        return choice;
    }

    @Override
    public Nid nid() {
        return nid;
    }

    @Override
    public HealthStatus status() {
        return status;
    }

    @Override
    public int bytes() {
        return bytes;
    }

    @Override
    public long elapsedNs() {
        return elapsedNs;
    }

    @Override
    public long bytesAhead() {
        return bytesAhead;
    }

    @Override
    public long nowNs() {
        return nowNs;
    }

    @Override
    public long[] notes() {
        return notes;
    }
}
