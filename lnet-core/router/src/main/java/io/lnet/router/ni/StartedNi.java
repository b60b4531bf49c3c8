package io.lnet.router.ni;

import io.lnet.api.Nid;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.Platform;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.router.errors.LndFailures;
import io.lnet.router.errors.LndFailures.Remedy;
import io.lnet.router.forward.LanePort;
import io.lnet.router.forward.LaneSlot;
import io.lnet.router.forward.RouterLoop;
import io.lnet.router.handover.LndPart;
import io.lnet.router.table.Ni;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One start of an NI, from its first lane opening to its last one closing, however many LNDs serve it meanwhile. */
final class StartedNi implements LocalNi {
    private final NiSlot slot;
    private final Ni ni;
    private final HostInterface device;
    private final Platform platform;
    private final LndFailures failures;
    private final List<LaneSlot> lanes;
    private @Nullable LndPart<NiDriver> part;
    private Map<String, String> tunables = Map.of();
    private Map<String, Long> counters = Map.of();

    StartedNi(
            NiSlot slot, Ni ni, HostInterface device, Platform platform, List<RouterLoop> loops, LndFailures failures) {
        this.failures = failures;
        this.slot = slot;
        this.ni = ni;
        this.device = device;
        this.platform = platform;
        this.lanes = loops.stream()
                .map(loop -> new LaneSlot(new LanePort(loop, ni, failures)))
                .toList();
    }

    void start(LndDriver lnd) throws NiUnavailableException {
        NiDriver started = lnd.start(this);
        part = new LndPart<>(started, failures);
        List<Lane> made = new ArrayList<>();
        try {
            for (int index = 0; index < lanes.size(); index++) {
                made.add(Objects.requireNonNull(started.lane(index)));
            }
        } catch (RuntimeException | Error bug) {
            guard(started::stopListening, Remedy.COLD_START);
            guard(started::close, Remedy.COLD_START);
            throw bug;
        }
        for (LaneSlot lndSlot : lanes) {
            Lane lane = made.get(lndSlot.port().loop().index());
            lndSlot.port().loop().execute(() -> lndSlot.open(lane));
        }
    }

    LndPart<NiDriver> part() {
        return Objects.requireNonNull(part);
    }

    List<LaneSlot> lanes() {
        return lanes;
    }

    /** Copies what the driver shows, which between two LNDs is all there is to show. */
    void remember() {
        NiDriver driver = part().live();
        if (driver != null) {
            guard(() -> tunables = new LinkedHashMap<>(driver.tunables()), Remedy.NONE);
            guard(() -> counters = new LinkedHashMap<>(driver.counters()), Remedy.NONE);
        }
    }

    /** Checks new tunables, and returns the step that applies them. If that throws, a handover reads them anew. */
    Runnable prepareRetune(NiConfig changed) {
        Runnable step = ask(changed, driver -> driver.prepareRetune(NiSlot.forLnd(changed)));
        return () -> guard(step, Remedy.HANDOVER);
    }

    /** The LND tunables that would be in force with that configuration. */
    Map<String, String> tunablesWith(NiConfig changed) {
        return ask(changed, driver -> new LinkedHashMap<>(driver.tunablesWith(NiSlot.forLnd(changed))));
    }

    /** The driver, or a refusal of the change between two LNDs. */
    NiDriver requireDriver(NiConfig blamed) {
        NiDriver driver = part().live();
        if (driver == null) {
            throw new ConfigException(
                    blamed.origin(), "local NI(s)", "the LND of " + blamed.label() + " is being replaced; try again");
        }
        return driver;
    }

    private <T> T ask(NiConfig about, Function<NiDriver, T> question) {
        NiDriver driver = requireDriver(about);
        try {
            return question.apply(driver);
        } catch (ConfigException refusal) {
            throw refusal;
        } catch (RuntimeException | Error bug) {
            failures.threw(bug, Remedy.NONE);
            throw new ConfigException(about.origin(), "tunables", "the LND of " + about.label() + " threw " + bug);
        }
    }

    private void guard(Runnable call, Remedy remedy) {
        try {
            call.run();
        } catch (RuntimeException | Error bug) {
            failures.threw(bug, remedy);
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
        NiDriver driver = part().live();
        if (driver != null) {
            guard(driver::stopListening, Remedy.COLD_START);
        }
        return CompletableFuture.allOf(lanes.stream().map(this::close).toArray(CompletableFuture<?>[]::new))
                .thenComposeAsync(closed -> part().closeAtOnce(NiDriver::close, platform.memory()), platform.control());
    }

    private CompletableFuture<Void> close(LaneSlot lndSlot) {
        return CompletableFuture.allOf()
                .thenComposeAsync(
                        now -> lndSlot.close(platform.memory()), lndSlot.port().loop());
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
