package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PingInfo;
import io.lnet.internal.config.RouterConfig;
import io.lnet.lnetctl.report.KernelTables;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What sites' health checks ask of Lustre's lctl. Like it, these commands print plain text, and fail with a small status. */
@Command(name = "lctl", description = "The LNet commands of Lustre's lctl, which the program lctl runs.")
record LctlCommands(Invocation invocation) {
    private static final int FAILED = 1;
    private static final int UNREACHABLE = Integer.MAX_VALUE;

    @Command(name = "list_nids", description = "List the NIDs of the NIs that have started.")
    void listNids(@Parameters(arity = "0..1", paramLabel = "all", description = "With 0@lo.") @Nullable String all) {
        Arguments.require(all == null || all.equals("all"), "list_nids takes only 'all'");
        if (all != null) {
            invocation.out().println(Nid.LOOPBACK);
        }
        invocation.ask(Administration::nis).stream()
                .filter(ni -> ni.state() != NiStatus.State.PENDING)
                .forEach(ni -> invocation.out().println(ni.nid()));
    }

    @Command(name = "ping", description = "List the NIDs of a node.")
    int ping(
            @Parameters(
                            index = "0",
                            paramLabel = "NID",
                            description = "It may have a process id before it, as in 12345-10.0.0.1@tcp.")
                    String target,
            @Parameters(
                            index = "1",
                            arity = "0..1",
                            defaultValue = "10",
                            paramLabel = "SECONDS",
                            description = "How long to wait (default: ${DEFAULT-VALUE}).")
                    int seconds) {
        Nid nid = Nid.parse(invocation.hostNames().resolve(target.replaceFirst("^[0-9]+-", "")));
        Duration timeout = Duration.ofSeconds(Arguments.within("the timeout", seconds, 1, Probe.MAX_TIMEOUT_SECONDS));
        try {
            PingInfo answer =
                    Invocation.await(invocation.router().ping(nid, timeout), timeout.plus(Invocation.PATIENCE));
            Stream.concat(Stream.of(Nid.LOOPBACK), answer.nis().stream().map(PingInfo.Ni::nid))
                    .forEach(each -> invocation.out().println(Header.LUSTRE_PID + "-" + each));
            return 0;
        } catch (CommandFailure failure) {
            invocation.err().println("failed to ping " + nid + ": " + failure.getMessage());
            return FAILED;
        }
    }

    @Command(
            name = "which_nid",
            description =
                    "Print the nearest of these NIDs: an own one, one on a local net, or the one with the fewest hops.")
    int whichNid(
            @Parameters(arity = "1..*", paramLabel = "NID", description = "The NIDs of one node.") List<String> texts) {
        RouterConfig config = invocation.config();
        List<Nid> own = invocation.localNids();
        ToIntFunction<Nid> distance =
                nid -> nid.equals(Nid.LOOPBACK) || own.contains(nid) ? 0 : distanceTo(nid.net(), config);
        Nid nearest = Collections.min(Arguments.nids(texts), Comparator.comparingInt(distance));
        if (distance.applyAsInt(nearest) == UNREACHABLE) {
            invocation.err().println("No reachable NID");
            return FAILED;
        }
        invocation.out().println(nearest);
        return 0;
    }

    private static int distanceTo(NetId net, RouterConfig config) {
        if (config.nis().stream().anyMatch(ni -> ni.net().equals(net))) {
            return 1;
        }
        return config.routes().stream()
                .filter(route -> route.net().equals(net))
                .mapToInt(route -> 1 + Math.max(1, route.hops()))
                .min()
                .orElse(UNREACHABLE);
    }

    @Command(name = "show_route", description = "List the routes.")
    void showRoute() {
        invocation.out().print(KernelTables.routeLines(invocation.ask(Administration::routes)));
    }

    @Command(name = "get_param", description = "Print the kernel's tables nis, peers, routes, buffers and stats.")
    int getParam(
            @Option(
                            names = {"-n", "--no-name"},
                            description = "Only the values.")
                    boolean onlyValues,
            @Option(
                            names = {"-N", "--only-name"},
                            description = "Only the names.")
                    boolean onlyNames,
            @Parameters(
                            arity = "1..*",
                            paramLabel = "NAME",
                            description = "A table. Lustre's other parameters do not exist on a router.")
                    List<String> names) {
        int status = 0;
        for (String name : names) {
            String table = table(name);
            if (table == null) {
                invocation.err().println("error: get_param: param_path '" + name + "': No such file or directory");
                status = Errno.ENOENT;
            } else if (onlyNames) {
                invocation.out().println(name);
            } else {
                String label = name + (table.lines().count() > 1 ? "=\n" : "=");
                invocation.out().print(onlyValues ? table : label + table);
            }
        }
        return status;
    }

    private @Nullable String table(String name) {
        return switch (name) {
            case "nis" -> KernelTables.nis(invocation.ask(Administration::nis));
            case "peers" -> KernelTables.peers(new Shows(invocation).sortedPeers());
            case "routes" ->
                KernelTables.routes(
                        invocation.ask(Administration::routing).enabled(), invocation.ask(Administration::routes));
            case "buffers" -> KernelTables.buffers(invocation.ask(Administration::routing));
            case "stats" -> KernelTables.statistics(invocation.ask(Administration::statistics));
            default -> null;
        };
    }
}
