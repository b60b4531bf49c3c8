package io.lnet.config.modprobe;

import io.lnet.api.NetType;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.Setting;
import io.lnet.api.lnd.tunables.TunableTable;
import io.lnet.config.model.Fragment;
import io.lnet.config.model.InstalledLnds;
import io.lnet.config.model.LndKeys;
import io.lnet.config.model.NetworkOptions;
import io.lnet.config.model.Reading;
import io.lnet.config.model.RouteValues;
import io.lnet.config.model.Tunables;
import io.lnet.config.text.ConfigText;
import io.lnet.config.text.Keys;
import io.lnet.config.text.Values;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What the options of the modules lnet, ksocklnd and ko2iblnd mean. */
public final class ModuleDialect {
    private static final String DISCOVERY_DISABLED = "lnet_peer_discovery_disabled";
    private static final Map<String, GlobalKey> GLOBALS = Map.ofEntries(
            Map.entry("accept_port", GlobalKey.ACCEPT_PORT),
            Map.entry("accept_port_bulk", GlobalKey.ACCEPT_PORT_BULK),
            Map.entry("accept_backlog", GlobalKey.ACCEPT_BACKLOG),
            Map.entry("accept_timeout", GlobalKey.ACCEPT_TIMEOUT),
            Map.entry("alive_router_check_interval", GlobalKey.ALIVE_ROUTER_CHECK_INTERVAL),
            Map.entry("avoid_asym_router_failure", GlobalKey.AVOID_ASYM_ROUTER_FAILURE),
            Map.entry("check_routers_before_use", GlobalKey.CHECK_ROUTERS_BEFORE_USE),
            Map.entry("lnet_drop_asym_route", GlobalKey.DROP_ASYM_ROUTE),
            Map.entry("lnet_health_sensitivity", GlobalKey.HEALTH_SENSITIVITY),
            Map.entry("lnet_interfaces_max", GlobalKey.MAX_INTERFACES),
            Map.entry("lnet_max_recovery_ping_interval", GlobalKey.MAX_RECOVERY_PING_INTERVAL),
            Map.entry("lnet_numa_range", GlobalKey.NUMA_RANGE),
            Map.entry("lnet_recovery_limit", GlobalKey.RECOVERY_LIMIT),
            Map.entry("lnet_response_tracking", GlobalKey.RESPONSE_TRACKING),
            Map.entry("lnet_retry_count", GlobalKey.RETRY_COUNT),
            Map.entry("lnet_transaction_timeout", GlobalKey.TRANSACTION_TIMEOUT));
    private static final List<String> KERNEL_ONLY = Values.words("""
            auto_down config_on_load cpu_npartitions cpu_pattern dead_router_check_interval
            enable_sysctl_setup live_router_check_interval lnet_recovery_interval local_nid_dist_zero lock_prim_nid
            portal_rotor rnet_htable_size router_ping_timeout router_sensitivity_percentage use_tcp_bonding""");
    private static final Keys KEYS = Keys.of(GLOBALS.keySet().stream().sorted().toArray(String[]::new))
            .accepting("networks", "ip2nets", "routes", "forwarding", "accept", "peer_buffer_credits")
            .accepting("tiny_router_buffers", "small_router_buffers", "large_router_buffers", DISCOVERY_DISABLED)
            .accepting(KERNEL_ONLY.toArray(String[]::new));

    private final Fragment fragment = new Fragment();
    private final Reading reading;

    private ModuleDialect(Reading reading) {
        this.reading = reading;
    }

    /** All module files are read as one, as modprobe reads its directory. */
    public static Fragment read(List<ConfigText> texts, Reading reading) {
        List<TunableTable> lnds = lndModules(reading.lnds());
        ModuleOptions options = new ModuleOptions(
                reading.warnings(),
                reading.hasOmniPath(),
                lnds.stream().map(TunableTable::module).toList());
        texts.forEach(options::read);
        options.applyAlias();
        ModuleDialect dialect = new ModuleDialect(reading);
        Map<String, Setting> lnet = options.of(ModuleOptions.LNET);
        lnet.values().removeIf(setting -> setting.value().isEmpty() && KEYS.contains(setting.key()));
        lnet.values().forEach(dialect::readOption);
        Setting ibInterface = options.of(ModuleOptions.O2IBLND).remove("ipif_name");
        dialect.readNets(lnet, ibInterface == null ? NetworkOptions.DEFAULT_IB_INTERFACE : ibInterface.value());
        // As in the kernel, it holds for the whole node, and so for nets that are added later.
        GlobalKey skip = GlobalKey.SKIP_MR_ROUTE_SETUP;
        Setting skipOption = options.of(ModuleOptions.SOCKLND).remove(skip.key());
        if (skipOption != null) {
            dialect.fragment.global.put(skip, skip.read(skipOption));
        }
        lnds.forEach(lnd -> dialect.readLnd(lnd, options.of(lnd.module()), lnet));
        return dialect.fragment;
    }

    /** The options of Lustre's usual modules are kept even before their LNDs are installed, which then check them. */
    private static List<TunableTable> lndModules(InstalledLnds installed) {
        Map<NetType, TunableTable> lnds = new EnumMap<>(NetType.class);
        Map.of(NetType.TCP, ModuleOptions.SOCKLND, NetType.O2IB, ModuleOptions.O2IBLND)
                .forEach((type, module) ->
                        lnds.put(type, new TunableTable(type, module, List.of(), Map.of(), Set.of())));
        installed.tables().stream().filter(lnd -> !lnd.module().isEmpty()).forEach(lnd -> lnds.put(lnd.netType(), lnd));
        return List.copyOf(lnds.values());
    }

    private void readOption(Setting option) {
        String key = option.key();
        switch (key) {
            case "networks", "ip2nets", "peer_buffer_credits" -> {}
            case "routes" -> fragment.siteRoutes.addAll(RoutesOption.read(option, reading));
            case "forwarding" -> fragment.routing = forwarding(option);
            case "accept" -> readAccept(option);
            case DISCOVERY_DISABLED -> fragment.global.put(GlobalKey.DISCOVERY, option.asFlag() ? 0 : 1);
            case "tiny_router_buffers", "small_router_buffers", "large_router_buffers" ->
                fragment.buffers.put(key.substring(0, key.indexOf('_')), RouteValues.bufferCount(option));
            default -> readGlobal(option);
        }
    }

    private void readGlobal(Setting option) {
        GlobalKey global = GLOBALS.get(option.key());
        if (global != null) {
            fragment.global.put(global, global.read(option));
        } else if (KERNEL_ONLY.contains(option.key())) {
            reading.warnings().kernelOnly(option);
        } else {
            KEYS.refuseMisspelt(option);
            String hint = KEYS.contains("lnet_" + option.key()) ? "; did you mean 'lnet_" + option.key() + "'?" : "";
            reading.warnings().add(option.origin(), option.key(), "ignored: lnet has no such option" + hint);
        }
    }

    private static boolean forwarding(Setting option) {
        return switch (option.value().toLowerCase(Locale.ROOT)) {
            case "enabled" -> true;
            case "disabled" -> false;
            default -> throw option.refuse("'" + option.value() + "' is neither enabled nor disabled");
        };
    }

    private void readAccept(Setting option) {
        switch (option.value().toLowerCase(Locale.ROOT)) {
            case "secure" -> {}
            case "all", "none" ->
                reading.warnings()
                        .add(
                                option.origin(),
                                option.key(),
                                "ignored: the router acts as with secure; see trust_high_ports");
            default -> throw option.refuse("'" + option.value() + "' is not one of secure, all or none");
        }
    }

    private void readNets(Map<String, Setting> lnet, String ibInterface) {
        Setting networks = lnet.get("networks");
        Setting ip2nets = lnet.get("ip2nets");
        NetworkOptions reader = new NetworkOptions(reading, ibInterface);
        if (networks != null && ip2nets != null) {
            throw ip2nets.refuse("give this or 'networks', which is set at " + networks.origin() + ", not both");
        } else if (networks != null) {
            fragment.nis.addAll(reader.networks(networks));
        } else if (ip2nets != null) {
            fragment.nis.addAll(reader.ip2nets(ip2nets));
        }
    }

    private void readLnd(TunableTable lnd, Map<String, Setting> options, Map<String, Setting> lnet) {
        LndKeys keys = reading.lnd(lnd.netType());
        List<Setting> settings = new ArrayList<>();
        for (Setting option : options.values()) {
            String key = lnd.aliases().getOrDefault(option.key(), option.key());
            if (keys.isUnknown(new Setting(key, option.value(), option.origin()))) {
                reading.warnings().add(option.origin(), key, "ignored: the module has no such option");
            } else {
                settings.add(new Setting(key, option.value(), option.origin()));
            }
        }
        // The lnet module's count holds unless the LND's is above 0.
        Setting shared = lnet.get("peer_buffer_credits");
        Setting own = options.get("peer_buffer_credits");
        if (shared != null && (own == null || own.value().equals("0"))) {
            settings.add(shared);
        }
        fragment.lndOptions.put(lnd.netType(), Tunables.of(keys, settings, reading.warnings()));
    }
}
