package io.lnet.config;

import io.lnet.api.NetType;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.PeerConfig;
import io.lnet.api.config.RouteConfig;
import io.lnet.api.config.RouterConfig;
import io.lnet.api.config.SelectionConfig;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one file says. Unlike a {@link RouterConfig} it need not stand alone, and it knows what was left unsaid. */
final class Fragment {
    final List<NiDraft> nis = new ArrayList<>();
    final List<RouteConfig> routes = new ArrayList<>();

    /** Those of the module option {@code routes}, of which a node takes only the ones that it can use. */
    final List<RouteConfig> siteRoutes = new ArrayList<>();

    final List<PeerConfig> peers = new ArrayList<>();
    final Map<String, Integer> buffers = new HashMap<>();
    final Map<GlobalKey, Integer> global = new EnumMap<>(GlobalKey.class);

    /** The options of each LND's module, which hold for all its NIs. */
    final Map<NetType, Tunables> lndOptions = new EnumMap<>(NetType.class);

    SelectionConfig selection = SelectionConfig.DEFAULT;

    @Nullable
    Boolean routing;
}
