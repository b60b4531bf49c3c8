package io.lnet.lnd.tcp;

import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Handover;
import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The handover of a lane and its peers. A time by which a peer must act is written relative to now, so that the gap between
 * two LNDs is not held against the peer.
 */
final class LaneFormat {
    private LaneFormat() {}

    static Handover suspend(TcpLane lane) {
        List<Handover> peers = new ArrayList<>();
        for (Peer peer : lane.peers.values()) {
            peers.add(suspend(peer, lane.loop.nowNs()));
        }
        Handover counters = new Handover();
        for (Counter counter : Counter.values()) {
            counters.put(counter.key(), lane.counted(counter));
        }
        return Handover.ofVersion(DriverFormat.VERSION)
                .putObject("handshakeScratch", lane.handshakeIo.scratch)
                .putObject("headerScratch", lane.headerScratch)
                .putObjects("spareBuffers", lane.readBuffers.spare)
                .put("lastConnectionId", lane.lastConnectionId)
                .putObject("counters", counters)
                .putObjects("peers", peers);
    }

    static TcpLane inherit(TcpNi ni, Memory memory, int loopIndex, Handover saved) {
        saved.version(DriverFormat.VERSION);
        HandshakeIo io = new HandshakeIo(memory, saved.getObject("handshakeScratch", Slab.class));
        TcpLane lane = ni.newLane(loopIndex, io, saved.getObject("headerScratch", Slab.class));
        lane.readBuffers.spare.addAll(saved.getObjects("spareBuffers", Slab.class));
        lane.lastConnectionId = saved.getLong("lastConnectionId");
        Handover counters = saved.getObject("counters", Handover.class);
        for (Counter counter : Counter.values()) {
            lane.count(counter, counters.getLong(counter.key(), 0));
        }
        for (Handover each : saved.getObjects("peers", Handover.class)) {
            Peer peer = inheritPeer(lane, each);
            lane.peers.put(peer.nid, peer);
        }
        return lane;
    }

    static void commit(TcpLane lane) {
        for (Peer peer : lane.peers.values()) {
            for (Connection connection : peer.connections.open) {
                connection.socket.attach(lane.loop, connection);
                connection.sender.carryOn();
            }
            OutboundHandshake handshake = peer.dialler.handshake;
            if (handshake != null) {
                handshake.socket.attach(lane.loop, handshake);
                handshake.socket.wantWrite(handshake.unsent.hasRemaining());
            }
            peer.wakeBy(lane.loop.nowNs());
        }
    }

    private static Handover suspend(Peer peer, long nowNs) {
        peer.timer.cancel();
        List<Handover> connections = new ArrayList<>();
        for (Connection connection : peer.connections.open) {
            connections.add(ConnectionFormat.suspend(connection, nowNs));
        }
        return new Handover()
                .put("nid", peer.nid)
                .put("protocol", peer.connections.version)
                .put("incarnation", peer.connections.incarnation)
                .put("lastChosen", peer.connections.lastChosen)
                .put("nextCookie", peer.nextCookie)
                .put("lastHeardNs", peer.lastHeardNs)
                .put("noKeepaliveBeforeNs", peer.noKeepaliveBeforeNs)
                .putObjects("awaitingConnection", ConnectionFormat.frames(peer.awaitingConnection, nowNs))
                .putObjects("awaitingAck", ConnectionFormat.frames(peer.awaitingAck, nowNs))
                .putObject("dialler", suspend(peer.dialler, nowNs))
                .putObjects("connections", connections);
    }

    private static Peer inheritPeer(TcpLane lane, Handover saved) {
        Peer peer = new Peer(lane, saved.getNid("nid"));
        peer.connections.version = saved.getInt("protocol");
        peer.connections.incarnation = saved.getLong("incarnation");
        peer.connections.lastChosen = saved.getInt("lastChosen");
        peer.nextCookie = saved.getLong("nextCookie");
        peer.lastHeardNs = saved.getLong("lastHeardNs");
        peer.noKeepaliveBeforeNs = saved.getLong("noKeepaliveBeforeNs");
        ConnectionFormat.fill(peer.awaitingConnection, lane, saved.getObjects("awaitingConnection", Handover.class));
        ConnectionFormat.fill(peer.awaitingAck, lane, saved.getObjects("awaitingAck", Handover.class));
        inheritDialler(lane, peer, saved.getObject("dialler", Handover.class));
        for (Handover connection : saved.getObjects("connections", Handover.class)) {
            peer.connections.open.add(ConnectionFormat.inherit(lane, peer, connection));
        }
        return peer;
    }

    private static Handover suspend(Dialler dialler, long nowNs) {
        return new Handover()
                .put("state", dialler.state)
                .put("notBeforeNs", dialler.notBeforeNs)
                .put("backOffNs", dialler.backOffNs)
                .put("peerDialsUntilNs", dialler.peerDialsUntilNs)
                .put("mayDialOldUntilNs", dialler.mayDialOldUntilNs)
                .put("refusals", dialler.refusals)
                .put("offeredProtocol", dialler.offeredVersion)
                .put("owesConnections", dialler.owesConnections)
                .putObject("handshake", dialler.handshake == null ? null : suspend(dialler.handshake, nowNs));
    }

    private static void inheritDialler(TcpLane lane, Peer peer, Handover saved) {
        Dialler dialler = peer.dialler;
        dialler.state = saved.getEnum("state", Dialler.State.class);
        dialler.notBeforeNs = saved.getLong("notBeforeNs");
        dialler.backOffNs = saved.getLong("backOffNs");
        dialler.peerDialsUntilNs = saved.getLong("peerDialsUntilNs");
        dialler.mayDialOldUntilNs = saved.getLong("mayDialOldUntilNs");
        dialler.refusals = saved.getInt("refusals");
        dialler.offeredVersion = saved.getInt("offeredProtocol");
        dialler.owesConnections = saved.getFlag("owesConnections");
        Handover handshake = saved.findObject("handshake", Handover.class);
        dialler.handshake = handshake == null ? null : inheritHandshake(lane, peer, handshake);
    }

    private static Handover suspend(OutboundHandshake handshake, long nowNs) {
        handshake.socket.detach();
        return new Handover()
                .putObject("socket", handshake.socket)
                .put("protocol", handshake.ours.version())
                .put("type", handshake.ours.type())
                .put("connected", handshake.connected)
                .put("sentBytes", handshake.unsent.position())
                .put("received", Arrays.copyOf(handshake.received.array(), handshake.received.position()))
                .put("timeLeftNs", handshake.deadlineNs - nowNs);
    }

    private static OutboundHandshake inheritHandshake(TcpLane lane, Peer peer, Handover saved) {
        Hello ours = lane.hello(saved.getInt("protocol"), peer.nid, saved.getEnum("type", ConnectionType.class));
        OutboundHandshake handshake =
                new OutboundHandshake(lane, peer.dialler, saved.getObject("socket", StreamSocket.class), ours);
        handshake.connected = saved.getFlag("connected");
        handshake.unsent.position(saved.getInt("sentBytes"));
        handshake.received.put(saved.getBytes("received"));
        handshake.deadlineNs = lane.loop.nowNs() + saved.getLong("timeLeftNs");
        return handshake;
    }
}
