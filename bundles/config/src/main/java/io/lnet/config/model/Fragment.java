package io.lnet.config.model;

import io.lnet.api.NetType;
import io.lnet.api.config.GlobalKey;
import io.lnet.internal.config.PeerConfig;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.config.SelectionConfig;
import io.lnet.internal.config.TrafficRules;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one file says. Unlike a {@link RouterConfig} it need not stand alone, and it knows what was left unsaid. */
public final class Fragment {
    public final List<NiDraft> nis = new ArrayList<>();
    public final List<RouteConfig> routes = new ArrayList<>();

    /** Those of the module option {@code routes}, of which a node takes only the ones that it can use. */
    public final List<RouteConfig> siteRoutes = new ArrayList<>();

    public final List<PeerConfig> peers = new ArrayList<>();
    public final Map<String, Integer> buffers = new HashMap<>();
    public final Map<GlobalKey, Integer> global = new EnumMap<>(GlobalKey.class);

    /** The options of each LND's module, which hold for all its NIs. */
    public final Map<NetType, Tunables> lndOptions = new EnumMap<>(NetType.class);

    public SelectionConfig selection = SelectionConfig.DEFAULT;

    public TrafficRules rules = TrafficRules.NONE;
    public @Nullable Boolean routing;
}
