package io.lnet.lnd.o2ib;

import io.lnet.api.Nid;
import io.lnet.api.lnd.Handover;
import io.lnet.api.memory.Slab;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.verbs.CmId;

/** The handover of a connection in any state, with its receive buffers. */
final class ConnectionFormat {
    private ConnectionFormat() {}

    static Handover write(Connection connection, long nowNs) {
        Handover saved = new Handover()
                .put("slot", connection.slot)
                .put("peer", connection.peer.nid.value())
                .put("dialled", connection.dialled)
                .put("state", connection.state)
                .put("stepTimeLeftNs", connection.stepDeadlineNs - nowNs)
                .put("queueDepth", connection.limits.queueDepth())
                .put("maxFragments", connection.limits.maxFragments())
                .put("maxMessageBytes", connection.limits.maxMessageBytes())
                .put("peerStamp", connection.peerStamp)
                .put("credits", connection.credits)
                .put("outstanding", connection.outstanding)
                .put("reserved", connection.reserved)
                .put("peerCredits", connection.peerCredits)
                .put("highWater", connection.highWater)
                .put("maxSends", connection.maxSends)
                .put("sends", connection.sends)
                .put("noops", connection.noops)
                .put("maxSlots", connection.maxSlots)
                .put("slots", connection.slots)
                .put("maxKeys", connection.maxKeys)
                .put("keys", connection.keys)
                .put("awaitsFirstMessage", connection.awaitsFirstMessage)
                .put("noopDue", connection.noopDue)
                .put("nudges", connection.nudges)
                .put("lastSendNs", connection.lastSendNs)
                .put("drainId", connection.drainId)
                .putObject("receives", write(connection.receives))
                .putObjects("uncredited", TransmitFormat.write(connection.uncredited, nowNs))
                .putObjects("credited", TransmitFormat.write(connection.credited, nowNs))
                .putObjects("unreserved", TransmitFormat.write(connection.unreserved, nowNs))
                .putObjects("active", TransmitFormat.write(connection.active, nowNs))
                .putObjects("awaitingFlush", TransmitFormat.write(connection.awaitingFlush, nowNs));
        return connection.isEstablished() ? saved.markConnection() : saved;
    }

    static Connection read(O2ibLane lane, CmId id, Handover saved) {
        Nid nid = new Nid(saved.getLong("peer"));
        Peer peer = lane.peers.byNid.get(nid);
        if (peer == null) {
            // A closing connection can outlast its peer's record.
            peer = new Peer(nid, lane.tunables.peerCredits(), lane);
        }
        Connection connection = new Connection(saved.getInt("slot"), peer, id, saved.getFlag("dialled"), lane);
        connection.state = saved.getEnum("state", ConnectionState.class);
        connection.stepDeadlineNs = lane.loop.nowNs() + saved.getLong("stepTimeLeftNs");
        connection.limits =
                new Limits(saved.getInt("queueDepth"), saved.getInt("maxFragments"), saved.getLong("maxMessageBytes"));
        connection.peerStamp = saved.getLong("peerStamp");
        connection.credits = saved.getInt("credits");
        connection.outstanding = saved.getInt("outstanding");
        connection.reserved = saved.getInt("reserved");
        connection.peerCredits = saved.getInt("peerCredits");
        connection.highWater = saved.getInt("highWater");
        connection.maxSends = saved.getInt("maxSends");
        connection.sends = saved.getInt("sends");
        connection.noops = saved.getInt("noops");
        connection.maxSlots = saved.getInt("maxSlots");
        connection.slots = saved.getInt("slots");
        connection.maxKeys = saved.getInt("maxKeys");
        connection.keys = saved.getInt("keys");
        connection.awaitsFirstMessage = saved.getFlag("awaitsFirstMessage");
        connection.noopDue = saved.getFlag("noopDue");
        connection.nudges = saved.getInt("nudges");
        connection.lastSendNs = saved.getLong("lastSendNs");
        connection.drainId = saved.getLong("drainId");
        connection.receives = readReceives(saved.getObject("receives", Handover.class));
        TransmitFormat.fill(connection.uncredited, lane, connection, saved.getObjects("uncredited", Handover.class));
        TransmitFormat.fill(connection.credited, lane, connection, saved.getObjects("credited", Handover.class));
        TransmitFormat.fill(connection.unreserved, lane, connection, saved.getObjects("unreserved", Handover.class));
        TransmitFormat.fill(connection.active, lane, connection, saved.getObjects("active", Handover.class));
        TransmitFormat.fill(
                connection.awaitingFlush, lane, connection, saved.getObjects("awaitingFlush", Handover.class));
        return connection;
    }

    private static Handover write(ReceiveBuffers buffers) {
        long[] early = new long[buffers.early.size()];
        for (int i = 0; i < early.length; i++) {
            early[i] = buffers.early.get(i);
        }
        return new Handover()
                .putObject("slab", buffers.slab)
                .put("postIds", buffers.postIds)
                .put("tokens", buffers.tokens)
                .put("lengths", TransmitFormat.widen(buffers.lengths, buffers.lengths.length))
                .put("early", early);
    }

    private static ReceiveBuffers readReceives(Handover saved) {
        long[] postIds = saved.getLongs("postIds");
        ReceiveBuffers buffers = new ReceiveBuffers(saved.getObject("slab", Slab.class), postIds.length);
        System.arraycopy(postIds, 0, buffers.postIds, 0, postIds.length);
        System.arraycopy(saved.getLongs("tokens"), 0, buffers.tokens, 0, postIds.length);
        TransmitFormat.narrow(saved.getLongs("lengths"), buffers.lengths);
        for (long buffer : saved.getLongs("early")) {
            buffers.early.add((int) buffer);
        }
        return buffers;
    }
}
