package io.lnet.lnetctl.command;

import io.lnet.api.Nid;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.Health;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PeerNiStatus;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "debug", description = "Interfaces that are recovering.")
final class DebugCommands {
    private final Invocation invocation;

    DebugCommands(Invocation invocation) {
        this.invocation = invocation;
    }

    @Command(
            name = "recovery",
            description = "List the NIs that have lost health: local and peer ones, unless an option chooses.")
    void recovery(
            @Option(
                            names = {"-l", "--local"},
                            description = "Local NIs.")
                    boolean local,
            @Option(
                            names = {"-p", "--peer"},
                            description = "Peer NIs.")
                    boolean peer) {
        Block document = new Block();
        if (local || !peer) {
            document.put(
                    "Local NI recovery",
                    numbered(invocation.ask(Administration::nis).stream()
                            .filter(ni -> ni.health().value() < Health.FULL)
                            .map(NiStatus::nid)
                            .filter(Objects::nonNull)
                            .toList()));
        }
        if (peer || !local) {
            document.put(
                    "Peer NI recovery",
                    numbered(new Shows(invocation)
                            .sortedPeers().stream()
                                    .flatMap(node -> node.nis().stream())
                                    .filter(ni -> ni.health().value() < Health.FULL)
                                    .map(PeerNiStatus::nid)
                                    .toList()));
        }
        invocation.print(Layout.WIDE, document);
    }

    private static Block numbered(List<Nid> nids) {
        return Block.numbered("nid-", nids);
    }
}
