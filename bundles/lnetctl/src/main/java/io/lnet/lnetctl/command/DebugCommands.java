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
record DebugCommands(Invocation invocation) {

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
            List<Nid> ailing = invocation.ask(Administration::nis).stream()
                    .filter(ni -> ni.health().value() < Health.FULL)
                    .map(NiStatus::nid)
                    .filter(Objects::nonNull)
                    .toList();
            document.put("Local NI recovery", Block.numbered("nid-", ailing));
        }
        if (peer || !local) {
            List<Nid> ailing = new Shows(invocation)
                    .sortedPeers().stream()
                            .flatMap(node -> node.nis().stream())
                            .filter(ni -> ni.health().value() < Health.FULL)
                            .map(PeerNiStatus::nid)
                            .toList();
            document.put("Peer NI recovery", Block.numbered("nid-", ailing));
        }
        invocation.print(Layout.WIDE, document);
    }
}
