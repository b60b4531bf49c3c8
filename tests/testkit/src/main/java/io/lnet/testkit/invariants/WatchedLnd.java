package io.lnet.testkit.invariants;

import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.HostInterface;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.testkit.node.InterceptedLnd;
import java.util.function.Consumer;

/** A real LND that reports to a {@link FatalWatch}, shows what its lanes hand over, and can fail as it takes over. */
public final class WatchedLnd extends InterceptedLnd {
    private final FatalWatch watch;
    private Consumer<Handover> onLaneHandover = handover -> {};
    private int stepsBeforeFailure = -1;

    public WatchedLnd(Lnd real, FatalWatch watch) {
        super(real);
        this.watch = watch;
    }

    /** Makes a takeover throw after that many of its parts' inherits and commits, if it has so many. */
    public void failTakeoverAfter(int steps) {
        stepsBeforeFailure = steps;
    }

    public void onLaneHandover(Consumer<Handover> listener) {
        onLaneHandover = listener;
    }

    @Override
    protected Handover suspended(String part, Handover saved) {
        if (part.startsWith("lane")) {
            onLaneHandover.accept(saved);
        }
        return saved;
    }

    @Override
    protected void inherited(String part) {
        step();
    }

    @Override
    protected void committed(String part) {
        step();
    }

    @Override
    protected void starting(LocalNi ni) {
        watch.started(ni);
    }

    @Override
    protected LocalNi lent(LocalNi ni, LndHost host) {
        return new WatchedNi(ni, watch, host.platform().control());
    }

    @Override
    protected void sending(Nid localNi) {
        watch.used(localNi, "given a message");
    }

    private void step() {
        if (stepsBeforeFailure >= 0 && stepsBeforeFailure-- == 0) {
            throw new HandoverException("an injected failure");
        }
    }

    private record WatchedNi(LocalNi ni, FatalWatch watch, EventLoop control) implements LocalNi {
        @Override
        public Nid nid() {
            return ni.nid();
        }

        @Override
        public NiConfig config() {
            return ni.config();
        }

        @Override
        public HostInterface device() {
            return ni.device();
        }

        @Override
        public LaneHost laneHost(int loopIndex) {
            return ni.laneHost(loopIndex);
        }

        @Override
        public void setFatal(boolean fatal) {
            ni.setFatal(fatal);
            watch.reported(ni, fatal, control);
        }

        @Override
        public void lost(String causeAndRemedy) {
            ni.lost(causeAndRemedy);
        }
    }
}
