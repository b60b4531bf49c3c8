package io.lnet.lnd.o2ib.transfer;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.PathSignals;
import io.lnet.lnd.o2ib.connection.Connection;
import io.lnet.lnd.o2ib.connection.Peer;
import io.lnet.lnd.o2ib.connection.Transmit;
import io.lnet.lnd.o2ib.state.PortLoss;

/** Tells the router how the path to a peer is doing: from TCP on iWARP, and from completions and the port on an adapter. */
public record PathReport(EventLoop loop, Progress progress, PortLoss portLoss) {
    void sendCompleted(Transmit transmit) {
        Connection connection = transmit.connection();
        connection.completedBytes += bytesOf(transmit);
        if (transmit.fragments == 0) {
            connection.lastSendTookNs = loop.nowNs() - transmit.postedNs;
        }
    }

    /** The wait is that from which the deadlines of the messages without a connection were set. */
    public void addPathSignals(Peer peer, PathSignals signals, long connectionWaitNs) {
        for (int i = 0; i < peer.connections.size(); i++) {
            Connection connection = peer.connections.get(i);
            if (connection.canSend() && !connection.queuePair().addPathSignals(signals)) {
                addCompletions(connection, signals);
            }
        }
        Transmit oldest = peer.waiting.first();
        if (oldest != null) {
            signals.addWaitOf(loop.nowNs() + connectionWaitNs - oldest.deadlineNs);
        }
    }

    /** An adapter completes a SEND when the peer's has acknowledged it. */
    private void addCompletions(Connection connection, PathSignals signals) {
        Transmit oldest = connection.active.find(Transmit::isSending);
        if (oldest != null && connection.completedBytes == 0 && progress.timeOnTheLink(oldest) == 0) {

            signals.addWaitOf(loop.nowNs() - oldest.postedNs);
        }
        for (Transmit each = oldest; each != null; each = each.next()) {
            signals.addWait(each.isSending() ? bytesOf(each) : 0, 0);
        }
        // A port's errors cannot be told apart by peer, so each path that it carries gets their rate.
        int loss = connection.completedBytes > 0 ? portLoss.perMille() : 0;
        signals.addTraffic(connection.completedBytes, loss > 0 ? 1000 : 0, loss);
        signals.addRoute(connection.lastSendTookNs, 0);
        connection.completedBytes = 0;
    }

    private static long bytesOf(Transmit transmit) {
        return Transmit.FRAME_BYTES + (transmit.fragments > 0 ? transmit.status : 0L);
    }
}
