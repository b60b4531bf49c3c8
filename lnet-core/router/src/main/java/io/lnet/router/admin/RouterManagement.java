package io.lnet.router.admin;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.internal.admin.FaultRule;
import io.lnet.internal.admin.FaultStatus;
import io.lnet.internal.admin.ForwardingStatus;
import io.lnet.internal.admin.Management;
import io.lnet.internal.admin.PeerStatus;
import io.lnet.internal.admin.PingInfo;
import io.lnet.internal.config.RouterConfig;
import io.lnet.router.discovery.Discovery;
import io.lnet.router.discovery.Recovery;
import io.lnet.router.forward.FaultRules;
import io.lnet.router.forward.RouterLoop;
import io.lnet.router.ni.LocalNis;
import io.lnet.router.table.HealthScore;
import io.lnet.router.table.NetInterface;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Carries out tools' changes on the control loop. */
public record RouterManagement(
        RouterAdministration status,
        Reconfiguration reconfiguration,
        Discovery discovery,
        Recovery recovery,
        Drain drain,
        FaultRules faultRules)
        implements Management {

    @Override
    public CompletableFuture<RouterConfig> config() {
        return onControl(reconfiguration::current);
    }

    @Override
    public CompletableFuture<RouterConfig> update(UnaryOperator<RouterConfig> change) {
        return reconfiguration.update(change, false);
    }

    @Override
    public CompletableFuture<RouterConfig> updateAllowingPending(UnaryOperator<RouterConfig> change) {
        return reconfiguration.update(change, true);
    }

    @Override
    public CompletableFuture<RouterConfig> inEffect(RouterConfig config) {
        LocalNis nis = status.localNis();
        return nis.exclusively(() -> CompletableFuture.completedFuture(nis.inEffect(config)));
    }

    @Override
    public Runnable watch(Consumer<RouterConfig> watcher) {
        control().execute(() -> {
            reconfiguration.watchers().add(watcher);
            watcher.accept(reconfiguration.current());
        });
        return () -> control().execute(() -> reconfiguration.watchers().remove(watcher));
    }

    @Override
    public CompletableFuture<PeerStatus> discover(Nid target, Duration timeout) {
        return TimedQuestion.ask(control(), "failed to discover " + target, timeout, question -> {
            if (target.equals(Nid.LOOPBACK) || tables().topology().isLocal(target)) {
                question.fail(", which is this node", Errno.EINVAL);
                return;
            }
            PeerNi peerNi = tables().peers().obtain(target);
            discovery.discover(peerNi, errno -> {
                if (errno == 0) {
                    question.answer(status.status(peerNi.peer()));
                } else {
                    question.fail(errno);
                }
            });
        });
    }

    @Override
    public CompletableFuture<PingInfo> pingFrom(Nid source, Nid target, Duration timeout) {
        return onControl(() -> matching(tables().topology().nis(), source::equals))
                .thenCompose(found -> found.isEmpty()
                        ? CompletableFuture.failedFuture(new ErrnoException("ping from " + source, Errno.EADDRNOTAVAIL))
                        : status.ping(found.getFirst(), target, timeout));
    }

    @Override
    public CompletableFuture<Boolean> forgetPeer(Nid nid) {
        return onControl(() -> {
            PeerNi ni = tables().peers().find(nid);
            if (ni == null || ni.peer().isConfigured() || ni.peer().isGateway()) {
                return false;
            }
            discovery.forget(ni.peer());
            return true;
        });
    }

    @Override
    public CompletableFuture<Integer> setNiHealth(Predicate<Nid> which, int health) {
        return onControl(() -> setHealth(tables().topology().nis(), which, health));
    }

    @Override
    public CompletableFuture<Integer> setPeerHealth(Predicate<Nid> which, int health) {
        return onControl(() -> setHealth(tables().peers().all(), which, health));
    }

    @Override
    public CompletableFuture<Integer> setPeerState(Predicate<Nid> which, boolean up) {
        return onControl(() -> {
            List<PeerNi> chosen = matching(tables().peers().all(), which);
            chosen.forEach(ni -> ni.up(up));
            return chosen.size();
        });
    }

    @Override
    public CompletableFuture<Void> resetStatistics() {
        status.responses().resetTimeoutCount();
        return new EachLoop(status.loops()).run(loop -> {
            loop.settleCounts();
            loop.counters().reset();
        });
    }

    @Override
    public CompletableFuture<ForwardingStatus> forwarding() {
        return drain.status();
    }

    @Override
    public CompletableFuture<Void> drain(boolean drained) {
        return CompletableFuture.allOf().thenComposeAsync(now -> drain.set(drained), control());
    }

    @Override
    public CompletableFuture<Void> addFault(FaultRule rule) {
        return CompletableFuture.runAsync(() -> faultRules.add(rule), control());
    }

    @Override
    public CompletableFuture<Integer> removeFaults(Predicate<FaultRule> which) {
        return onControl(() -> faultRules.remove(which))
                .thenCompose(count -> new EachLoop(status.loops())
                        .run(RouterLoop::releaseDelayed)
                        .thenApply(done -> count));
    }

    @Override
    public CompletableFuture<List<FaultStatus>> faults() {
        return onControl(faultRules::statuses);
    }

    @Override
    public CompletableFuture<Void> resetFaults(FaultRule.Kind kind) {
        return CompletableFuture.runAsync(() -> faultRules.reset(kind), control());
    }

    private int setHealth(List<? extends NetInterface> all, Predicate<Nid> which, int health) {
        if (health < 0 || health > HealthScore.FULL) {
            throw new IllegalArgumentException("health " + health + " is outside 0-" + HealthScore.FULL);
        }
        List<? extends NetInterface> chosen = matching(all, which);
        for (NetInterface each : chosen) {
            each.health().set(health);
            recovery.admit(each);
        }
        return chosen.size();
    }

    private static <T extends NetInterface> List<T> matching(List<T> all, Predicate<Nid> which) {
        return all.stream().filter(each -> which.test(each.nid())).toList();
    }

    private <T> CompletableFuture<T> onControl(Supplier<T> task) {
        return CompletableFuture.supplyAsync(task, control());
    }

    private EventLoop control() {
        return status.control();
    }

    private Tables tables() {
        return status.tables();
    }
}
