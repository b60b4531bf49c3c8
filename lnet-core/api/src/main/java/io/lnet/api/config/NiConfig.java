package io.lnet.api.config;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A local NI. It names an interface, a NID, or both; with both, the address must be that interface's.
 *
 * @param lndTunables checked by the LND, which alone knows them; but {@code skip_mr_route_setup} is the router's
 * @param partitions Lustre's {@code CPT}: the NUMA nodes whose loops serve it, or empty for its device's
 */
public record NiConfig(
        NetId net,
        @Nullable String interfaceName,
        @Nullable Nid nid,
        NiTunables tunables,
        List<Setting> lndTunables,
        Origin origin,
        List<Integer> partitions) {
    public NiConfig(
            NetId net,
            @Nullable String interfaceName,
            @Nullable Nid nid,
            NiTunables tunables,
            List<Setting> lndTunables,
            Origin origin) {
        this(net, interfaceName, nid, tunables, lndTunables, origin, List.of());
    }

    public NiConfig {
        partitions = List.copyOf(partitions);
        lndTunables = List.copyOf(lndTunables);
        if (interfaceName == null && nid == null) {
            throw new ConfigException(origin, "local NI(s)", "an NI needs 'interfaces' or a 'nid'");
        }
        if (nid != null && !nid.net().equals(net)) {
            throw new ConfigException(origin, "nid", nid + " is not on net " + net);
        }
        if (nid != null && nid.isLarge()) {
            requireUsable(nid, origin);
        }
    }

    private static void requireUsable(Nid large, Origin origin) {
        if (!large.net().carriesLargeNids() || !large.hasIpAddress()) {
            throw new ConfigException(origin, "nid", large + " cannot be used: only tcp nets take IPv6 addresses");
        }
        InetAddress address = large.ipAddress();
        if (address.isLinkLocalAddress() || address.isMulticastAddress() || address.isAnyLocalAddress()) {
            throw new ConfigException(
                    origin, "nid", large + " cannot be used: it needs a unicast address that is not link-local");
        }
    }

    /** An NI at that address with default tunables. */
    public static NiConfig of(Nid nid) {
        return new NiConfig(nid.net(), null, nid, NiTunables.DEFAULT, List.of(), Origin.PROGRAM);
    }

    public NiConfig withTunables(NiTunables replacement) {
        return new NiConfig(net, interfaceName, nid, replacement, lndTunables, origin, partitions);
    }

    public NiConfig withPartitions(List<Integer> replacement) {
        return new NiConfig(net, interfaceName, nid, tunables, lndTunables, origin, replacement);
    }

    public NiConfig withLndTunable(String key, String value) {
        return withLndTunable(new Setting(key, value, origin));
    }

    /** With this setting in place of any that has its key. */
    public NiConfig withLndTunable(Setting added) {
        List<Setting> settings = new ArrayList<>(lndTunables);
        settings.removeIf(setting -> setting.key().equals(added.key()));
        settings.add(added);
        return new NiConfig(net, interfaceName, nid, tunables, settings, origin, partitions);
    }

    /** Whether the host's routing is to be left alone for it. A bad value draws a {@link ConfigException}. */
    public boolean skipsRouteSetup(GlobalSettings global) {
        GlobalKey skip = GlobalKey.SKIP_MR_ROUTE_SETUP;
        return lndTunables.stream().anyMatch(setting -> setting.key().equals(skip.key()) && setting.asFlag())
                || global.isOn(skip);
    }

    /** How to call it in a message, before its address is known. */
    public String label() {
        return nid != null ? nid.toString() : net + "(" + interfaceName + ")";
    }
}
