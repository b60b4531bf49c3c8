package io.lnet.config.model;

import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.config.Setting;
import io.lnet.config.text.Values;
import io.lnet.internal.config.BufferCounts;
import io.lnet.internal.config.RouteConfig;

/** The values of routes and router buffers, which every dialect writes alike. */
public final class RouteValues {
    private static final int MAX_HOPS = 255;

    private RouteValues() {}

    public static NetId remoteNet(Setting setting) {
        NetId net = Values.parse(setting, setting.value(), NetId::parse);
        if (net.type() == NetType.LO) {
            throw setting.refuse("lo cannot be routed to");
        }
        return net;
    }

    public static int hops(Setting setting) {
        boolean unset = setting.value().equals(Integer.toString(RouteConfig.UNSET_HOPS));
        return unset ? RouteConfig.UNSET_HOPS : setting.asInteger(1, MAX_HOPS);
    }

    /** Lustre takes -1 as "not given". */
    public static int priority(Setting setting) {
        return Math.max(0, setting.asInteger(-1, Integer.MAX_VALUE));
    }

    /** 0 stands for the default. */
    public static int bufferCount(Setting setting) {
        return setting.asInteger(0, BufferCounts.MAX_COUNT);
    }
}
