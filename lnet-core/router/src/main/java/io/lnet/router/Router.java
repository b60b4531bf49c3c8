package io.lnet.router;

import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import io.lnet.api.io.Timer;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.LndAdministration;
import io.lnet.internal.admin.Management;
import io.lnet.internal.admin.PingInfo;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.endpoint.Endpoint;
import io.lnet.internal.host.RouterPlatform;
import io.lnet.internal.observe.Observer;
import io.lnet.router.admin.Drain;
import io.lnet.router.admin.GracefulStop;
import io.lnet.router.admin.Reconfiguration;
import io.lnet.router.admin.RouterAdministration;
import io.lnet.router.admin.RouterManagement;
import io.lnet.router.admin.RouterSelection;
import io.lnet.router.discovery.Discovery;
import io.lnet.router.discovery.GatewayChecks;
import io.lnet.router.discovery.Pings;
import io.lnet.router.discovery.Recovery;
import io.lnet.router.errors.InternalErrors;
import io.lnet.router.forward.FaultRules;
import io.lnet.router.forward.RouterLoop;
import io.lnet.router.forward.RouterTimekeeper;
import io.lnet.router.forward.StrandedRails;
import io.lnet.router.forward.Transit;
import io.lnet.router.forward.Upcalls;
import io.lnet.router.health.HealthRules;
import io.lnet.router.local.LocalEndpoint;
import io.lnet.router.local.Responses;
import io.lnet.router.ni.LocalNis;
import io.lnet.router.policy.Policies;
import io.lnet.router.restart.Neighbours;
import io.lnet.router.restart.SavedState;
import io.lnet.router.table.NetInterface;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.PeerSweep;
import io.lnet.router.table.Tables;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One LNet node, which forwards if its configuration says so. It is plain Java over a {@link Platform}, and starts as it
 * is made: its NIs wait for their LNDs. Any thread may call.
 */
public final class Router {
    private static final long TICK_NS = TimeUnit.SECONDS.toNanos(1);

    private final EventLoop control;
    private final Tables tables;
    private final Pings pings;
    private final PeerSweep sweep;
    private final List<RouterLoop> loops;
    private final StrandedRails strandedRails;
    private final Policies policies;
    private final Responses responses;
    private final LocalEndpoint endpoint;
    private final Discovery discovery;
    private final GatewayChecks gateways;
    private final Recovery recovery;
    private final InternalErrors errors;
    private final LocalNis nis;
    private final Drain drain;
    private final GracefulStop gracefulStop;
    private final Neighbours neighbours;
    private final RouterAdministration administration;
    private final Management management;
    private final RouterTimekeeper timekeeper;
    private final Timer ticker;
    private boolean closed;

    /** One that keeps nothing across a restart. */
    public Router(RouterPlatform platform, RouterConfig config) {
        this(platform, config, null, false);
    }

    /** It keeps its drain and its neighbours in that directory. It starts drained if it was, or is told to. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failure to start or to save is reported elsewhere.
    public Router(RouterPlatform platform, RouterConfig config, @Nullable Path stateDirectory, boolean drained) {
        SavedState saved = new SavedState(platform, stateDirectory);
        control = platform.control();
        tables = new Tables(config, platform.loops().size(), platform.placement());
        configure(platform, config);
        tables.drained(drained || saved.isDrained());
        HealthRules health = new HealthRules(tables, this::recover);
        policies = new Policies(platform, config);
        FaultRules faults = new FaultRules();
        loops = RouterLoop.createAll(new RouterLoop.Parts(platform, tables, faults, policies, health, new Wiring()));
        sweep = new PeerSweep(tables.peers());
        strandedRails = new StrandedRails(tables, loops);
        responses = new Responses(tables, health, platform.wallClockNs());
        endpoint = new LocalEndpoint(platform.memory(), tables, loops, responses);
        pings = new Pings(control, tables, endpoint);
        discovery = new Discovery(control, tables, pings, health);
        gateways = new GatewayChecks(control, tables, discovery);
        recovery = new Recovery(control, tables, pings);
        errors = new InternalErrors(control);
        nis = new LocalNis(config.nis(), platform, tables, loops, errors, this::localNisChanged);
        platform.onFailure(failure -> control.execute(() -> nis.blame(failure)));
        administration = new RouterAdministration(
                control, loops, tables, nis, responses, pings, errors, new RouterSelection(platform, tables, policies));
        drain = new Drain(control, tables, loops, discovery, saved);
        gracefulStop = new GracefulStop(control, tables, loops, discovery, drain);
        neighbours = new Neighbours(control, tables, discovery, saved);
        Reconfiguration changes = new Reconfiguration(tables, nis, policies, loops);
        changes.watchers().add(next -> configure(platform, next));
        management = new RouterManagement(administration, changes, discovery, recovery, drain, faults);
        timekeeper = new RouterTimekeeper(control, loops);
        ticker = control.newTimer(this::tick);
        pings.serve(discovery::pushed);
        control.execute(() -> {
            if (tables.isDrained()) {
                drain.warnOfDrain();
                saved.saveDrained(true);
            }
            nis.started().thenRun(neighbours::start);
            nis.publish();
            tick();
        });
    }

    private static void configure(RouterPlatform platform, RouterConfig config) {
        platform.memory().poolBytes(config.buffers().bytes());
        platform.pollAtMost(Duration.of(config.global().get(GlobalKey.BUSY_POLL_US), ChronoUnit.MICROS));
    }

    public Administration administration() {
        return administration;
    }

    public Management management() {
        return management;
    }

    public RouterTimekeeper timekeeper() {
        return timekeeper;
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    public LndAdministration lnds() {
        return nis;
    }

    /** Completes, with the cause, if the router finds that it cannot trust its own state. Only a restart mends that. */
    public CompletableFuture<String> broken() {
        return errors.broken();
    }

    public void bind(Lnd lnd) {
        bind(lnd, "unversioned");
    }

    /** Offers an LND. It takes over from one that has left, or else stands by if another serves. */
    public void bind(Lnd lnd, String version) {
        nis.offer(lnd, version);
    }

    public void bind(SelectionPolicy policy) {
        control.execute(() -> policies.add(policy));
    }

    public void bind(Observer observer) {
        loops.forEach(loop -> loop.events().execute(() -> loop.observers().add(observer)));
    }

    /** Takes the LND's handover, which waits for a successor. Completes when the router has let go of it. */
    public CompletableFuture<Void> unbind(Lnd lnd) {
        return nis.withdraw(lnd);
    }

    /** Completes when no loop calls the policy any more. */
    public CompletableFuture<Void> unbind(SelectionPolicy policy) {
        return CompletableFuture.allOf().thenComposeAsync(ready -> policies.remove(policy), control);
    }

    /** Completes when no loop calls the observer any more. */
    public CompletableFuture<Void> unbind(Observer observer) {
        return CompletableFuture.allOf(loops.stream()
                .map(loop -> CompletableFuture.runAsync(() -> loop.observers().remove(observer), loop.events()))
                .toArray(CompletableFuture<?>[]::new));
    }

    /** Tells the neighbours that routing is off, and completes within seconds, when it does no more good to stay. */
    public CompletableFuture<Void> prepareToStop() {
        return CompletableFuture.allOf().thenComposeAsync(now -> gracefulStop.begin(neighbours.save()), control);
    }

    /** Closes every NI and ends every message. The platform stays its caller's to close. */
    public CompletableFuture<Void> close() {
        endpoint.close();
        control.execute(() -> {
            closed = true;
            ticker.cancel();
        });
        return nis.close()
                .thenRun(() -> loops.forEach(loop -> loop.events().execute(loop::close)))
                .thenCompose(done -> management.removeFaults(rule -> true))
                .thenCompose(removed -> administration.statistics())
                .thenRunAsync(responses::failAll, control);
    }

    private void tick() {
        ticker.scheduleAt(control.nowNs() + TICK_NS);
        nis.refresh();
        responses.expire(control.nowNs());
        strandedRails.review();
        tables.topology().nis().forEach(ni -> ni.judgeByPaths(control.nowNs()));
        sweep.run(control.nowNs());
        discovery.tick();
        gateways.tick();
        recovery.tick();
        drain.tick();
        neighbours.tick();
        policies.tick();
    }

    private void localNisChanged() {
        if (!closed) {
            strandedRails.review();
            discovery.localNisChanged();
            gateways.tick();
        }
    }

    private void recover(NetInterface unhealthy) {
        control.execute(() -> recovery.admit(unhealthy));
    }

    private final class Wiring implements Upcalls {
        @Override
        public boolean deliver(Transit arrival) {
            return endpoint.deliver(arrival);
        }

        @Override
        public void discover(PeerNi peerNi) {
            control.execute(() -> discovery.discover(peerNi, errno -> {}));
        }

        @Override
        public void ping(Ni from, PeerNi to, Consumer<@Nullable PingInfo> onAnswer) {
            control.execute(() -> pings.probe(to.nid(), from, (errno, info) -> onAnswer.accept(info)));
        }
    }
}
