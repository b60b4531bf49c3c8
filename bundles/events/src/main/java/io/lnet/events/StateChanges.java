package io.lnet.events;

import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.Health;
import io.lnet.internal.admin.LndStatus;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PeerNiStatus;
import io.lnet.internal.admin.PolicyReport;
import io.lnet.internal.admin.RouteStatus;
import io.lnet.internal.admin.Statistics;
import io.lnet.internal.config.Difference;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.observe.EventHistory;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns what the router says of itself into events, by comparing it with what it said before. Only the control loop may call. */
final class StateChanges {
    /** Drops of one reason are summed over so long, after the first. */
    private static final long DROPS_SUMMED_NS = TimeUnit.MINUTES.toNanos(1);

    private final History history;
    private final Map<EventHistory.Kind, Map<String, String>> states = new EnumMap<>(EventHistory.Kind.class);
    private final Map<DropReason, Told> drops = new EnumMap<>(DropReason.class);
    private @Nullable RouterConfig config;
    private long internalErrors;

    private record Told(long count, long nextNs) {}

    StateChanges(History history) {
        this.history = history;
    }

    void config(RouterConfig now) {
        String changes = config == null ? "" : Difference.summary(config, now);
        config = now;
        if (!changes.isEmpty()) {
            history.add(EventHistory.Kind.CONFIG, null, changes);
        }
    }

    void forwarding(boolean isOn) {
        compare(EventHistory.Kind.ROUTING, Map.of("routing", isOn ? "is on" : "is advertised as off"), "");
    }

    void nis(List<NiStatus> nis) {
        compare(
                EventHistory.Kind.NI,
                nis,
                ni -> Objects.toString(ni.nid(), ni.config().label()),
                ni -> "is " + word(ni.state()) + (ni.health().value() < Health.FULL ? ", and has lost health" : "")
                        + (ni.reason().isEmpty() ? "" : ": " + ni.reason()),
                "is gone");
    }

    void routes(List<RouteStatus> routes) {
        compare(
                EventHistory.Kind.ROUTE,
                routes,
                route -> route.config().label(),
                route -> route.up() ? "is up" : "is down",
                "is gone");
    }

    void ailingPeers(List<PeerNiStatus> ailing) {
        compare(EventHistory.Kind.PEER, ailing, ni -> ni.nid().toString(), StateChanges::ailment, "no longer ails");
    }

    private static String ailment(PeerNiStatus ni) {
        if (ni.stalled()) {
            return "has stopped taking messages";
        }
        return ni.up() ? "has lost health" : "is down";
    }

    void lnds(List<LndStatus> lnds) {
        compare(
                EventHistory.Kind.LND,
                lnds,
                lnd -> lnd.netType() + " " + lnd.version(),
                lnd -> "is " + word(lnd.state()) + ", after " + lnd.reloads() + " reloads and " + lnd.failedReloads()
                        + " that failed"
                        + (lnd.lastException() == null ? "" : "; it last threw " + lnd.lastException()),
                "is gone");
    }

    void policies(PolicyReport report) {
        compare(
                EventHistory.Kind.POLICY,
                report.nets().entrySet(),
                net -> net.getKey().toString(),
                net -> "has the policy " + net.getValue().active(),
                "is gone");
    }

    void internalErrors(long count) {
        if (count > internalErrors) {
            history.add(
                    EventHistory.Kind.ERROR,
                    null,
                    "exceptions were thrown: " + (count - internalErrors) + "; the log has them");
        }
        internalErrors = count;
    }

    void drops(Statistics statistics, long nowNs) {
        for (DropReason reason : DropReason.values()) {
            long count = statistics.drops().getOrDefault(reason, 0L);
            Told told = drops.getOrDefault(reason, new Told(0, 0));
            if (count < told.count) {
                drops.remove(reason);
            } else if (count > told.count && nowNs >= told.nextNs && reason != DropReason.NO_MATCH) {
                history.add(
                        EventHistory.Kind.DROP,
                        null,
                        "messages were dropped as " + reason.name().toLowerCase(Locale.ROOT) + ": "
                                + (count - told.count));
                drops.put(reason, new Told(count, nowNs + DROPS_SUMMED_NS));
            }
        }
    }

    private <T> void compare(
            EventHistory.Kind kind,
            Collection<T> things,
            Function<T, String> name,
            Function<T, String> state,
            String absent) {
        Map<String, String> now = new LinkedHashMap<>();
        things.forEach(thing -> now.putIfAbsent(name.apply(thing), state.apply(thing)));
        compare(kind, now, absent);
    }

    private void compare(EventHistory.Kind kind, Map<String, String> now, String absent) {
        Map<String, String> before = Objects.requireNonNullElse(states.put(kind, now), Map.of());
        before.keySet().stream()
                .filter(name -> !now.containsKey(name))
                .forEach(name -> history.add(kind, null, name + " " + absent));
        now.forEach((name, state) -> {
            if (!state.equals(before.get(name))) {
                history.add(kind, null, name + " " + state);
            }
        });
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
