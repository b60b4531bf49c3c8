package io.lnet.router.ni;

import io.lnet.api.IpText;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.GlobalSettings;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.Setting;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.HostInterfaces;
import io.lnet.api.io.Platform;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.internal.admin.NiStatus;
import io.lnet.router.errors.LndFailures;
import io.lnet.router.forward.RouterLoop;
import io.lnet.router.table.Ni;
import java.net.InetAddress;
import java.net.StandardProtocolFamily;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A configured NI, which waits for its interface and its LND and follows its link. Only the control loop may call. */
public final class NiSlot {
    private static final Logger LOG = LoggerFactory.getLogger(NiSlot.class);
    private static final String SKIP_ROUTE_SETUP = GlobalKey.SKIP_MR_ROUTE_SETUP.key();

    private final Platform platform;
    private final boolean prefersIpv6;
    private final List<RouterLoop> loops;
    private final Runnable onChange;
    private final Runnable onLost;
    private volatile NiConfig config;
    private @Nullable Ni ni;
    private @Nullable String interfaceName;
    private @Nullable StartedNi started;
    private CompletableFuture<Void> stopping = CompletableFuture.allOf();
    private @Nullable String lostCause;
    private @Nullable InetAddress address;
    private @Nullable Diversion diversion;
    private boolean hasHadGivenAddress;
    private boolean linkDown;
    private boolean deviceFatal;
    private boolean awaitsBundle = true;
    private String pendingReason = "";

    NiSlot(
            NiConfig config,
            GlobalSettings global,
            Platform platform,
            List<RouterLoop> loops,
            Runnable onChange,
            Runnable onLost) {
        // Refuses a bad value now, while that can still undo the change.
        config.skipsRouteSetup(global);
        this.onLost = onLost;
        this.config = config;
        this.platform = platform;
        this.prefersIpv6 = global.isOn(GlobalKey.PREFER_IPV6);
        this.loops = loops;
        this.onChange = onChange;
        this.interfaceName = config.interfaceName();
        this.ni = currentNid()
                .or(() -> Optional.ofNullable(config.nid()))
                .map(nid -> new Ni(nid, config.tunables(), loops.size()))
                .orElse(null);
    }

    NiConfig config() {
        return config;
    }

    /** Without the one key among the LND tunables that is the router's. */
    static NiConfig forLnd(NiConfig ni) {
        return new NiConfig(
                ni.net(),
                ni.interfaceName(),
                ni.nid(),
                ni.tunables(),
                ni.lndTunables().stream()
                        .filter(setting -> !setting.key().equals(SKIP_ROUTE_SETUP))
                        .toList(),
                ni.origin());
    }

    /** Its address, if the host had it at the last refresh. */
    Optional<InetAddress> address() {
        return Optional.ofNullable(address);
    }

    void reconfigure(NiConfig changed) {
        config = changed;
        if (ni != null) {
            ni.retune(changed.tunables());
        }
    }

    /** The NID that it has, or would have if it started now. */
    Optional<Nid> currentNid() {
        return ni != null ? Optional.of(ni.nid()) : findDevice().map(device -> Nid.of(config.net(), device.address()));
    }

    boolean works() {
        return started != null && lostCause == null && !isFatal();
    }

    boolean hasDevice() {
        return findDevice().isPresent();
    }

    /** That other spelling of this NI, under this one's label and with the tunables that would be in force. */
    NiConfig inEffect(NiConfig other) {
        Map<String, String> inForce = started == null || started.part().live() == null
                ? null
                : withRouteSetup(started.tunablesWith(other), other);
        return new NiConfig(
                other.net(),
                other.interfaceName() == null ? interfaceName : other.interfaceName(),
                config.nid(),
                other.tunables(),
                inForce == null
                        ? other.lndTunables()
                        : inForce.entrySet().stream()
                                .map(each -> new Setting(each.getKey(), each.getValue(), other.origin()))
                                .toList(),
                other.origin(),
                other.partitions().containsAll(platform.interfaces().numaNodes()) ? List.of() : other.partitions());
    }

    /** Stops it for good. */
    CompletableFuture<Void> delete() {
        if (ni != null) {
            ni.retire();
        }
        return stop();
    }

    /** Null while its address is unknown. */
    @Nullable
    Ni ni() {
        return ni;
    }

    /** Whether only a missing bundle keeps it from being tried. */
    boolean awaitsBundle() {
        return started == null && awaitsBundle;
    }

    /**
     * Follows the link of a started NI, or tries to start a pending one.
     *
     * @throws ConfigException if its LND refuses it; it stays pending
     */
    void refresh(@Nullable LndSlot lnd) {
        Optional<HostInterface> device = findDevice();
        address = device.map(HostInterface::address).orElse(null);
        if (started != null) {
            follow(started, device);
        } else if (device.isEmpty()) {
            pend(missingDevice(), false);
        } else if (stopping.isDone()) {
            start(device.get(), lnd);
        }
    }

    void followLink() {
        if (started != null) {
            refresh(null);
        }
    }

    private Optional<HostInterface> findDevice() {
        String name = config.interfaceName();
        Nid nid = config.nid();
        if (nid != null) {
            return findByAddress(nid, name);
        }
        return name == null ? Optional.empty() : findByName(name);
    }

    /** As in Lustre, the interface prevails over a NID that it never had, since sites copy one node's file to the others. */
    private Optional<HostInterface> findByAddress(Nid nid, @Nullable String name) {
        Optional<HostInterface> given = platform.interfaces()
                .byAddress(nid.ipAddress())
                .filter(device -> name == null || name.equals(device.name()));
        hasHadGivenAddress |= given.isPresent();
        return name == null || hasHadGivenAddress
                ? given
                : platform.interfaces()
                        .byName(name, nid.isLarge() ? StandardProtocolFamily.INET6 : StandardProtocolFamily.INET);
    }

    /**
     * An NI keeps the family that it first had, whatever addresses come and go. An interface often has several IPv6 addresses,
     * so it also keeps its own while that exists.
     */
    private Optional<HostInterface> findByName(String name) {
        HostInterfaces host = platform.interfaces();
        Supplier<Optional<HostInterface>> ipv4 = () -> host.byName(name, StandardProtocolFamily.INET);
        Supplier<Optional<HostInterface>> ipv6 = () -> host.byName(name, StandardProtocolFamily.INET6);
        if (!mayTakeIpv6()) {
            return ipv4.get();
        }
        if (ni != null) {
            return host.byAddress(ni.nid().ipAddress())
                    .filter(device -> name.equals(device.name()))
                    .or(ipv6);
        }
        return prefersIpv6 ? ipv6.get().or(ipv4) : ipv4.get().or(ipv6);
    }

    private boolean mayTakeIpv6() {
        return ni == null ? config.net().carriesLargeNids() : ni.nid().isLarge();
    }

    String missingDevice() {
        String name = config.interfaceName();
        Nid nid = config.nid();
        if (nid == null) {
            return "interface " + name + " is missing or has no " + wantedFamily()
                    + " address; it starts when it has one";
        }
        return (name == null ? "no interface has" : "interface " + name + " does not have") + " the address "
                + IpText.of(nid.ipAddress()) + "; it starts when the address appears";
    }

    private String wantedFamily() {
        if (!mayTakeIpv6()) {
            return "IPv4";
        }
        return ni == null ? "IPv4 or IPv6" : "IPv6";
    }

    private void start(HostInterface device, @Nullable LndSlot lnd) {
        Ni current = adopt(device);
        String noLnd = "no LND for " + config.net() + " is running; it starts when its bundle does";
        if (lnd == null) {
            pend(noLnd, true);
            return;
        }
        StartedNi attempt = new StartedNi(this, current, device, platform, loops, lnd);
        try {
            LndDriver driver = lnd.driver();
            if (driver == null) {
                throw NiUnavailableException.awaitingBundle(noLnd);
            }
            attempt.start(driver);
        } catch (NiUnavailableException e) {
            pend(String.valueOf(e.getMessage()), e.awaitsBundle());
            return;
        } catch (ConfigException e) {
            pend(String.valueOf(e.getMessage()), false);
            throw e;
        } catch (RuntimeException | Error e) {
            pend("its LND failed: " + e, false);
            lnd.threw(e, LndFailures.Remedy.NONE);
            return;
        }
        if (config.nid() != null && !current.nid().equals(config.nid())) {
            LOG.warn(
                    "{}: {} lacks the address of {}, so the NI is {}",
                    config.origin(),
                    device.name(),
                    config.nid(),
                    current.nid());
        }
        started = attempt;
        pendingReason = "";
        deviceFatal = false;
        diversion = null;
        linkDown = !device.linkUp();
        publish(current);
    }

    private Ni adopt(HostInterface device) {
        Nid nid = Nid.of(config.net(), device.address());
        Ni current = ni;
        if (current == null || !current.nid().equals(nid)) {
            if (current != null) {
                current.retire();
            }
            current = new Ni(nid, config.tunables(), loops.size());
            ni = current;
            onChange.run();
        }
        current.device(device);
        interfaceName = device.name();
        return current;
    }

    private void follow(StartedNi running, Optional<HostInterface> device) {
        if (device.isPresent()
                && !device.get().address().equals(running.device().address())) {
            lost(running, "the address of " + device.get().name() + " has changed");
            return;
        }
        boolean down = device.isEmpty() || !device.get().linkUp();
        if (ni == null) {
            return;
        }
        device.ifPresent(ni::device);
        if (down != linkDown) {
            linkDown = down;
            publish(ni);
        }
    }

    /** Takes what the host's routes do to its packets; null if they leave by its own interface. */
    void divert(@Nullable Diversion found) {
        if (started == null || ni == null) {
            return;
        }
        Diversion current = found != null && followsHostRoutes(started) ? found : null;
        if (Objects.equals(current, diversion)) {
            return;
        }
        boolean wasFatal = isFatal();
        diversion = current;
        if (wasFatal != isFatal()) {
            publish(ni);
        } else if (current != null && !wasFatal) {
            LOG.warn("NI {} is up, but {}", ni.nid(), current.reason());
        }
    }

    /** Sockets do. An RDMA adapter sends through the port that has the address, whatever the routes say. */
    private boolean followsHostRoutes(StartedNi running) {
        running.remember();
        return config.net().type() == NetType.TCP
                || "iwarp".equalsIgnoreCase(running.tunables().get("provider"));
    }

    private boolean isFatal() {
        return linkDown
                || deviceFatal
                || (diversion != null && !diversion.rail().portUp());
    }

    void deviceFatal(StartedNi reporter, boolean fatal) {
        if (reporter == started && ni != null && fatal != deviceFatal) {
            deviceFatal = fatal;
            publish(ni);
        }
    }

    /** It goes out of use at once, but stops only when no handover is under way. */
    void lost(StartedNi reporter, String cause) {
        if (reporter == started && ni != null && lostCause == null) {
            lostCause = cause;
            ni.update(false, false);
            onChange.run();
            platform.control().execute(onLost);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next start waits for it.
    void stopIfLost() {
        String cause = lostCause;
        if (cause != null) {
            stop();
            pend(cause, false);
        }
    }

    /** Null unless an LND has started it. */
    @Nullable
    StartedNi started() {
        return started;
    }

    /** Completes when no earlier start is still closing. */
    CompletableFuture<Void> stopped() {
        return stopping;
    }

    /** Completes once the LND has let go of everything. */
    CompletableFuture<Void> stop() {
        StartedNi running = started;
        if (running != null && ni != null) {
            started = null;
            lostCause = null;
            ni.update(false, false);
            stopping = running.stop();
            onChange.run();
        }
        return stopping;
    }

    private void publish(Ni current) {
        current.update(lostCause == null, isFatal());
        if (current.isFatal()) {
            LOG.warn("NI {} is down: {}", current.nid(), reason());
        } else {
            LOG.info("NI {} is up", current.nid());
        }
        onChange.run();
    }

    private void pend(String reason, boolean forBundle) {
        awaitsBundle = forBundle;
        if (reason.equals(pendingReason)) {
            return;
        }
        pendingReason = reason;
        if (forBundle) {
            // Bundles start in any order. The line that ends the start names the NIs that are still pending.
            LOG.debug("NI {} is pending: {}", config.label(), reason);
        } else {
            LOG.warn("NI {} is pending: {}", config.label(), reason);
        }
    }

    String reason() {
        if (started == null) {
            return pendingReason;
        }
        if (lostCause != null) {
            return lostCause;
        }
        if (linkDown) {
            return "the link of " + interfaceName + " is down, or its address is gone";
        }
        if (deviceFatal) {
            return "its device or port has failed";
        }
        return diversion == null ? "" : diversion.reason();
    }

    /** The part of its status that the control loop knows. */
    public State state() {
        NiStatus.State state = NiStatus.State.PENDING;
        if (started != null) {
            started.remember();
            state = isFatal() || lostCause != null ? NiStatus.State.DOWN : NiStatus.State.UP;
        }
        return new State(
                config,
                ni,
                interfaceName,
                state,
                reason(),
                started == null ? Map.of() : withRouteSetup(started.tunables(), config),
                started == null ? Map.of() : started.counters());
    }

    private static Map<String, String> withRouteSetup(Map<String, String> ofLnd, NiConfig ni) {
        Map<String, String> shown = new LinkedHashMap<>(ofLnd);
        ni.lndTunables().stream()
                .filter(setting -> setting.key().equals(SKIP_ROUTE_SETUP))
                .forEach(setting -> shown.put(SKIP_ROUTE_SETUP, setting.asFlag() ? "1" : "0"));
        return shown;
    }

    /** A slot at one moment. */
    public record State(
            NiConfig config,
            @Nullable Ni ni,
            @Nullable String interfaceName,
            NiStatus.State state,
            String reason,
            Map<String, String> lndTunables,
            Map<String, Long> lndCounters) {}
}
