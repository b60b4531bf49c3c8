package io.lnet.router.discovery;

import io.lnet.api.Nid;
import io.lnet.router.table.Ni;
import io.lnet.router.table.Peer;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/**
 * Has nodes check this gateway at once. Without discovery at both ends, Lustre 2.15 judges its routes only by the answers to
 * its own pings, but it still pings a node whose push it cannot read. Only the control loop may call.
 */
final class CheckRequests {
    private final Tables tables;
    private final Pings pings;
    private final SequencedSet<Request> waiting = new LinkedHashSet<>();
    private int inFlight;

    private record Request(Nid source, Nid target) {}

    CheckRequests(Tables tables, Pings pings) {
        this.tables = tables;
        this.pings = pings;
    }

    /** From every rail that can reach the node, since it ignores those that its routes do not name. */
    void sendTo(Peer node) {
        for (PeerNi target : node.nis()) {
            for (Ni rail : tables.topology().nis()) {
                if (target.isUp() && rail.isUsable() && WithdrawnRails.areAlike(rail.nid(), target.nid())) {
                    waiting.add(new Request(rail.nid(), target.nid()));
                }
            }
        }
        sendWaiting();
    }

    private void sendWaiting() {
        while (!waiting.isEmpty() && inFlight < Pings.MAX_UNASKED) {
            Request request = waiting.removeFirst();
            inFlight++;
            pings.requestCheck(request.source(), request.target(), errno -> {
                inFlight--;
                sendWaiting();
            });
        }
    }
}
