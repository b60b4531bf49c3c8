package io.lnet.selftest.lst;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.Management;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.endpoint.Endpoint;
import io.lnet.internal.selftest.Selftest;
import io.lnet.internal.selftest.SelftestPlan;
import io.lnet.internal.selftest.SelftestRun;
import io.lnet.internal.selftest.SelftestStatus;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's lnet_selftest. It answers other nodes while the configuration says {@code selftest: 1}, and can test them at any
 * time. Any thread may call.
 */
public final class LstNode implements Selftest {
    private static final Logger LOG = LoggerFactory.getLogger(LstNode.class);
    private static final int MAX_CONTROL_REQUESTS = 1024;
    private static final int MAX_TEST_REQUESTS = 16_384;

    private final Platform platform;
    private final EventLoop loop;
    private final Administration router;
    private final Transport transport;
    private final Caller caller;
    private final ControlServer control;
    private final List<Callee> callees;
    private final Set<Leg> openLegs = new LinkedHashSet<>();
    private final Runnable stopTakingAnswers;
    private final Runnable stopWatching;
    private long lastStamp;
    private boolean enabled;
    private boolean closed;

    public LstNode(Platform platform, Endpoint endpoint, Administration router, Management management) {
        this.platform = platform;
        this.loop = platform.control();
        this.router = router;
        transport = new Transport(loop, endpoint);
        caller = new Caller(platform, transport);
        control = new ControlServer(caller, router);
        callees = List.of(
                new Callee(transport, Service.CONTROL_PORTAL, MAX_CONTROL_REQUESTS, control::serve),
                new Callee(transport, Service.TEST_PORTAL, MAX_TEST_REQUESTS, new TestServer(transport)::serve));
        stopTakingAnswers = endpoint.serve(Service.ANSWER_PORTAL, caller.exposures);
        stopWatching = management.watch(config -> enable(config.global().isOn(GlobalKey.SELFTEST) && !closed));
    }

    @Override
    public SelftestRun start(SelftestPlan plan) {
        List<Leg> legs = plan.targets().stream()
                .map(node -> new Leg(caller, plan, node, this::isInUse))
                .toList();
        CompletableFuture<?> _ = router.nis().whenCompleteAsync((nis, failure) -> open(legs, nis), loop);
        return new SelftestRun() {
            @Override
            public CompletableFuture<List<SelftestStatus>> status() {
                return CompletableFuture.supplyAsync(
                        () -> legs.stream().map(Leg::status).toList(), loop);
            }

            @Override
            public void stop() {
                loop.execute(() -> legs.forEach(Leg::stop));
            }
        };
    }

    /** Stops answering and testing, and completes when this node's sessions on others are gone. Then {@link #close} it. */
    public CompletableFuture<Void> leave() {
        stopWatching.run();
        return CompletableFuture.allOf()
                .thenComposeAsync(
                        onLoop -> {
                            closed = true;
                            enable(false);
                            List<Leg> legs = List.copyOf(openLegs);
                            legs.forEach(Leg::abandon);
                            return CompletableFuture.allOf(
                                    legs.stream().map(leg -> leg.sessionClosed).toArray(CompletableFuture<?>[]::new));
                        },
                        loop);
    }

    /** Gives up the last portal. Memory goes as the transfers under way end. */
    public void close() {
        stopTakingAnswers.run();
        loop.execute(transport::close);
    }

    private void open(List<Leg> legs, @Nullable List<NiStatus> nis) {
        Nid console = Objects.requireNonNullElse(nis, List.<NiStatus>of()).stream()
                .map(NiStatus::nid)
                .filter(nid -> nid != null && !nid.isLarge())
                .findFirst()
                .orElse(Nid.LOOPBACK);
        lastStamp = Math.max(lastStamp + 1, platform.wallClockNs());
        for (Leg leg : legs) {
            if (closed) {
                leg.abandon();
            }
            openLegs.add(leg);
            CompletableFuture<?> _ = leg.sessionClosed.thenRun(() -> openLegs.remove(leg));
            leg.open(new SessionId(console.value(), lastStamp));
        }
    }

    private boolean isInUse(SessionId id) {
        return openLegs.stream().anyMatch(leg -> leg.hasSession(id));
    }

    private void enable(boolean wanted) {
        if (wanted == enabled) {
            return;
        }
        enabled = wanted;
        LOG.info(wanted ? "Selftest is on: any node may run lst against this one" : "Selftest is off");
        if (wanted) {
            callees.forEach(Callee::open);
        } else {
            callees.forEach(Callee::close);
            control.endSession("selftest was turned off");
        }
    }
}
