package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.Health;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.lnetctl.yaml.Layout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "net", description = "Local networks and their interfaces (NIs).")
record NetCommands(Invocation invocation) implements Group {

    @Override
    public List<Object> members() {
        return List.of(new NetAdd(invocation));
    }

    @Command(name = "show", description = "Show the local NIs, and why any of them is not up.")
    void show(
            @Option(
                            names = {"-n", "--net"},
                            paramLabel = "NET",
                            description = "Only this net, such as tcp or o2ib1.")
                    @Nullable
                    NetId only,
            @Mixin Verbosity verbosity) {
        invocation.print(
                Layout.WIDE, new Shows(invocation).nets(only == null ? List.of() : List.of(only), verbosity.level()));
    }

    @Command(name = "del", description = "Remove a net, or some of its NIs. Their connections close.")
    void del(
            @Option(
                            names = {"-n", "--net"},
                            paramLabel = "NET",
                            description = "The net.")
                    @Nullable
                    NetId net,
            @Option(
                            names = {"-i", "--if"},
                            split = ",",
                            paramLabel = "IF",
                            description = "Only its NIs on these interfaces or addresses.")
                    @Nullable
                    List<String> devices,
            @Option(names = "--nid", paramLabel = "NID", description = "The NI that has this NID.") @Nullable Nid nid) {
        Arguments.require(net != null || nid != null, "give --net or --nid");
        List<NiStatus> nis = invocation.ask(Administration::nis);
        Set<String> labels = new HashSet<>();
        if (devices == null) {
            labels.addAll(labels(nis, net, null, nid));
        } else {
            devices.forEach(device -> labels.addAll(labels(nis, net, device, nid)));
        }
        invocation.update(config -> without(config, labels));
    }

    @Command(
            name = "set",
            description = "Change the health or the tunables of local NIs.",
            footer = {"", "Example:", "  lnetctl net set --net tcp --credits 1024"})
    void set(
            @Option(
                            names = {"-n", "--nid"},
                            paramLabel = "NID",
                            description = "The NIs that have these NIDs.")
                    @Nullable
                    List<String> nids,
            @Option(
                            names = {"-i", "--net"},
                            paramLabel = "NET",
                            description = "Every NI of this net.")
                    @Nullable
                    NetId net,
            @Option(
                            names = {"-a", "--all"},
                            description = "Every NI.")
                    boolean all,
            @Option(
                            names = {"-t", "--health"},
                            paramLabel = "N",
                            description = "The health value, from 0 to 1000.")
                    @Nullable
                    Integer health,
            @Option(
                            names = "--peer-timeout",
                            paramLabel = "SECONDS",
                            description = "With 0, messages queue even for a peer NI that is down.")
                    @Nullable
                    Integer peerTimeout,
            @Mixin NiOptions options) {
        Arguments.require(all != (nids != null || net != null), "give --nid, --net or --all");
        boolean retune = !options.isEmpty() || peerTimeout != null;
        Arguments.require(retune || health != null, "give --health or a tunable, such as --credits");
        int value = health == null ? 0 : Arguments.within("--health", health, 0, Health.FULL);
        List<NiStatus> nis = invocation.ask(Administration::nis);
        Set<String> labels = new HashSet<>(nids == null ? labels(nis, net, null, null) : List.of());
        Arguments.nids(nids).forEach(nid -> labels.addAll(labels(nis, net, null, nid)));
        if (retune) {
            invocation.update(config -> config.withNis(config.nis().stream()
                    .map(ni -> labels.contains(ni.label()) ? options.applyTo(ni, peerTimeout) : ni)
                    .toArray(NiConfig[]::new)));
        }
        if (health != null) {
            List<@Nullable Nid> chosen = new ArrayList<>();
            nis.stream().filter(ni -> labels.contains(ni.config().label())).forEach(ni -> chosen.add(ni.nid()));
            invocation.manage(router -> router.setNiHealth(chosen::contains, value));
        }
    }

    /** Whether an NI fits each part that is given. Its interface may be named by its address. */
    static boolean isNamed(NiStatus ni, @Nullable NetId net, @Nullable String device, @Nullable Nid nid) {
        NiConfig config = ni.config();
        Nid own = ni.nid() != null ? ni.nid() : config.nid();
        return (net == null || net.equals(config.net()))
                && (nid == null || nid.equals(own))
                && (device == null
                        || device.equals(ni.interfaceName())
                        || device.equals(config.interfaceName())
                        || (Arguments.isAddress(device)
                                && Nid.parse(device + "@" + config.net()).equals(own)));
    }

    static RouterConfig without(RouterConfig config, Set<String> labels) {
        List<NiConfig> kept =
                config.nis().stream().filter(ni -> !labels.contains(ni.label())).toList();
        Set<NetId> nets = kept.stream().map(NiConfig::net).collect(Collectors.toSet());
        for (RouteConfig route : config.routes()) {
            if (!nets.contains(route.gateway().net())) {
                throw new CommandFailure(Errno.EBUSY, route.label() + " needs this net; delete it first");
            }
        }
        return config.withNis(kept.toArray(NiConfig[]::new));
    }

    private static List<String> labels(
            List<NiStatus> nis, @Nullable NetId net, @Nullable String device, @Nullable Nid nid) {
        List<String> labels = nis.stream()
                .filter(ni -> isNamed(ni, net, device, nid))
                .map(ni -> ni.config().label())
                .toList();
        if (labels.isEmpty()) {
            throw new CommandFailure(
                    Errno.ENOENT,
                    "there is no local NI" + (nid == null ? "" : " " + nid) + (net == null ? "" : " on net " + net)
                            + (device == null ? "" : " with interface " + device));
        }
        return labels;
    }
}
