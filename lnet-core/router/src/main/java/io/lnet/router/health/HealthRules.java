package io.lnet.router.health;

import io.lnet.api.message.HealthStatus;
import io.lnet.router.table.HealthScore;
import io.lnet.router.table.NetInterface;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.util.function.Consumer;

/**
 * Turns how a message ended into health, and says whether it may be sent again. Any loop may call.
 *
 * @param onUnhealthy hears of each interface that falls from full health, or is shunned
 */
public record HealthRules(Tables tables, Consumer<NetInterface> onUnhealthy) {
    public void received(Ni ni, PeerNi neighbour) {
        ni.health().heard();
        neighbour.health().heard();
        sent(ni, neighbour, true);
    }

    /** An own request proves nothing about the peer until it is answered; a forward or a REPLY does. */
    public void sent(Ni ni, PeerNi nextHop, boolean provesPeer) {
        int step = tables.settings().healthGain();
        ni.health().raise(step);
        if (provesPeer && !nextHop.health().isFull()) {
            nextHop.health().raise(isRoutingPartner(nextHop) ? HealthScore.FULL : step);
        }
    }

    public void failedLocally(Ni ni, HealthStatus status) {
        boolean blamesLocal = switch (status) {
            case LOCAL_INTERRUPT,
                    LOCAL_DROPPED,
                    LOCAL_ABORTED,
                    LOCAL_NO_ROUTE,
                    LOCAL_TIMEOUT,
                    LOCAL_ERROR,
                    NETWORK_TIMEOUT -> true;
            case OK, NONE, REMOTE_DROPPED, REMOTE_ERROR, REMOTE_TIMEOUT -> false;
        };
        if (blamesLocal) {
            ni.health().countFailure(status);
            lower(ni);
        }
    }

    public void failed(Ni ni, PeerNi neighbour, HealthStatus status) {
        failedLocally(ni, status);
        boolean blamesPeer = switch (status) {
            case REMOTE_DROPPED, REMOTE_ERROR, REMOTE_TIMEOUT, NETWORK_TIMEOUT -> true;
            default -> false;
        };
        if (blamesPeer) {
            neighbour.health().countFailure(status);
            lowerPeer(neighbour);
        }
    }

    /** Health ranks a peer's rails and a node's gateways, so a lone NI elsewhere keeps it. */
    public void lowerPeer(PeerNi neighbour) {
        if (neighbour.peer().size() > 1 || isRoutingPartner(neighbour)) {
            lower(neighbour);
        }
    }

    /** No traffic will show that such a rail is back, so it needs recovery pings even at full health. */
    public void watchIfShunned(PeerNi neighbour) {
        if (neighbour.isShunned() && tables.topology().net(neighbour.net()) != null) {
            onUnhealthy.accept(neighbour);
        }
    }

    /** Only when the message surely did not arrive, and there is another way to try. */
    public boolean allowsResend(PeerNi nextHop, HealthStatus status) {
        if (tables.settings().healthStep() == 0) {
            return false;
        }
        return switch (status) {
            case LOCAL_INTERRUPT, LOCAL_DROPPED, LOCAL_ABORTED, LOCAL_NO_ROUTE, LOCAL_TIMEOUT ->
                tables.topology().nis().size() > 1;
            case REMOTE_DROPPED -> nextHop.peer().size() > 1;
            case OK, NONE, LOCAL_ERROR, REMOTE_ERROR, REMOTE_TIMEOUT, NETWORK_TIMEOUT -> false;
        };
    }

    private boolean isRoutingPartner(PeerNi neighbour) {
        return tables.settings().routing() || neighbour.peer().isGateway();
    }

    private void lower(NetInterface blamed) {
        if (blamed.health().lower(tables.settings().healthStep())) {
            onUnhealthy.accept(blamed);
        }
    }
}
