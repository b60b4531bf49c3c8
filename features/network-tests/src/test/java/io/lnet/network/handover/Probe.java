package io.lnet.network.handover;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetType;
import io.lnet.api.config.NiConfig;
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
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Wraps a real LND, to note what it hands over and to make one step of a takeover throw. */
final class Probe implements Lnd {
    static final int NEWER_FORMAT = 2;

    final Lnd real;
    final List<WeakReference<Object>> parts = new ArrayList<>();

    /** Such as {@code commit lane 0}; the real step is taken first. */
    String failingStep = "";

    /** Whether it writes and reads a format that the real LND does not know. */
    boolean newer;

    Runnable onFirstLaneCommit = () -> {};

    private final Shapes shapes;

    Probe(Lnd real, Shapes shapes) {
        this.real = real;
        this.shapes = shapes;
        parts.add(new WeakReference<>(real));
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
        return new DriverPart(real.attach(host));
    }

    @Override
    public LndDriver inherit(LndHost host, Handover driver) {
        return new DriverPart(real.inherit(host, unwrap(driver))).inherited();
    }

    private Handover unwrap(Handover saved) {
        return newer && saved.version(NEWER_FORMAT) == NEWER_FORMAT ? saved.getObject("real", Handover.class) : saved;
    }

    private void failAt(String step) {
        if (step.equals(failingStep)) {
            throw new IllegalStateException("cannot " + step);
        }
    }

    private class Part<T extends Inheritable> implements Inheritable {
        final T part;
        final String name;

        Part(T part, String name) {
            this.part = part;
            this.name = name;
            parts.add(new WeakReference<>(part));
        }

        @Override
        public Handover suspend() {
            Handover saved = part.suspend();
            shapes.note(name.replaceAll(" .*", ""), saved);
            return newer ? Handover.ofVersion(NEWER_FORMAT).putObject("real", saved) : saved;
        }

        @Override
        public void commit() {
            part.commit();
            if (name.equals("lane 0")) {
                onFirstLaneCommit.run();
            }
            failAt("commit " + name);
        }
    }

    private final class DriverPart extends Part<LndDriver> implements LndDriver {
        DriverPart(LndDriver driver) {
            super(driver, "driver");
        }

        LndDriver inherited() {
            failAt("inherit driver");
            return this;
        }

        @Override
        public NiDriver start(LocalNi ni) throws NiUnavailableException {
            return new NiPart(part.start(ni));
        }

        @Override
        public NiDriver inherit(LocalNi ni, Handover saved) {
            NiPart heir = new NiPart(part.inherit(ni, unwrap(saved)));
            failAt("inherit ni");
            return heir;
        }

        @Override
        public void close() {
            part.close();
        }
    }

    private final class NiPart extends Part<NiDriver> implements NiDriver {
        NiPart(NiDriver ni) {
            super(ni, "ni");
        }

        @Override
        public Lane lane(int loopIndex) {
            return new LanePart(part.lane(loopIndex), loopIndex);
        }

        @Override
        public Lane inherit(int loopIndex, Handover wrapped) {
            Handover saved = unwrap(wrapped);
            assertThat(Shapes.plain(part.inherit(loopIndex, saved).suspend()))
                    .as("what an heir writes straight back")
                    .isEqualTo(Shapes.plain(saved));
            LanePart heir = new LanePart(part.inherit(loopIndex, saved), loopIndex);
            failAt("inherit " + heir.name);
            return heir;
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
        LanePart(Lane lane, int loopIndex) {
            super(lane, "lane " + loopIndex);
        }

        @Override
        public void send(Message message) {
            part.send(message);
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
}
