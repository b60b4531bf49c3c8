package io.lnet.router.ni;

import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.Platform;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.router.forward.LanePort;
import io.lnet.router.forward.LaneSeat;
import io.lnet.router.forward.RouterLoop;
import io.lnet.router.handover.Custody;
import io.lnet.router.table.Ni;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One start of an NI, from its first lane opening to its last one closing, however many LNDs serve it meanwhile. */
final class StartedNi implements LocalNi {
    private static final Logger LOG = LoggerFactory.getLogger(StartedNi.class);

    private final NiSlot slot;
    private final Ni ni;
    private final HostInterface device;
    private final Platform platform;
    private final List<LaneSeat> lanes;
    private @Nullable Custody<NiDriver> custody;
    private Map<String, String> tunables = Map.of();
    private Map<String, Long> counters = Map.of();

    StartedNi(NiSlot slot, Ni ni, HostInterface device, Platform platform, List<RouterLoop> loops) {
        this.slot = slot;
        this.ni = ni;
        this.device = device;
        this.platform = platform;
        this.lanes =
                loops.stream().map(loop -> new LaneSeat(new LanePort(loop, ni))).toList();
    }

    void start(LndDriver lnd) throws NiUnavailableException {
        NiDriver started = lnd.start(this);
        custody = new Custody<>(started);
        for (LaneSeat seat : lanes) {
            Lane lane = started.lane(seat.port().loop().index());
            seat.port().loop().execute(() -> seat.open(lane));
        }
    }

    Custody<NiDriver> custody() {
        return Objects.requireNonNull(custody);
    }

    List<LaneSeat> lanes() {
        return lanes;
    }

    /** Copies what the driver shows, which between two LNDs is all there is to show. */
    void remember() {
        NiDriver driver = custody().live();
        if (driver != null) {
            tunables = new LinkedHashMap<>(driver.tunables());
            counters = new LinkedHashMap<>(driver.counters());
        }
    }

    Map<String, String> tunables() {
        return tunables;
    }

    Map<String, Long> counters() {
        return counters;
    }

    /** Completes on the control loop. */
    CompletableFuture<Void> stop() {
        NiDriver driver = custody().live();
        if (driver != null) {
            driver.stopListening();
        }
        return CompletableFuture.allOf(lanes.stream().map(this::close).toArray(CompletableFuture<?>[]::new))
                .exceptionally(this::survive)
                .thenComposeAsync(closed -> custody().close(NiDriver::close, platform.memory()), platform.control())
                .exceptionally(this::survive);
    }

    /** An LND that throws as it closes must not block the NI's next start, or a later handover. */
    private @Nullable Void survive(Throwable failure) {
        LOG.error("The LND of NI {} failed to close it", ni.nid(), failure);
        return null;
    }

    private CompletableFuture<Void> close(LaneSeat seat) {
        return CompletableFuture.allOf()
                .thenComposeAsync(
                        now -> seat.close(platform.memory()), seat.port().loop());
    }

    @Override
    public Nid nid() {
        return ni.nid();
    }

    @Override
    public NiConfig config() {
        return NiSlot.forLnd(slot.config());
    }

    @Override
    public HostInterface device() {
        return device;
    }

    @Override
    public LaneHost laneHost(int loopIndex) {
        return lanes.get(loopIndex).port();
    }

    @Override
    public void setFatal(boolean fatal) {
        platform.control().execute(() -> slot.deviceFatal(this, fatal));
    }

    @Override
    public void lost(String causeAndRemedy) {
        platform.control().execute(() -> slot.lost(this, causeAndRemedy));
    }
}
