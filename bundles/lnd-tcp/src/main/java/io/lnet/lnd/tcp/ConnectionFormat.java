package io.lnet.lnd.tcp;

import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Handover;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Message;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The handover of a connection, with the frames that it has half read, half written or queued. */
final class ConnectionFormat {
    private ConnectionFormat() {}

    static Handover suspend(Connection connection, long nowNs) {
        connection.socket.detach();
        connection.sender.stop();
        return new Handover()
                .markConnection()
                .putObject("socket", connection.socket)
                .put("id", connection.id)
                .put("type", connection.type)
                .put("protocol", connection.version)
                .put("bigEndian", connection.receiver.bigEndian)
                .putObject("sender", write(connection.sender, nowNs))
                .putObject("receiver", write(connection.receiver, nowNs));
    }

    static Connection inherit(TcpLane lane, Peer peer, Handover saved) {
        Connection connection = new Connection(
                lane,
                peer,
                saved.getObject("socket", StreamSocket.class),
                saved.getLong("id"),
                saved.getEnum("type", ConnectionType.class),
                saved.getInt("protocol"),
                saved.getFlag("bigEndian"));
        read(connection.sender, connection.version, lane, saved.getObject("sender", Handover.class));
        read(connection.receiver, lane, saved.getObject("receiver", Handover.class));
        return connection;
    }

    private static Handover write(Sender sender, long nowNs) {
        Handover saved = new Handover()
                .putObjects("queue", frames(sender.queue, nowNs))
                .put("firstWritten", sender.firstWritten)
                .put("writtenBytes", sender.writtenBytes)
                .put("watchingProgress", sender.watchingProgress)
                .put("acknowledgedBytes", sender.acknowledgedBytes)
                .put("sinceProgressNs", nowNs - sender.lastProgressNs);
        ByteBuffer greeting = sender.greeting;
        if (greeting != null) {
            byte[] unsent = new byte[greeting.remaining()];
            greeting.get(greeting.position(), unsent);
            saved.put("greeting", unsent);
        }
        return saved;
    }

    private static void read(Sender sender, int version, TcpLane lane, Handover saved) {
        fill(sender.queue, lane, saved.getObjects("queue", Handover.class));
        sender.firstWritten = saved.getInt("firstWritten");
        sender.writtenBytes = saved.getLong("writtenBytes");
        sender.watchingProgress = saved.getFlag("watchingProgress");
        sender.acknowledgedBytes = saved.getLong("acknowledgedBytes");
        sender.lastProgressNs = lane.loop.nowNs() - saved.getLong("sinceProgressNs");
        sender.greeting = saved.has("greeting") ? ByteBuffer.wrap(saved.getBytes("greeting")) : null;
        sender.queuedBytes = -sender.firstWritten;
        for (Transmit frame = sender.queue.peek(); frame != null; frame = frame.next) {
            frame.version = version;
            sender.queuedBytes += frame.frameBytes();
            sender.queuedNoops += frame.message == null ? 1 : 0;
        }
    }

    private static Handover write(Receiver receiver, long nowNs) {
        Handover saved = new Handover()
                .put("state", receiver.state)
                .put("sinceReadNs", nowNs - receiver.lastReadNs)
                .put("sincePayloadBeganNs", nowNs - receiver.payloadBeganNs)
                .put("smallFramesInRow", receiver.smallFramesInRow)
                .putObject("message", receiver.message)
                .put("payloadBytes", receiver.payloadBytes)
                .put("wantedBytes", receiver.wantedBytes)
                .put("consumedBytes", receiver.consumedBytes)
                .put("cookie", receiver.cookieToAcknowledge)
                .put("claimedChecksum", receiver.claimedChecksum)
                .put("runningChecksum", receiver.runningChecksum)
                .putObject("buffer", receiver.buffer)
                .put("start", receiver.start)
                .put("end", receiver.end);
        return receiver.buffer == null ? saved.put("stash", Arrays.copyOf(receiver.stash, receiver.end)) : saved;
    }

    private static void read(Receiver receiver, TcpLane lane, Handover saved) {
        receiver.state = saved.getEnum("state", Receiver.State.class);
        receiver.lastReadNs = lane.loop.nowNs() - saved.getLong("sinceReadNs");
        receiver.payloadBeganNs = lane.loop.nowNs() - saved.getLong("sincePayloadBeganNs");
        receiver.smallFramesInRow = saved.getInt("smallFramesInRow");
        receiver.message = saved.findObject("message", Message.class);
        receiver.payloadBytes = saved.getInt("payloadBytes");
        receiver.wantedBytes = saved.getInt("wantedBytes");
        receiver.consumedBytes = saved.getInt("consumedBytes");
        receiver.cookieToAcknowledge = saved.getLong("cookie");
        receiver.claimedChecksum = saved.getInt("claimedChecksum");
        receiver.runningChecksum = saved.getInt("runningChecksum");
        receiver.buffer = saved.findObject("buffer", Slab.class);
        receiver.start = saved.getInt("start");
        receiver.end = saved.getInt("end");
        if (receiver.buffer == null) {
            System.arraycopy(saved.getBytes("stash"), 0, receiver.stash, 0, receiver.end);
        } else {
            lane.readBuffers.lent++;
        }
    }

    static List<Handover> frames(TransmitQueue queue, long nowNs) {
        List<Handover> frames = new ArrayList<>(queue.size());
        for (Transmit frame = queue.peek(); frame != null; frame = frame.next) {
            frames.add(new Handover()
                    .putObject("message", frame.message)
                    .put("cookie0", frame.cookie0)
                    .put("cookie1", frame.cookie1)
                    .put("checksum", frame.checksum)
                    .put("timeLeftNs", frame.deadlineNs - nowNs));
        }
        return frames;
    }

    static void fill(TransmitQueue queue, TcpLane lane, List<Handover> frames) {
        for (Handover saved : frames) {
            Transmit frame = lane.newTransmit(saved.findObject("message", Message.class));
            frame.cookie0 = saved.getLong("cookie0");
            frame.cookie1 = saved.getLong("cookie1");
            frame.checksum = saved.getInt("checksum");
            frame.deadlineNs = lane.loop.nowNs() + saved.getLong("timeLeftNs");
            queue.add(frame);
        }
    }
}
