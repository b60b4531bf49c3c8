package io.lnet.simulation;

import io.lnet.api.NetType;
import io.lnet.api.config.ConfigException;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.Platform;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.internal.config.RouterConfig;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.lnd.o2ib.O2ibLnd;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.policy.adaptive.AdaptivePolicy;
import io.lnet.policy.healthcredits.HealthCreditsPolicy;
import io.lnet.policy.roundrobin.RoundRobinPolicy;
import io.lnet.policy.weighted.WeightedPolicy;
import io.lnet.router.Router;
import io.lnet.testkit.faults.FaultyProvider;
import io.lnet.testkit.invariants.FatalWatch;
import io.lnet.testkit.invariants.Invariant;
import io.lnet.testkit.invariants.Ledger;
import io.lnet.testkit.invariants.Violation;
import io.lnet.testkit.invariants.WatchedLnd;
import io.lnet.testkit.sim.Dice;
import io.lnet.testkit.sim.PlannedBug;
import io.lnet.testkit.sim.SimulatedPlatform;
import io.lnet.verbs.Device;
import io.lnet.verbs.VerbsProvider;
import java.net.Inet4Address;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One life of a node: the real router with its LNDs and policies, on a host of its own. */
final class Node {
    static final List<Supplier<SelectionPolicy>> POLICIES =
            List.of(HealthCreditsPolicy::new, RoundRobinPolicy::new, WeightedPolicy::new, AdaptivePolicy::new);

    private static final long RETRY_NS = TimeUnit.MILLISECONDS.toNanos(300);

    final NodePlan plan;
    final SimulatedPlatform host;
    final Router router;
    final Ledger.Party party;
    final FatalWatch fatalWatch;

    /** Each o2ib rail has its own device, so that one port can fail alone. */
    final Map<Rail, FaultyProvider> devices = new LinkedHashMap<>();

    /** The LNDs that serve. One that is being replaced is absent. */
    final Map<NetType, WatchedLnd> lnds = new EnumMap<>(NetType.class);

    final List<SelectionPolicy> policies = new ArrayList<>();

    /** The administrative calls that have not ended. */
    final List<String> pending = new ArrayList<>();

    private final World world;
    private final VerbsProvider provider = new Devices();
    private boolean running = true;

    Node(World world, NodePlan plan, Dice dice) {
        this.world = world;
        this.plan = plan;
        host = world.network().addHost(plan.loops);
        fatalWatch = new FatalWatch(world.journal(), world.network()::nowNs);
        IwarpProvider iwarp = IwarpProvider.with(new Tuning(dice, true).iwarp());
        for (Rail rail : plan.rails) {
            host.addInterface(
                    new HostInterface(rail.address(), rail.nid.ipAddress(), true, dice.among(0, 25_000, 100_000), -1));
            if (rail.isRdma()) {
                FaultyProvider device = new FaultyProvider(iwarp);
                devices.put(
                        rail,
                        world.blueprint().infiniBand
                                ? device.poseAsInfiniBand().poseAsAdapter().letAcceptorsSendFirst()
                                : device);
            }
        }
        SelectionPolicy policy = dice.pick(POLICIES).get();
        RouterConfig config = plan.config();
        router = new Router(host, config.withSelection(config.selection().withPolicy(policy.name())));
        party = world.ledger().join(plan.nids(), router.endpoint());
        install(policy);
        for (NetType type : plan.netTypes()) {
            WatchedLnd lnd = newLnd(type);
            lnds.put(type, lnd);
            router.bind(lnd);
        }
    }

    boolean isRunning() {
        return running;
    }

    WatchedLnd newLnd(NetType type) {
        return newLnd(type, UnaryOperator.identity());
    }

    WatchedLnd newLnd(NetType type, UnaryOperator<Lnd> spoil) {
        if (type == NetType.TCP) {
            return new WatchedLnd(spoil.apply(new TcpLnd()), fatalWatch);
        }
        O2ibLnd lnd = new O2ibLnd();
        lnd.bind(provider);
        return new WatchedLnd(spoil.apply(lnd), fatalWatch);
    }

    void install(SelectionPolicy policy) {
        SelectionPolicy watched = fatalWatch.watch(policy);
        policies.add(watched);
        router.bind(watched);
    }

    void setLink(Rail rail, boolean up) {
        host.setLink(rail.address(), up);
        fatalWatch.link(rail.nid, up);
    }

    /** Applies the plan. The router refuses some changes while an LND is being replaced, so those are tried again. */
    void reconfigure() {
        follow(
                "a change of configuration",
                router.management().update(old -> plan.config().withSelection(old.selection())),
                failure -> {
                    if (failure instanceof ConfigException
                            && Stream.of("try again", PlannedBug.TEXT)
                                    .anyMatch(String.valueOf(failure.getMessage())::contains)) {
                        whileRunning(RETRY_NS, this::reconfigure);
                    } else if (failure != null && running) {
                        unexpected("a change of configuration", failure);
                    }
                });
    }

    /** Notes a call that must succeed. */
    void follow(String what, CompletableFuture<?> call) {
        follow(what, call, failure -> {
            if (failure != null) {
                unexpected(what, failure);
            }
        });
    }

    /** Notes a call that must end. The listener gets its failure or null, off the loops. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes reach the listener.
    void follow(String what, CompletableFuture<?> call, Consumer<@Nullable Throwable> listener) {
        pending.add(what);
        call.whenComplete((result, failure) -> world.agenda().after(0, () -> {
            pending.remove(what);
            listener.accept(failure instanceof CompletionException ? failure.getCause() : failure);
        }));
    }

    void unexpected(String what, Throwable failure) {
        world.journal()
                .violated(new Violation(Invariant.NO_ERROR, what + " on " + plan + " failed: " + failure, failure));
    }

    void whileRunning(long delayNs, Runnable action) {
        world.agenda().after(delayNs, () -> {
            if (running) {
                action.run();
            }
        });
    }

    void stop(Runnable whenStopped) {
        running = false;
        follow("the stop", router.close(), failure -> {
            if (failure != null) {
                unexpected("the stop", failure);
            }
            whenStopped.run();
        });
    }

    void crash(boolean resets) {
        running = false;
        pending.clear();
        party.writeOff();
        host.crash(resets);
    }

    @Override
    public String toString() {
        return plan.name;
    }

    private final class Devices implements VerbsProvider {
        @Override
        public String name() {
            return "iwarp";
        }

        @Override
        public Device open(Platform platform, Inet4Address address) throws NiUnavailableException {
            for (Map.Entry<Rail, FaultyProvider> device : devices.entrySet()) {
                if (device.getKey().nid.ipAddress().equals(address)) {
                    return device.getValue().open(platform, address);
                }
            }
            throw NiUnavailableException.hostNotReady("no RDMA device has the address " + address);
        }
    }
}
