package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.admin.Administration;
import io.lnet.api.admin.PeerStatus;
import io.lnet.lnetctl.report.PeerReport;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "peer", description = "Nodes that are configured or have been heard from.")
final class PeerCommands {
    private final Invocation invocation;

    PeerCommands(Invocation invocation) {
        this.invocation = invocation;
    }

    @Command(name = "show", description = "Show peers with their NIDs, and with -v their credits.")
    void show(
            @Option(
                            names = {"-n", "--nid"},
                            paramLabel = "NID",
                            description = "Only the peer that has this NID.")
                    @Nullable
                    Nid only,
            @Mixin Verbosity verbosity) {
        int level = verbosity.level();
        List<Block> peers = peers().filter(peer -> only == null || has(peer, only))
                .map(peer -> PeerReport.peer(peer, level))
                .toList();
        if (only != null && peers.isEmpty()) {
            throw new CommandFailure(Errno.ENOENT, "no peer has the NID " + only);
        }
        invocation.print(Layout.WIDE, new Block().put("peer", peers));
    }

    @Command(name = "list", description = "List the primary NID of each peer.")
    void list() {
        List<Block> nids = peers().map(peer -> PeerReport.nid(peer.primary())).toList();
        invocation.print(Layout.WIDE, new Block().put("peer list", nids));
    }

    private Stream<PeerStatus> peers() {
        return invocation.ask(Administration::peers).stream().sorted(Comparator.comparing(PeerStatus::primary));
    }

    private static boolean has(PeerStatus peer, Nid nid) {
        return peer.primary().equals(nid)
                || peer.nis().stream().anyMatch(ni -> ni.nid().equals(nid));
    }
}
