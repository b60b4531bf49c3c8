package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.internal.admin.Health;
import io.lnet.internal.admin.PeerStatus;
import io.lnet.internal.config.PeerConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.lnetctl.report.PeerReport;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "peer", description = "Nodes that are configured or have been heard from.")
record PeerCommands(Invocation invocation) {

    @Command(name = "show", description = "Show peers with their NIDs, and with -v their credits.")
    void show(
            @Option(
                            names = {"-n", "--nid"},
                            paramLabel = "NID",
                            description = "Only the peers that have these NIDs.")
                    @Nullable
                    List<String> only,
            @Mixin Verbosity verbosity) {
        invocation.print(Layout.WIDE, new Shows(invocation).peers(Arguments.nids(only), verbosity.level()));
    }

    @Command(name = "list", description = "List the primary NID of each peer.")
    void list() {
        List<PeerStatus> peers = new Shows(invocation).sortedPeers();
        invocation.print(Layout.WIDE, new Block().put("peer list", peers, peer -> PeerReport.nid(peer.primary())));
    }

    @Command(
            name = "add",
            description = "Configure a peer, or give it more NIDs. Discovery then leaves its NIDs alone.",
            footer = {"", "Example:", "  lnetctl peer add --prim_nid 10.0.0.7@o2ib --nid 10.0.[1-3].7@o2ib"})
    void add(
            @Option(
                            names = {"-k", "--prim_nid"},
                            required = true,
                            paramLabel = "NID",
                            description = "Its primary NID.")
                    Nid primary,
            @Option(
                            names = {"-n", "--nid", "--ip2nets"},
                            paramLabel = "NID",
                            description = "Its NIDs: a list, with ranges.")
                    @Nullable
                    List<String> texts,
            @Option(
                            names = {"-m", "--non_mr"},
                            description = "It is not multi-rail.")
                    boolean singleRail,
            @Option(
                            names = {"-l", "--lock_prim"},
                            description = "No effect: a configured primary NID never changes.")
                    boolean unusedLock) {
        List<Nid> nids = Arguments.nids(texts);
        invocation.update(config -> {
            List<PeerConfig> peers = new ArrayList<>(config.peers());
            int place = placeOf(primary, peers);
            if (place < 0
                    && config.routes().stream()
                            .anyMatch(route -> route.gateway().equals(primary))) {
                throw new CommandFailure(Errno.EBUSY, primary + " is a gateway; add the peer before its routes");
            }
            for (Nid nid : nids) {
                int owner = placeOf(nid, peers);
                if (owner >= 0 && owner != place) {
                    throw new CommandFailure(
                            Errno.EEXIST,
                            nid + " already belongs to the peer "
                                    + peers.get(owner).primary());
                }
            }
            if (place < 0) {
                peers.add(new PeerConfig(primary, !singleRail, nids, Invocation.TYPED));
            } else {
                PeerConfig old = primaryAt(place, primary, peers);
                List<Nid> all =
                        Stream.concat(old.nids().stream(), nids.stream()).toList();
                peers.set(place, new PeerConfig(primary, old.multiRail() && !singleRail, all, Invocation.TYPED));
            }
            return config.withPeers(peers.toArray(PeerConfig[]::new));
        });
    }

    @Command(name = "del", description = "Remove a peer, or some NIDs of a configured one.")
    void del(
            @Option(
                            names = {"-k", "--prim_nid"},
                            required = true,
                            paramLabel = "NID",
                            description = "Its primary NID.")
                    Nid primary,
            @Option(
                            names = {"-n", "--nid", "--ip2nets"},
                            paramLabel = "NID",
                            description = "Only these NIDs. The primary takes the whole peer with it.")
                    @Nullable
                    List<String> texts,
            @Option(
                            names = {"-f", "--force"},
                            description = "No effect: no peer is locked.")
                    boolean unusedForce) {
        List<Nid> nids = Arguments.nids(texts);
        boolean whole = nids.isEmpty() || nids.contains(primary);
        boolean configured = placeOf(primary, invocation.config().peers()) >= 0;
        if (configured || !whole) {
            invocation.update(config -> without(config, primary, nids, whole));
        }
        if (whole && !invocation.manage(router -> router.forgetPeer(primary)) && !configured) {
            boolean known =
                    invocation.peerNis().stream().anyMatch(ni -> ni.nid().equals(primary));
            throw known
                    ? new CommandFailure(Errno.EBUSY, primary + " is a gateway; delete its routes first")
                    : new CommandFailure(Errno.ENOENT, "no peer has the NID " + primary);
        }
    }

    @Command(name = "set", description = "Change the health or the state of peer NIs.")
    void set(
            @Option(
                            names = {"-n", "--nid"},
                            paramLabel = "NID",
                            description = "The peer NIs that have these NIDs.")
                    @Nullable
                    List<String> texts,
            @Option(
                            names = {"-a", "--all"},
                            description = "Every peer NI.")
                    boolean all,
            @Option(
                            names = {"-t", "--health"},
                            paramLabel = "N",
                            description = "The health value, from 0 to 1000.")
                    @Nullable
                    Integer health,
            @Option(
                            names = {"-s", "--state"},
                            paramLabel = "0|1",
                            description = "Down or up, until the peer is next heard from.")
                    @Nullable
                    Integer state) {
        Arguments.require(all == (texts == null), "give --nid or --all");
        Arguments.require((health == null) != (state == null), "give --health or --state");
        Set<Nid> nids = Set.copyOf(Arguments.nids(texts));
        Predicate<Nid> which = nid -> all || nids.contains(nid);
        int changed = invocation.manage(router -> health != null
                ? router.setPeerHealth(which, Arguments.within("--health", health, 0, Health.FULL))
                : router.setPeerState(which, Arguments.within("--state", Objects.requireNonNull(state), 0, 1) == 1));
        if (changed == 0 && texts != null) {
            throw new CommandFailure(Errno.ENOENT, "no peer has the NID " + String.join(" ", texts));
        }
    }

    private static RouterConfig without(RouterConfig config, Nid primary, List<Nid> nids, boolean whole) {
        List<PeerConfig> peers = new ArrayList<>(config.peers());
        int place = placeOf(primary, peers);
        if (place < 0) {
            throw new CommandFailure(Errno.ENOENT, "no configured peer has the NID " + primary);
        }
        PeerConfig old = primaryAt(place, primary, peers);
        for (Nid nid : nids) {
            if (!old.nids().contains(nid)) {
                throw new CommandFailure(Errno.ENOENT, nid + " does not belong to the peer " + primary);
            }
        }
        if (whole) {
            peers.remove(place);
        } else {
            List<Nid> kept =
                    old.nids().stream().filter(nid -> !nids.contains(nid)).toList();
            peers.set(place, new PeerConfig(primary, old.multiRail(), kept, old.origin()));
        }
        return config.withPeers(peers.toArray(PeerConfig[]::new));
    }

    private static PeerConfig primaryAt(int place, Nid primary, List<PeerConfig> peers) {
        PeerConfig peer = peers.get(place);
        Arguments.require(
                peer.primary().equals(primary),
                primary + " is not a primary NID; that of its peer is " + peer.primary());
        return peer;
    }

    private static int placeOf(Nid nid, List<PeerConfig> peers) {
        return IntStream.range(0, peers.size())
                .filter(i -> peers.get(i).nids().contains(nid))
                .findFirst()
                .orElse(-1);
    }
}
