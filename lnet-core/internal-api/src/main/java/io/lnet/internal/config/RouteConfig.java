package io.lnet.internal.config;

import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.Origin;

/**
 * A static route to a remote net.
 *
 * @param hops 1 to 255, or {@link #UNSET_HOPS}
 * @param priority lower wins
 */
public record RouteConfig(NetId net, Nid gateway, int hops, int priority, Origin origin) {
    public static final int UNSET_HOPS = -1;

    public RouteConfig {
        if (hops != UNSET_HOPS && (hops < 1 || hops > 255)) {
            throw new ConfigException(origin, "hop", hops + " is neither -1 nor from 1 to 255");
        }
        if (net.type() == NetType.LO) {
            throw new ConfigException(origin, "net", "lo cannot be routed to");
        }
        if (priority < 0) {
            throw new ConfigException(origin, "priority", priority + " is negative");
        }
        if (gateway.isLarge() && !gateway.net().carriesLargeNids()) {
            throw new ConfigException(
                    origin, "gateway", gateway + " cannot be used: only tcp nets take IPv6 addresses");
        }
    }

    public static RouteConfig of(NetId net, Nid gateway) {
        return new RouteConfig(net, gateway, UNSET_HOPS, 0, Origin.PROGRAM);
    }

    /** How to call it in a message. No two routes of a configuration have the same. */
    public String label() {
        return "the route to " + net + " through " + gateway;
    }
}
