package io.lnet.router.ni;

import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.HostInterface;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.router.forward.LanePort;
import io.lnet.router.forward.RouterLoop;
import io.lnet.router.table.Ni;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One start of an NI by its LND, from the first lane opening to the last one closing. */
final class StartedNi implements LocalNi {
    private final NiSlot slot;
    private final Ni ni;
    private final HostInterface device;
    private final EventLoop control;
    private final List<LanePort> ports;
    private @Nullable NiDriver driver;

    StartedNi(NiSlot slot, Ni ni, HostInterface device, EventLoop control, List<RouterLoop> loops) {
        this.slot = slot;
        this.ni = ni;
        this.device = device;
        this.control = control;
        this.ports = loops.stream().map(loop -> new LanePort(loop, ni)).toList();
    }

    void start(LndDriver lnd) throws NiUnavailableException {
        NiDriver started = lnd.start(this);
        driver = started;
        for (LanePort port : ports) {
            Lane lane = started.lane(port.loop().index());
            port.loop().execute(() -> port.open(lane));
        }
    }

    NiDriver driver() {
        return Objects.requireNonNull(driver);
    }

    /** Completes on the control loop. */
    CompletableFuture<Void> stop() {
        driver().stopListening();
        return CompletableFuture.allOf(ports.stream().map(StartedNi::close).toArray(CompletableFuture<?>[]::new))
                .thenRunAsync(driver()::close, control);
    }

    private static CompletableFuture<Boolean> close(LanePort port) {
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        port.loop().execute(() -> port.close(() -> closed.complete(true)));
        return closed;
    }

    @Override
    public Nid nid() {
        return ni.nid();
    }

    @Override
    public NiConfig config() {
        return slot.config();
    }

    @Override
    public HostInterface device() {
        return device;
    }

    @Override
    public LaneHost laneHost(int loopIndex) {
        return ports.get(loopIndex);
    }

    @Override
    public void setFatal(boolean fatal) {
        control.execute(() -> slot.deviceFatal(this, fatal));
    }

    @Override
    public void lost(String causeAndRemedy) {
        control.execute(() -> slot.lost(this, causeAndRemedy));
    }
}
