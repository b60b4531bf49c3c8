package io.lnet.router.table;

import io.lnet.api.NidView;
import io.lnet.internal.admin.PingInfo;
import io.lnet.internal.config.RouteConfig;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** A route and what its gateway last said. The control loop judges it; any loop may read. */
public final class Route {
    private final RouteConfig config;
    private final PeerNi gateway;
    private final long[] lastUse;
    private final AtomicBoolean loopReported = new AtomicBoolean();
    private volatile boolean gatewayForwards;
    private volatile boolean gatewayIsOnNet;
    private volatile boolean singleHop;

    Route(RouteConfig config, PeerNi gateway, boolean checkBeforeUse, int loops) {
        this.config = config;
        this.gateway = gateway;
        this.lastUse = new long[loops];
        this.gatewayForwards = !checkBeforeUse;
        this.singleHop = config.hops() == 1;
    }

    /** Whether it is that route, wherever it was written. */
    boolean is(RouteConfig other) {
        return config.net().equals(other.net())
                && config.gateway().equals(other.gateway())
                && config.hops() == other.hops()
                && config.priority() == other.priority();
    }

    public RouteConfig config() {
        return config;
    }

    /** The NID that was configured. A multi-rail gateway is also reached by its other NIDs on that net. */
    public PeerNi gateway() {
        return gateway;
    }

    public int hopsForRanking() {
        return Math.max(1, config.hops());
    }

    public boolean isSingleHop() {
        return singleHop;
    }

    /** Only status kills a route; health merely ranks it. */
    public boolean isAlive() {
        return hasRailUp(false);
    }

    /** Whether it is alive by a rail that has not stopped. */
    boolean takesMessages() {
        return hasRailUp(true);
    }

    /** Whether a message from that neighbour would only come back again, if it took this route. */
    public boolean loopsBackTo(PeerNi neighbour, NidView destination) {
        return gateway.peer() == neighbour.peer()
                && !gatewayIsOnNet
                && !gateway.peer().has(destination);
    }

    /** Returns true, to one caller only. */
    public boolean claimLoopReport() {
        return !loopReported.getAndSet(true);
    }

    private boolean hasRailUp(boolean andTaking) {
        if (!gatewayForwards) {
            return false;
        }
        Peer node = gateway.peer();
        for (int i = 0; i < node.size(); i++) {
            PeerNi rail = node.ni(i);
            if (rail.net() == gateway.net() && rail.isUp() && !(andTaking && rail.hasStoppedTaking())) {
                return true;
            }
        }
        return false;
    }

    /** Takes in the gateway's ping reply or push. */
    public void judge(PingInfo info, boolean avoidAsymmetricFailure) {
        List<PingInfo.Ni> onRemoteNet = info.nis().stream()
                .filter(ni -> ni.nid().net().equals(config.net()))
                .toList();
        singleHop = config.hops() == 1 || !onRemoteNet.isEmpty();
        gatewayIsOnNet = onRemoteNet.stream().anyMatch(PingInfo.Ni::up);
        boolean farSideDown = singleHop && !gatewayIsOnNet;
        gatewayForwards = info.routing() && !(avoidAsymmetricFailure && farSideDown);
    }

    public long lastUse(int loop) {
        return lastUse[loop];
    }

    public void markUsed(int loop, long choice) {
        lastUse[loop] = choice;
    }
}
