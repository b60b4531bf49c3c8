package io.lnet.testkit.node;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.PathSignals;
import io.lnet.api.lnd.Burst;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.Inheritable;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.api.message.Message;
import java.util.Map;

/**
 * Passes every call on to a real LND, and lets a subclass see or change what crosses. The hooks name a part as
 * {@code driver}, {@code ni}, or {@code lane} and its loop's index.
 */
public abstract class InterceptedLnd implements Lnd {
    private final Lnd real;

    protected InterceptedLnd(Lnd real) {
        this.real = real;
    }

    /** The real LND has made a part, anew or from a handover. */
    protected void made(Inheritable part) {}

    /** Returns the handover that the router gets. */
    protected Handover suspended(String part, Handover saved) {
        return saved;
    }

    /** Returns the handover that the real LND gets. */
    protected Handover offered(Handover saved) {
        return saved;
    }

    protected Lane inheritLane(NiDriver ni, int loopIndex, Handover saved) {
        return ni.inherit(loopIndex, saved);
    }

    protected void inherited(String part) {}

    protected void committed(String part) {}

    /** An NI is about to start anew. */
    protected void starting(LocalNi ni) {}

    /** Returns the NI as the real LND sees it. */
    protected LocalNi lent(LocalNi ni, LndHost host) {
        return ni;
    }

    protected void sending(Nid localNi) {}

    @Override
    public final NetType netType() {
        return real.netType();
    }

    @Override
    public final String packageName() {
        return real.packageName();
    }

    @Override
    public final boolean isReloadable() {
        return real.isReloadable();
    }

    @Override
    public final LndDriver attach(LndHost host) {
        return new DriverPart(real.attach(host), host);
    }

    @Override
    public final LndDriver inherit(LndHost host, Handover saved) {
        return successor(new DriverPart(real.inherit(host, offered(saved)), host));
    }

    private <P extends Part<?>> P successor(P part) {
        inherited(part.name);
        return part;
    }

    private class Part<T extends Inheritable> implements Inheritable {
        final T part;
        final String name;

        Part(T part, String name) {
            this.part = part;
            this.name = name;
            made(part);
        }

        @Override
        public Handover suspend() {
            return suspended(name, part.suspend());
        }

        @Override
        public void commit() {
            part.commit();
            committed(name);
        }
    }

    private final class DriverPart extends Part<LndDriver> implements LndDriver {
        private final LndHost host;

        DriverPart(LndDriver driver, LndHost host) {
            super(driver, "driver");
            this.host = host;
        }

        @Override
        public NiDriver start(LocalNi ni) throws NiUnavailableException {
            starting(ni);
            return new NiPart(part.start(lent(ni, host)), ni.nid());
        }

        @Override
        public NiDriver inherit(LocalNi ni, Handover saved) {
            return successor(new NiPart(part.inherit(lent(ni, host), offered(saved)), ni.nid()));
        }

        @Override
        public void close() {
            part.close();
        }
    }

    private final class NiPart extends Part<NiDriver> implements NiDriver {
        private final Nid nid;

        NiPart(NiDriver ni, Nid nid) {
            super(ni, "ni");
            this.nid = nid;
        }

        @Override
        public Lane lane(int loopIndex) {
            return new LanePart(part.lane(loopIndex), nid, loopIndex);
        }

        @Override
        public Lane inherit(int loopIndex, Handover saved) {
            return successor(new LanePart(inheritLane(part, loopIndex, offered(saved)), nid, loopIndex));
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
        public Map<String, String> tunablesWith(NiConfig changed) {
            return part.tunablesWith(changed);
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

        LanePart(Lane lane, Nid nid, int loopIndex) {
            super(lane, "lane " + loopIndex);
            this.nid = nid;
        }

        @Override
        public void send(Message message) {
            sending(nid);
            part.send(message);
        }

        @Override
        public void offer(Burst burst) {
            part.offer(burst);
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
        public long sendProgress(Nid neighbour) {
            return part.sendProgress(neighbour);
        }

        @Override
        public long receiveProgress(Nid neighbour) {
            return part.receiveProgress(neighbour);
        }

        @Override
        public void addPathSignals(Nid neighbour, PathSignals signals) {
            part.addPathSignals(neighbour, signals);
        }

        @Override
        public void recall(Nid neighbour) {
            part.recall(neighbour);
        }

        @Override
        public void disconnect(Nid neighbour, String cause) {
            part.disconnect(neighbour, cause);
        }

        @Override
        public void abandon(Nid neighbour) {
            part.abandon(neighbour);
        }

        @Override
        public void close(Runnable whenClosed) {
            part.close(whenClosed);
        }
    }
}
