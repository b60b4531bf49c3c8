package io.lnet.router.admin;

import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.Credits;
import io.lnet.internal.admin.Health;
import io.lnet.internal.admin.Mistakes;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PathStatus;
import io.lnet.internal.admin.PeerNiStatus;
import io.lnet.internal.admin.PeerStatus;
import io.lnet.internal.admin.PingInfo;
import io.lnet.internal.admin.RouteStatus;
import io.lnet.internal.admin.RoutingStatus;
import io.lnet.internal.admin.Selection;
import io.lnet.internal.admin.Statistics;
import io.lnet.router.discovery.Pings;
import io.lnet.router.errors.InternalErrors;
import io.lnet.router.forward.PathSurvey;
import io.lnet.router.forward.RouterLoop;
import io.lnet.router.local.Responses;
import io.lnet.router.ni.LocalNis;
import io.lnet.router.ni.NiSlot;
import io.lnet.router.table.HealthScore;
import io.lnet.router.table.Ni;
import io.lnet.router.table.Peer;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Route;
import io.lnet.router.table.Tables;
import io.lnet.router.table.TrafficCounter;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers tools on the control loop. It visits every data loop first, so that it sees at least what they had done when
 * the question was asked; what they do meanwhile may or may not show.
 */
public record RouterAdministration(
        EventLoop control,
        List<RouterLoop> loops,
        Tables tables,
        LocalNis localNis,
        Responses responses,
        Pings pings,
        InternalErrors errors,
        Selection selection)
        implements Administration {

    @Override
    public CompletableFuture<Void> started() {
        return localNis.started().copy();
    }

    @Override
    public CompletableFuture<List<NiStatus>> nis() {
        return afterVisitingLoops(() -> {
            // Whoever asks may have just changed a link, and the next regular look can be a second away.
            localNis.followLinks();
            return localNis.states().stream().map(this::status).toList();
        });
    }

    @Override
    public CompletableFuture<List<PeerStatus>> peers() {
        return afterVisitingLoops(
                () -> tables.peers().peers().stream().map(this::status).toList());
    }

    @Override
    public CompletableFuture<List<PeerNiStatus>> ailingPeers() {
        return CompletableFuture.supplyAsync(
                () -> tables.peers().all().stream()
                        .filter(ni -> ailments(ni) != 0)
                        .map(this::status)
                        .toList(),
                control);
    }

    @Override
    public CompletableFuture<List<PathStatus>> paths() {
        return CompletableFuture.allOf()
                .thenComposeAsync(now -> PathSurvey.of(tables.peers().all(), loops, control), control);
    }

    @Override
    public CompletableFuture<Mistakes> mistakes() {
        return new EachLoop(loops)
                .read(loop -> loop.mistakes().snapshot())
                .thenApplyAsync(each -> each.stream().reduce(localNis.mistakes().snapshot(), Mistakes::plus), control);
    }

    @Override
    public CompletableFuture<List<RouteStatus>> routes() {
        return afterVisitingLoops(() -> tables.topology().routes().stream()
                .map(route -> new RouteStatus(route.config(), route.isAlive(), route.isSingleHop()))
                .toList());
    }

    @Override
    public CompletableFuture<RoutingStatus> routing() {
        return new EachLoop(loops)
                .read(RouterLoop::pools)
                .thenApplyAsync(
                        pools -> pools.getFirst().snapshot(tables.advertisesRouting(), tables.config()),
                        loops.getFirst().events());
    }

    @Override
    public CompletableFuture<Statistics> statistics() {
        return new EachLoop(loops)
                .read(loop -> {
                    loop.settleCounts();
                    return loop.counters().snapshot();
                })
                .thenApply(each -> new StatisticsSum(each).total(responses.awaitedCount(), responses.timeoutCount()));
    }

    @Override
    public CompletableFuture<Long> internalErrors() {
        return afterVisitingLoops(errors::count);
    }

    @Override
    public CompletableFuture<PingInfo> ping(Nid target, Duration timeout) {
        return ping(null, target, timeout);
    }

    CompletableFuture<PingInfo> ping(@Nullable Ni source, Nid target, Duration timeout) {
        return TimedQuestion.ask(control, "failed to ping " + target, timeout, question -> {
            // An administrator who names a NID means that one, not a healthier rail of its node.
            pings.pingExactly(target, source, (errno, info) -> {
                if (info == null) {
                    question.fail(errno);
                } else {
                    question.answer(info);
                }
            });
        });
    }

    @Override
    public CompletableFuture<Long> stateDigest() {
        return CompletableFuture.supplyAsync(this::digest, control);
    }

    private long digest() {
        long digest = mix(errors.count(), Boolean.hashCode(tables.advertisesRouting()));
        for (Ni ni : tables.topology().nis()) {
            digest = mix(
                    digest, Objects.hash(ni.nid(), ni.isUsable(), ni.health().value() < Health.FULL));
        }
        for (Route route : tables.topology().routes()) {
            digest = mix(digest, Boolean.hashCode(route.isAlive()));
        }
        for (RouterLoop loop : loops) {
            digest = mix(digest, loop.counters().dropCount());
        }
        for (PeerNi ni : tables.peers().all()) {
            digest += ailments(ni) * ni.nid().digest();
        }
        return digest;
    }

    private static long mix(long digest, long value) {
        return digest * 1_000_003 + value;
    }

    /** A bit for each way in which it ails. */
    private static int ailments(PeerNi ni) {
        return (ni.isUp() ? 0 : 1)
                | (ni.hasStoppedTaking() ? 2 : 0)
                | (ni.health().value() < Health.FULL ? 4 : 0);
    }

    private NiStatus status(NiSlot.State slot) {
        Ni ni = slot.ni();
        Credits credits = new Credits(0, 0, 0);
        TrafficCounter traffic = new TrafficCounter();
        for (int i = 0; ni != null && i < loops.size(); i++) {
            credits = credits.plus(ni.share(i).credits().snapshot());
            traffic.add(ni.share(i).traffic());
        }
        boolean held = slot.state() == NiStatus.State.UP && ni != null && ni.isHeldDown();
        return new NiStatus(
                slot.config(),
                ni == null ? null : ni.nid(),
                slot.interfaceName(),
                held ? NiStatus.State.DOWN : slot.state(),
                held ? "its link is flapping" : slot.reason(),
                ni != null && ni.isFatal(),
                ni == null ? -1 : ni.numaNode(),
                credits,
                traffic.snapshot(),
                (ni == null ? new HealthScore() : ni.health()).snapshot(control.nowNs()),
                slot.lndTunables(),
                slot.lndCounters());
    }

    PeerStatus status(Peer peer) {
        return new PeerStatus(
                peer.primary(),
                peer.isMultiRail(),
                peer.isConfigured(),
                peer.nis().stream().map(this::status).toList(),
                peer.ni(0).lastAnswer());
    }

    private PeerNiStatus status(PeerNi ni) {
        return new PeerNiStatus(
                ni.nid(),
                ni.isUp(),
                ni.sendCredits().snapshot(),
                ni.bufferCredits().snapshot(),
                ni.queuedBytes(),
                ni.traffic().snapshot(),
                ni.health().snapshot(control.nowNs()),
                ni.hasStoppedTaking(),
                ni.hasSentRpcReplies());
    }

    private <T> CompletableFuture<T> afterVisitingLoops(Supplier<T> read) {
        return new EachLoop(loops).run(RouterLoop::settleCounts).thenApplyAsync(visited -> read.get(), control);
    }
}
