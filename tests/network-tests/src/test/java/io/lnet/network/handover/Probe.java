package io.lnet.network.handover;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.HandoverFormat;
import io.lnet.api.lnd.Inheritable;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.NiDriver;
import io.lnet.testkit.node.InterceptedLnd;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Wraps a real LND, to note what it hands over and to make one step of a takeover throw. */
final class Probe extends InterceptedLnd {
    private static final HandoverFormat NEWER_FORMAT = new HandoverFormat(2, 2);

    final Lnd real;
    final List<WeakReference<Object>> parts = new ArrayList<>();

    /** Such as {@code commit lane 0}; the real step is taken first. */
    String failingStep = "";

    /** Whether it writes and reads a format that the real LND does not know. */
    boolean newer;

    Runnable onFirstLaneCommit = () -> {};

    private final Shapes shapes;

    Probe(Lnd real, Shapes shapes) {
        super(real);
        this.real = real;
        this.shapes = shapes;
        parts.add(new WeakReference<>(real));
    }

    @Override
    protected void made(Inheritable part) {
        parts.add(new WeakReference<>(part));
    }

    @Override
    protected Handover suspended(String part, Handover saved) {
        shapes.note(part.replaceAll(" .*", ""), saved);
        return newer ? NEWER_FORMAT.write(0, fields -> fields.value("real", Handover.class, saved)) : saved;
    }

    @Override
    protected Handover offered(Handover saved) {
        return newer && saved.has("real") ? saved.get("real", Handover.class) : saved;
    }

    @Override
    protected Lane inheritLane(NiDriver ni, int loopIndex, Handover saved) {
        assertThat(Shapes.plain(ni.inherit(loopIndex, saved).suspend()))
                .as("what a successor writes straight back")
                .isEqualTo(Shapes.plain(saved));
        return ni.inherit(loopIndex, saved);
    }

    @Override
    protected void inherited(String part) {
        failAt("inherit " + part);
    }

    @Override
    protected void committed(String part) {
        if (part.equals("lane 0")) {
            onFirstLaneCommit.run();
        }
        failAt("commit " + part);
    }

    private void failAt(String step) {
        if (step.equals(failingStep)) {
            throw new IllegalStateException("cannot " + step);
        }
    }
}
