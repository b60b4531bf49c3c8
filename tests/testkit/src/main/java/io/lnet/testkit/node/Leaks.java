package io.lnet.testkit.node;

import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.Credits;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PeerNiStatus;
import io.lnet.internal.admin.PeerStatus;
import io.lnet.internal.admin.RoutingStatus;
import io.lnet.internal.admin.Statistics;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Lists what a node still holds. Once traffic has stopped, anything on the list is a leak. */
public final class Leaks {
    private Leaks() {}

    public static CompletableFuture<List<String>> of(Administration node) {
        return node.statistics()
                .thenApply(Leaks::inMessages)
                .thenCombine(node.routing().thenApply(Leaks::inPools), Leaks::both)
                .thenCombine(node.nis().thenApply(Leaks::inNis), Leaks::both)
                .thenCombine(node.peers().thenApply(Leaks::inPeers), Leaks::both);
    }

    private static List<String> inMessages(Statistics statistics) {
        List<String> held = new ArrayList<>();
        note(held, "messages in use", statistics.messagesInUse());
        note(held, "responses awaited", statistics.responsesAwaited());
        return held;
    }

    private static List<String> inPools(RoutingStatus routing) {
        List<String> held = new ArrayList<>();
        for (RoutingStatus.Pools pools : routing.loops()) {
            note(held, "tiny buffers", pools.tiny());
            note(held, "small buffers", pools.small());
            note(held, "large buffers", pools.large());
        }
        return held;
    }

    private static List<String> inNis(List<NiStatus> nis) {
        List<String> held = new ArrayList<>();
        nis.forEach(ni -> note(held, "credits of NI " + ni.nid(), ni.credits()));
        return held;
    }

    private static List<String> inPeers(List<PeerStatus> peers) {
        List<String> held = new ArrayList<>();
        for (PeerStatus peer : peers) {
            for (PeerNiStatus ni : peer.nis()) {
                note(held, "send credits of " + ni.nid(), ni.sendCredits());
                note(held, "buffer credits of " + ni.nid(), ni.bufferCredits());
                note(held, "bytes queued for " + ni.nid(), ni.queuedBytes());
            }
        }
        return held;
    }

    private static void note(List<String> held, String what, Credits credits) {
        note(held, what, credits.max() - credits.available());
    }

    private static void note(List<String> held, String what, long count) {
        if (count != 0) {
            held.add(what + ": " + count);
        }
    }

    private static List<String> both(List<String> first, List<String> second) {
        List<String> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }
}
