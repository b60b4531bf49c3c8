package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.api.NidRange;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.api.io.Watch;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.api.policy.Selector;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.config.SelectionConfig;
import io.lnet.policy.healthcredits.HealthCreditsPolicy;
import io.lnet.router.path.Path;
import io.lnet.router.path.PathSelection;
import io.lnet.router.platform.NativePlatform;
import io.lnet.router.policy.Policies;
import io.lnet.router.table.Ni;
import io.lnet.router.table.Tables;
import io.lnet.router.table.Usage;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The default policy choosing among 8 local NIs through the router's own view of them, and a loop over arrays that makes
 * the same choices. The NIs tie until the last criterion, which is the most work, so they are chosen in turn.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class EightNis {
    private static final int NIS = 8;
    private static final Nid DESTINATION = Nid.parse("10.0.1.1@tcp");

    private final NativePlatform platform = NativePlatform.start("choice", 1);
    private final Selector selector = new HealthCreditsPolicy().newSelector();
    private final Path path = new Path();
    private final Usage[] usage = new Usage[NIS];
    private final Ni arrival;
    private final PathSelection paths;
    private final Candidates view;

    private final boolean[] fatal = new boolean[NIS];
    private final int[] health = new int[NIS];
    private final long[] priority = new long[NIS];
    private final boolean[] preferred = new boolean[NIS];
    private final int[] distance = new int[NIS];
    private final int[] credits = new int[NIS];
    private final long[] lastUse = new long[NIS];
    private long choices = NIS;

    /** Is shown the view that the router gives to every policy, and keeps it. */
    private static final class Spy implements SelectionPolicy {
        private volatile @Nullable Candidates seen;

        @Override
        public String name() {
            return "spy";
        }

        @Override
        public Selector newSelector() {
            return candidates -> {
                seen = candidates;
                return 0;
            };
        }
    }

    public EightNis() {
        List<Nid> nids = NidRange.expand("10.0.0.[1-8]@tcp");
        RouterConfig config = RouterConfig.of(nids.stream().map(NiConfig::of).toArray(NiConfig[]::new));
        Tables tables = new Tables(config, 1);
        List<Ni> nis =
                nids.stream().map(nid -> new Ni(nid, NiTunables.DEFAULT, 1)).toList();
        nis.forEach(ni -> ni.update(true, false));
        tables.publish(nis);
        arrival = nis.getFirst();
        Spy spy = new Spy();
        find(selectionBy(spy, tables));
        view = Objects.requireNonNull(spy.seen);
        paths = selectionBy(new HealthCreditsPolicy(), tables);
        for (int i = 0; i < NIS; i++) {
            usage[i] = nis.get(i).usage(0);
            fatal[i] = view.isFatal(i);
            health[i] = view.health(i);
            priority[i] = view.priority(i);
            preferred[i] = view.isPreferred(i);
            distance[i] = view.numaDistance(i);
            credits[i] = view.availableCredits(i);
            lastUse[i] = view.lastUse(i);
        }
        for (int i = 0; i < 2 * NIS; i++) {
            if (policy() != plainLoop()) {
                throw new IllegalStateException("the plain loop and the policy choose differently");
            }
        }
    }

    @TearDown
    public void close() {
        platform.close();
    }

    @Benchmark
    public final int policy() {
        int best = selector.select(view);
        usage[best].markUsed(++choices);
        return best;
    }

    @Benchmark
    public final int plainLoop() {
        int best = 0;
        for (int i = 1; i < health.length; i++) {
            if (passes(i, best)) {
                best = i;
            }
        }
        lastUse[best] = ++choices;
        return best;
    }

    /** With the look-ups, the guard around the policy, the bookkeeping and the report of the outcome. */
    @Benchmark
    public final Ni wholePath() {
        return find(paths);
    }

    private boolean passes(int a, int b) {
        if (fatal[a] != fatal[b]) {
            return fatal[b];
        } else if (health[a] != health[b]) {
            return health[a] > health[b];
        } else if (priority[a] != priority[b]) {
            return priority[a] < priority[b];
        } else if (preferred[a] != preferred[b]) {
            return preferred[a];
        } else if (distance[a] != distance[b]) {
            return distance[a] < distance[b];
        } else if (credits[a] != credits[b]) {
            return credits[a] > credits[b];
        }
        return lastUse[a] < lastUse[b];
    }

    private Ni find(PathSelection selection) {
        path.forward(DESTINATION, DESTINATION, arrival);
        if (!selection.find(path, Header.MTU)) {
            throw new IllegalStateException("no path");
        }
        selection.finished(path, HealthStatus.OK);
        return path.ni();
    }

    private PathSelection selectionBy(SelectionPolicy policy, Tables tables) {
        Policies policies = new Policies(
                platform, tables.config().withSelection(SelectionConfig.DEFAULT.withPolicy(policy.name())));
        platform.control().execute(() -> policies.add(policy));
        Waits.until(() -> policies.assignment().policyOf(arrival.net()) != null, "the trial of " + policy.name());
        return new PathSelection(tables, new StillLoop(), policies.on(0), platform.interfaces());
    }

    /** JMH's thread stands in for the loop, whose clock is a field that it reads once in a turn. */
    private static final class StillLoop implements EventLoop {
        @Override
        public int index() {
            return 0;
        }

        @Override
        public boolean inLoop() {
            return true;
        }

        @Override
        public long nowNs() {
            return 0;
        }

        @Override
        public int busyPercent() {
            return 0;
        }

        @Override
        public void execute(Runnable task) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void defer(Runnable task) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void pauseUntil(CompletableFuture<?> signal, Duration limit, Runnable first) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Timer newTimer(Runnable task) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Watch watch(int descriptor, Runnable onReadable) {
            throw new UnsupportedOperationException();
        }
    }
}
