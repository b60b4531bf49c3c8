package io.lnet.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetType;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.NiDriver;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Reloads at any moment of checked traffic, some of whose successors read a damaged handover and then refuse it. Reading
 * must change nothing, so no message may suffer. A missing or mistyped value must draw a {@link HandoverException}.
 */
final class HandoverTarget implements Target {
    private static final Workload LOAD =
            Workload.of(Operation.MIXED, 0, 100, 5000).withCount(12).withConcurrency(6);

    private enum Action {
        RUN,
        RELOAD_TCP,
        RELOAD_O2IB,
        DAMAGE_TCP,
        DAMAGE_O2IB
    }

    private final List<Throwable> surprises = new ArrayList<>();
    private int refusals;

    @Override
    public boolean accepts(byte[] input) {
        try (Site site = new Site()) {
            Site.Host tcp = site.add(Site.HONEST_TCP);
            Site.Host o2ib = site.add(Site.HONEST_O2IB);
            site.network.delay("127.0.1.177", Duration.ofNanos(110_000));
            site.network.delay("127.0.2.177", Duration.ofNanos(70_000));
            List<TrafficClient> runs = List.of(tcp.send(Site.HONEST_O2IB, LOAD), o2ib.send(Site.HONEST_TCP, LOAD));
            Script.read(input, Action.values()).forEach(step -> take(site, step.action(), step.data()));

            for (TrafficClient run : runs) {
                ClientReport report = site.network.await(run.result());
                assertThat(report.errors().first()).isEmpty();
            }
            site.network.advance(Duration.ofMillis(10));
            for (Site.Host end : List.of(tcp, o2ib)) {
                assertThat(end.traffic.report().errors().first()).isEmpty();
                assertThat(end.traffic.report().messages()).isEqualTo(LOAD.count());
            }
            site.assertNothingHeld();
        }
        if (!surprises.isEmpty()) {
            throw new AssertionError("a damaged handover drew no clear refusal", surprises.getFirst());
        }
        return refusals > 0;
    }

    private void take(Site site, Action action, byte[] data) {
        switch (action) {
            case RUN -> site.network.advance(Duration.ofNanos(10_000L * Script.byteAt(data, 0)));
            case RELOAD_TCP -> site.router.reload(NetType.TCP);
            case RELOAD_O2IB -> site.router.reload(NetType.O2IB);
            case DAMAGE_TCP -> offerDamaged(site, NetType.TCP, new Damage(data));
            case DAMAGE_O2IB -> offerDamaged(site, NetType.O2IB, new Damage(data));
        }
    }

    private void offerDamaged(Site site, NetType type, Damage damage) {
        Lnd successor = reading(damage, Lnd.class, site.router.newLnd(type));
        site.router.node.bind(successor);
        CompletableFuture<?> reload = site.router.node.lnds().replace(successor);
        site.network.runUntil(reload::isDone, Duration.ofMinutes(1));
        assertThat(reload.exceptionNow()).isInstanceOf(HandoverException.class);
        site.network.await(site.router.node.unbind(successor));
    }

    /** The part, with the damage done to what it inherits. It refuses after reading that, or else after its lane. */
    @SuppressWarnings("ReferenceEquality") // A proxy equals only itself.
    private <T> T reading(Damage damage, Class<T> type, T part) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (self, method, values) -> {
                    if (!method.getName().equals("inherit")) {
                        return method.getName().equals("equals") ? self == values[0] : method.invoke(part, values);
                    }
                    Object successor;
                    try {
                        successor = method.invoke(part, values[0], damage.copyOf((Handover) values[1]));
                    } catch (InvocationTargetException e) {
                        refusals++;
                        if (!(e.getCause() instanceof HandoverException) && (damage.isOfShape() || !damage.isDone())) {
                            surprises.add(e.getCause());
                        }
                        throw new HandoverException(e.getCause().toString());
                    }
                    return switch (successor) {
                        case LndDriver driver when !damage.isDone() -> reading(damage, LndDriver.class, driver);
                        case NiDriver ni when !damage.isDone() -> reading(damage, NiDriver.class, ni);
                        default -> throw new HandoverException("it has read enough");
                    };
                }));
    }

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (byte moment : new byte[] {12, 60, 110}) {
            seeds.add(new Script()
                    .then(Action.RUN, new byte[] {moment})
                    .then(Action.DAMAGE_TCP, new byte[] {1, 20, 0, 0})
                    .then(Action.DAMAGE_O2IB, new byte[] {0, 0, 0, 0})
                    .then(Action.RELOAD_TCP)
                    .then(Action.RUN, new byte[] {moment})
                    .then(Action.DAMAGE_O2IB, new byte[] {2, moment, 0, 5})
                    .then(Action.RELOAD_O2IB)
                    .bytes());
        }
        return seeds;
    }
}
