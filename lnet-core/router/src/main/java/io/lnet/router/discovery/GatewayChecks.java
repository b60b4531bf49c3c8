package io.lnet.router.discovery;

import io.lnet.api.Errno;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.EventLoop;
import io.lnet.router.table.LocalNet;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Route;
import io.lnet.router.table.Tables;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Pings each gateway at the configured interval, and sooner while a route through it is down. On the control loop. */
public final class GatewayChecks {
    private static final Logger LOG = LoggerFactory.getLogger(GatewayChecks.class);

    private final EventLoop control;
    private final Tables tables;
    private final Discovery discovery;
    private final Map<Route, Boolean> loggedAlive = new LinkedHashMap<>();
    private List<Route> followed = List.of();
    private List<Gateway> gateways = List.of();

    private static final class Gateway {
        private final PeerNi ni;
        private final List<Route> routes;
        private final Set<PeerNi> pinged = new HashSet<>();
        private long checkedNs = PeerNi.NEVER;
        private int checksWhileDown;

        Gateway(PeerNi ni, List<Route> routes) {
            this.ni = ni;
            this.routes = routes;
        }
    }

    public GatewayChecks(EventLoop control, Tables tables, Discovery discovery) {
        this.control = control;
        this.tables = tables;
        this.discovery = discovery;
    }

    /** A gateway whose routes have changed is checked afresh. */
    private void followRoutes() {
        List<Route> routes = tables.topology().routes();
        if (routes.equals(followed)) {
            return;
        }
        followed = routes;
        loggedAlive.keySet().retainAll(routes);
        routes.forEach(route -> loggedAlive.putIfAbsent(route, route.isAlive()));
        List<Gateway> before = gateways;
        gateways = routes.stream()
                .collect(Collectors.groupingBy(Route::gateway, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(entry -> before.stream()
                        .filter(gateway -> gateway.routes.equals(entry.getValue()))
                        .findFirst()
                        .orElseGet(() -> new Gateway(entry.getKey(), entry.getValue())))
                .toList();
    }

    public void tick() {
        followRoutes();
        logChanges();
        long intervalNs = tables.settings().nanos(GlobalKey.ALIVE_ROUTER_CHECK_INTERVAL);
        for (Gateway gateway : gateways) {
            LocalNet net = tables.topology().net(gateway.ni.net());
            if (intervalNs > 0 && net != null && net.isUsable() && isDue(gateway, intervalNs)) {
                check(gateway, net);
            }
        }
    }

    private boolean isDue(Gateway gateway, long intervalNs) {
        long waitNs = intervalNs;
        if (gateway.routes.stream().allMatch(Route::isAlive)) {
            gateway.checksWhileDown = 0;
        } else {
            waitNs = BackOff.afterNs(gateway.checksWhileDown, intervalNs);
        }
        return gateway.checkedNs == PeerNi.NEVER || control.nowNs() - gateway.checkedNs >= waitNs;
    }

    /** Pings each of its NIs on the route's own net, since an answer by another net says nothing about that one. */
    private void check(Gateway gateway, LocalNet net) {
        long startNs = control.nowNs();
        gateway.checkedNs = startNs;
        gateway.checksWhileDown++;
        for (PeerNi rail : gateway.ni.peer().nis()) {
            if (rail.net() != gateway.ni.net() || gateway.pinged.contains(rail)) {
                continue;
            }
            if (!net.hasUsable(rail.nid().isLarge())) {
                // A rail that this node cannot dial must not keep the route alive.
                rail.failedCheck();
                continue;
            }
            gateway.pinged.add(rail);
            discovery.check(rail, errno -> {
                gateway.pinged.remove(rail);
                // A ping that left by a dead local NI does not outweigh traffic on a live one, and one that
                // this node gave up itself shows nothing.
                if (errno != 0 && errno != Errno.ECANCELED && rail.heardNs() < startNs) {
                    rail.failedCheck();
                }
                logChanges();
            });
        }
    }

    private void logChanges() {
        loggedAlive.replaceAll((route, wasAlive) -> {
            boolean alive = route.isAlive();
            if (alive != wasAlive) {
                LOG.info(
                        "The route to {} through {} is {}",
                        route.config().net(),
                        route.config().gateway(),
                        alive ? "up" : "down");
            }
            return alive;
        });
    }
}
