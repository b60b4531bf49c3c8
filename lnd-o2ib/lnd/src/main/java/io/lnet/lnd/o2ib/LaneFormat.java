package io.lnet.lnd.o2ib;

import io.lnet.api.Nid;
import io.lnet.api.lnd.Handover;
import io.lnet.api.memory.Slab;
import io.lnet.verbs.CmId;
import io.lnet.verbs.LoopHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The handover of a lane and its peers. A time by which a peer or the device must act is written relative to now, so that
 * the gap between two LNDs is not held against them.
 */
final class LaneFormat {
    private LaneFormat() {}

    static Handover suspend(O2ibLane lane) {
        long nowNs = lane.loop.nowNs();
        List<Handover> peers = new ArrayList<>();
        for (Peer peer : lane.peers.byNid.values()) {
            peer.timer.cancel();
            peers.add(write(peer, nowNs));
        }
        List<CmId> ids = new ArrayList<>();
        List<Handover> connections = new ArrayList<>();
        for (Connection connection : lane.connections.all()) {
            connection.stopTimer();
            ids.add(connection.id);
            connections.add(ConnectionFormat.write(connection, nowNs));
        }
        return Handover.ofVersion(DriverFormat.VERSION)
                .putObject("handles", new LoopHandles(lane.channel, lane.completions, ids))
                .put("serial", lane.ids.serial)
                .put("depthLimit", lane.ni.adapter.depthLimit())
                .put("lastHeard", lane.heard.save())
                .putObject("counters", lane.counters.save())
                .putObjects("frameSlabs", lane.transmits.slabs())
                .putObject("spareReceives", lane.connections.spare)
                .putObjects("peers", peers)
                .putObjects("connections", connections);
    }

    static O2ibLane inherit(O2ibNi ni, Handover saved) {
        saved.version(DriverFormat.VERSION);
        LoopHandles handles = saved.getObject("handles", LoopHandles.class);
        O2ibLane lane = new O2ibLane(
                ni,
                handles.channel().loop(),
                ni.adapter.device.platform().memory(),
                handles.channel(),
                handles.completions());
        lane.ids.serial = saved.getInt("serial");
        ni.adapter.lowerDepthLimit(saved.getInt("depthLimit"));
        lane.heard.restore(saved.getLongs("lastHeard"));
        lane.counters.restore(saved.getObject("counters", Handover.class));
        for (Slab slab : saved.getObjects("frameSlabs", Slab.class)) {
            lane.transmits.grow(slab);
        }
        lane.connections.spare = saved.getObject("spareReceives", Slab.class);
        List<Handover> peers = saved.getObjects("peers", Handover.class);
        for (Handover each : peers) {
            Peer peer = readPeer(lane, each);
            lane.peers.byNid.put(peer.nid, peer);
        }
        List<Handover> connections = saved.getObjects("connections", Handover.class);
        for (int i = 0; i < connections.size(); i++) {
            lane.connections.place(ConnectionFormat.read(lane, handles.ids().get(i), connections.get(i)));
        }
        for (Handover each : peers) {
            for (long slot : each.getLongs("slots")) {
                Connection connection = Objects.requireNonNull(lane.connections.at((int) slot));
                connection.peer.connections.add(connection);
            }
        }
        for (Transmit transmit : lane.transmits.all) {
            if (transmit.list == null) {
                lane.transmits.idle.addLast(transmit);
            }
        }
        return lane;
    }

    /** A timer that fires early only sets itself again. */
    static void commit(O2ibLane lane) {
        long nowNs = lane.loop.nowNs();
        for (Peer peer : lane.peers.byNid.values()) {
            if (peer.forgetAtNs != Long.MAX_VALUE) {
                peer.timer.scheduleAt(peer.forgetAtNs);
            } else if (!peer.waiting.isEmpty() || peer.connections.isEmpty()) {
                peer.timer.scheduleAt(nowNs);
            }
        }
        for (Connection connection : lane.connections.all()) {
            connection.checkBy(nowNs);
            if (connection.isEstablished()) {
                lane.sender.wake(connection);
            }
        }
    }

    private static Handover write(Peer peer, long nowNs) {
        long[] slots = new long[peer.connections.size()];
        for (int i = 0; i < slots.length; i++) {
            slots[i] = peer.connections.get(i).slot;
        }
        return new Handover()
                .put("nid", peer.nid.value())
                .put("stamp", peer.stamp)
                .put("queueDepth", peer.queueDepth)
                .put("maxFragments", peer.maxFragments)
                .put("slots", slots)
                .put("nextConnection", peer.nextConnection)
                .put("racesWon", peer.racesWon)
                .put("reconnects", peer.reconnects)
                .put("noListenerAttempts", peer.noListenerAttempts)
                .put("dialAfterNs", peer.dialAfterNs)
                .put("reconnecting", peer.reconnecting)
                .put("forgetAtNs", peer.forgetAtNs)
                .putObjects("waiting", TransmitFormat.write(peer.waiting, nowNs));
    }

    private static Peer readPeer(O2ibLane lane, Handover saved) {
        Peer peer = new Peer(new Nid(saved.getLong("nid")), saved.getInt("queueDepth"), lane);
        peer.stamp = saved.getLong("stamp");
        peer.maxFragments = saved.getInt("maxFragments");
        peer.nextConnection = saved.getInt("nextConnection");
        peer.racesWon = saved.getInt("racesWon");
        peer.reconnects = saved.getInt("reconnects");
        peer.noListenerAttempts = saved.getInt("noListenerAttempts");
        peer.dialAfterNs = saved.getLong("dialAfterNs");
        peer.reconnecting = saved.getFlag("reconnecting");
        peer.forgetAtNs = saved.getLong("forgetAtNs");
        TransmitFormat.fill(peer.waiting, lane, null, saved.getObjects("waiting", Handover.class));
        return peer;
    }
}
