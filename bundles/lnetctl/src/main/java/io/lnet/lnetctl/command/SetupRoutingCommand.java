package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.IpText;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalSettings;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.host.HostRouting;
import io.lnet.internal.host.RailRouting;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "setup-mrrouting",
        description = "Give each NI that shares a subnet a routing table, a rule and ARP settings. Needs root.")
final class SetupRoutingCommand implements Runnable {
    @Option(
            names = "--address",
            split = ",",
            paramLabel = "IP",
            description = "Set up these addresses in place of the NIs'. No router need be running.")
    List<String> given = new ArrayList<>();

    @Option(names = "--list", description = "Only print the addresses of the NIs that are not skipped.")
    boolean listOnly;

    private final Invocation invocation;

    SetupRoutingCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Arguments.require(!listOnly || given.isEmpty(), "--list goes without --address");
        List<InetAddress> addresses = given.isEmpty()
                ? addressesOfNis()
                : given.stream().map(SetupRoutingCommand::parse).toList();
        if (listOnly) {
            addresses.forEach(address -> invocation.out().println(IpText.of(address)));
            return;
        }
        HostRouting host = invocation.service(HostRouting.class);
        try {
            host.setUp(addresses).forEach(invocation.out()::println);
            host.inspect(addresses).stream().filter(RailRouting::isDiverted).forEach(this::warnOf);
        } catch (IOException e) {
            int errno = e instanceof ErrnoException failure ? failure.errno() : Errno.EIO;
            String hint = errno == Errno.EPERM ? "; run lnetctl as root, or with CAP_NET_ADMIN" : "";
            throw new CommandFailure(errno, "cannot " + e.getMessage() + hint);
        }
    }

    private void warnOf(RailRouting rail) {
        invocation.warn("packets from " + IpText.of(rail.address()) + " still leave by " + rail.port() + ": "
                + rail.device() + " is set down, or a rule of the host's own decides (see 'ip rule')");
    }

    private static InetAddress parse(String text) {
        try {
            return InetAddress.ofLiteral(text);
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(Errno.EINVAL, "'" + text + "' is not an IP address");
        }
    }

    private List<InetAddress> addressesOfNis() {
        GlobalSettings global = invocation.config().global();
        Set<InetAddress> wanted = new LinkedHashSet<>();
        List<InetAddress> skipped = new ArrayList<>();
        for (NiStatus ni : invocation.ask(Administration::nis)) {
            Nid nid = ni.nid();
            if (nid == null || !nid.hasIpAddress()) {
                continue;
            }
            if (ni.config().skipsRouteSetup(global)) {
                invocation.warn(nid + " is left alone: skip_mr_route_setup is set");
                skipped.add(nid.ipAddress());
            }
            wanted.add(nid.ipAddress());
        }
        skipped.forEach(wanted::remove);
        return List.copyOf(wanted);
    }
}
