package io.lnet.testkit.invariants;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.HostInterface;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.Inheritable;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.api.message.Message;
import java.util.Map;
import java.util.function.Consumer;

/** A real LND that reports to a {@link FatalWatch}, shows what its lanes hand over, and can fail as it takes over. */
public final class WatchedLnd implements Lnd {
    private final Lnd real;
    private final FatalWatch watch;
    private Consumer<Handover> onLaneHandover = handover -> {};
    private int stepsBeforeFailure = -1;

    public WatchedLnd(Lnd real, FatalWatch watch) {
        this.real = real;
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
    public NetType netType() {
        return real.netType();
    }

    @Override
    public boolean isReloadable() {
        return real.isReloadable();
    }

    @Override
    public LndDriver attach(LndHost host) {
        return new DriverPart(real.attach(host), host.platform().control());
    }

    @Override
    public LndDriver inherit(LndHost host, Handover driver) {
        return stepped(
                new DriverPart(real.inherit(host, driver), host.platform().control()));
    }

    private <T> T stepped(T part) {
        step();
        return part;
    }

    private void step() {
        if (stepsBeforeFailure >= 0 && stepsBeforeFailure-- == 0) {
            throw new HandoverException("an injected failure");
        }
    }

    private class Part<T extends Inheritable> implements Inheritable {
        final T part;

        Part(T part) {
            this.part = part;
        }

        @Override
        public Handover suspend() {
            return part.suspend();
        }

        @Override
        public void commit() {
            part.commit();
            step();
        }
    }

    private final class DriverPart extends Part<LndDriver> implements LndDriver {
        private final EventLoop control;

        DriverPart(LndDriver driver, EventLoop control) {
            super(driver);
            this.control = control;
        }

        @Override
        public NiDriver start(LocalNi ni) throws NiUnavailableException {
            watch.started(ni);
            return new NiPart(part.start(new WatchedNi(ni, watch, control)), ni.nid());
        }

        @Override
        public NiDriver inherit(LocalNi ni, Handover saved) {
            return stepped(new NiPart(part.inherit(new WatchedNi(ni, watch, control), saved), ni.nid()));
        }

        @Override
        public void close() {
            part.close();
        }
    }

    private final class NiPart extends Part<NiDriver> implements NiDriver {
        private final Nid nid;

        NiPart(NiDriver ni, Nid nid) {
            super(ni);
            this.nid = nid;
        }

        @Override
        public Lane lane(int loopIndex) {
            return new LanePart(part.lane(loopIndex), nid);
        }

        @Override
        public Lane inherit(int loopIndex, Handover saved) {
            return stepped(new LanePart(part.inherit(loopIndex, saved), nid));
        }

        @Override
        public Runnable prepareRetune(NiConfig changed) {
            return part.prepareRetune(changed);
        }

        @Override
        public Map<String, String> tunables() {
            return part.tunables();
        }

        @Override
        public Map<String, Long> counters() {
            return part.counters();
        }

        @Override
        public void stopListening() {
            part.stopListening();
        }

        @Override
        public void close() {
            part.close();
        }
    }

    private final class LanePart extends Part<Lane> implements Lane {
        private final Nid nid;

        LanePart(Lane lane, Nid nid) {
            super(lane);
            this.nid = nid;
        }

        @Override
        public Handover suspend() {
            Handover handover = part.suspend();
            onLaneHandover.accept(handover);
            return handover;
        }

        @Override
        public void send(Message message) {
            watch.used(nid, "given a message");
            part.send(message);
        }

        @Override
        public boolean takesPipes() {
            return part.takesPipes();
        }

        @Override
        public void resume(Message message) {
            part.resume(message);
        }

        @Override
        public void close(Runnable whenClosed) {
            part.close(whenClosed);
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
