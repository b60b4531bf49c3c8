package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.NumberList;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.config.ConfigFormat;
import io.lnet.internal.config.ConfigSource;
import io.lnet.internal.config.NiDefaults;
import io.lnet.internal.config.RouterConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "add",
        description =
                "Add local NIs. Tunables that are not given are those of the net's first NI, or of the module options.",
        footer = {"", "Example:", "  lnetctl net add --net o2ib --if ib0,ib1 --peer-credits 32"})
final class NetAdd implements Runnable {
    @Option(
            names = {"-n", "--net"},
            paramLabel = "NET",
            description = "The net, such as tcp or o2ib1.")
    @Nullable
    NetId net;

    @Option(
            names = {"-i", "--if"},
            split = ",(?![^\\[]*])",
            splitSynopsisLabel = ",",
            paramLabel = "IF",
            description =
                    "Interfaces or IP addresses; each gives an NI, and may have a --cpt list of its own, as in eth0[1].")
    List<String> devices = new ArrayList<>();

    @Option(names = "--nid", paramLabel = "NID", description = "The NI's NID, in place of --net and --if.")
    @Nullable
    Nid nid;

    @Option(
            names = {"-p", "--ip2net"},
            paramLabel = "RULES",
            description = "Choose by address, as in 'tcp(eth0) 10.0.*.*'.")
    @Nullable
    String rules;

    @Option(
            names = {"-t", "--peer-timeout"},
            paramLabel = "SECONDS",
            description = "With 0, messages queue even for a peer NI that is down.")
    @Nullable
    Integer peerTimeout;

    @Mixin
    NiOptions options = new NiOptions();

    @Option(
            names = "--allow-pending",
            description = "Keep an NI that cannot start yet, say because its interface is missing.")
    boolean allowPending;

    @Option(
            names = {"-s", "--cpt"},
            paramLabel = "LIST",
            description = "The NUMA nodes whose event loops serve them from the next start, such as [0,1].")
    @Nullable
    String partitions;

    @Option(
            names = {"-k", "--skip-mr-route-setup"},
            description = "Leave the host's routing and ARP settings alone for these NIs.")
    boolean skipRouteSetup;

    private final Invocation invocation;

    NetAdd(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        List<Integer> nodes = partitions == null ? List.of() : NumberList.parse(partitions);
        List<NiConfig> wanted = wanted().stream()
                .map(ni -> nodes.isEmpty() ? ni : ni.withPartitions(nodes))
                .toList();
        if (wanted.stream().anyMatch(ni -> !ni.partitions().isEmpty())) {
            invocation.warn("--cpt takes effect when the router starts with this NI in its configuration");
        }
        List<NiStatus> present = invocation.ask(Administration::nis);
        for (NiConfig ni : wanted) {
            if (present.stream()
                    .anyMatch(other -> NetCommands.isNamed(other, ni.net(), ni.interfaceName(), ni.nid()))) {
                throw new CommandFailure(Errno.EEXIST, ni.label() + " is configured already");
            }
        }
        invocation.update(config -> config.withNis(Stream.concat(
                        config.nis().stream(), wanted.stream().map(ni -> tuned(ni, config)))
                .toArray(NiConfig[]::new)));
        checkStarted(wanted.stream().map(NiConfig::label).collect(Collectors.toSet()));
    }

    private List<NiConfig> wanted() {
        if (rules != null) {
            Arguments.require(
                    net == null && nid == null && devices.isEmpty(), "--ip2net goes without --net, --if and --nid");
            Arguments.require(
                    rules.matches("[ -~&&[^\"\\\\]]+"), "--ip2net takes one line, with no quotes or backslashes");
            ConfigSource source = new ConfigSource("--ip2net", "options lnet ip2nets=\"" + rules + "\"\n");
            return invocation
                    .service(ConfigFormat.class)
                    .parse(List.of(source))
                    .config()
                    .nis();
        }
        if (nid != null) {
            Arguments.require(devices.size() <= 1, "--nid goes with at most one interface");
            return List.of(plain(net == null ? nid.net() : net, devices.isEmpty() ? null : devices.getFirst(), nid));
        }
        NetId named = net;
        if (named == null || devices.isEmpty()) {
            throw new CommandFailure(Errno.EINVAL, "give --net with --if, or --nid, or --ip2net");
        }
        return devices.stream().map(device -> onDevice(named, device)).toList();
    }

    private static NiConfig onDevice(NetId net, String device) {
        int list = device.indexOf('[');
        if (list > 0) {
            return onDevice(net, device.substring(0, list)).withPartitions(NumberList.parse(device.substring(list)));
        }
        return Arguments.isAddress(device) ? plain(net, null, Nid.parse(device + "@" + net)) : plain(net, device, null);
    }

    private static NiConfig plain(NetId net, @Nullable String device, @Nullable Nid nid) {
        Arguments.require(net.type() != NetType.LO, "the net lo is always there");
        Arguments.require(
                device == null || device.matches("[!-~&&[^/@\\[\\]]]{1,15}"),
                "'" + device + "' is not an interface's name");
        return new NiConfig(net, device, nid, NiTunables.DEFAULT, List.of(), Invocation.TYPED);
    }

    private NiConfig tuned(NiConfig ni, RouterConfig config) {
        NiDefaults model = config.defaultsOn(ni.net());
        NiConfig tuned = options.applyTo(
                new NiConfig(
                        ni.net(),
                        ni.interfaceName(),
                        ni.nid(),
                        model.tunables(),
                        model.lndTunables(),
                        Invocation.TYPED,
                        ni.partitions()),
                peerTimeout);
        return skipRouteSetup ? tuned.withLndTunable(GlobalKey.SKIP_MR_ROUTE_SETUP.key(), "1") : tuned;
    }

    /** A script must learn of a mistyped interface, so the NIs go again unless they may wait. */
    private void checkStarted(Set<String> labels) {
        for (NiStatus ni : invocation.ask(Administration::nis)) {
            if (ni.state() != NiStatus.State.PENDING
                    || !labels.contains(ni.config().label())) {
                continue;
            }
            if (allowPending) {
                invocation.warn(ni.config().label() + " is pending: " + ni.reason());
            } else {
                invocation.update(config -> NetCommands.without(config, labels));
                throw new CommandFailure(
                        Errno.ENETDOWN,
                        "cannot add " + ni.config().label() + ": " + ni.reason()
                                + " (--allow-pending adds it all the same)");
            }
        }
    }
}
