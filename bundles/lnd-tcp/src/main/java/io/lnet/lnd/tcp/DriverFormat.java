package io.lnet.lnd.tcp;

import io.lnet.api.io.Listener;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.memory.Slab;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The handover of the driver: its listeners, and the handshakes that have not yet named their peer. */
final class DriverFormat {
    /** Of the driver, the NIs and the lanes alike. docs/handover.md lists the keys. */
    static final int VERSION = 1;

    private DriverFormat() {}

    static Handover suspend(TcpDriver driver) {
        List<Handover> acceptors = new ArrayList<>();
        for (Acceptor acceptor : driver.acceptors.values()) {
            acceptor.listener.pause();
            List<Handover> handshakes = new ArrayList<>();
            for (InboundHandshake handshake : acceptor.handshakes) {
                handshakes.add(suspend(handshake, acceptor.loop.nowNs()));
            }
            acceptors.add(new Handover()
                    .putObject("listener", acceptor.listener)
                    .putObject("scratch", acceptor.io.scratch)
                    .put("rejected", acceptor.rejected)
                    .put("overLimit", acceptor.overLimit)
                    .putObjects("handshakes", handshakes));
        }
        return Handover.ofVersion(VERSION)
                .put("lastIncarnation", driver.lastIncarnation)
                .putObjects("acceptors", acceptors);
    }

    private static Handover suspend(InboundHandshake handshake, long nowNs) {
        handshake.timer.cancel();
        handshake.socket.detach();
        Handover saved = new Handover()
                .putObject("socket", handshake.socket)
                .put("received", Arrays.copyOf(handshake.received.array(), handshake.received.position()))
                .put("timeLeftNs", handshake.deadlineNs - nowNs);
        return handshake.target == null ? saved : saved.put("target", handshake.target);
    }

    static TcpDriver inherit(LndHost host, Handover saved) {
        saved.version(VERSION);
        TcpDriver driver = new TcpDriver(host);
        driver.lastIncarnation = saved.getLong("lastIncarnation");
        for (Handover each : saved.getObjects("acceptors", Handover.class)) {
            Listener listener = each.getObject("listener", Listener.class);
            HandshakeIo io = new HandshakeIo(host.platform().memory(), each.getObject("scratch", Slab.class));
            Acceptor acceptor = new Acceptor(host, listener, io);
            acceptor.rejected = each.getLong("rejected", 0);
            acceptor.overLimit = each.getLong("overLimit", 0);
            for (Handover handshake : each.getObjects("handshakes", Handover.class)) {
                acceptor.handshakes.add(inherit(acceptor, handshake));
            }
            driver.acceptors.put(listener.address().getAddress(), acceptor);
        }
        return driver;
    }

    private static InboundHandshake inherit(Acceptor acceptor, Handover saved) {
        StreamSocket socket = saved.getObject("socket", StreamSocket.class);
        InboundHandshake handshake = new InboundHandshake(acceptor, acceptor.loop, acceptor.io, socket);
        handshake.received.put(saved.getBytes("received"));
        handshake.deadlineNs = acceptor.loop.nowNs() + saved.getLong("timeLeftNs");
        handshake.target = saved.has("target") ? saved.getNid("target") : null;
        return handshake;
    }

    static void commit(TcpDriver driver) {
        for (Acceptor acceptor : driver.acceptors.values()) {
            acceptor.listener.acceptor(acceptor);
            for (InboundHandshake handshake : acceptor.handshakes) {
                handshake.socket.attach(acceptor.loop, handshake);
                handshake.timer.scheduleAt(handshake.deadlineNs);
            }
        }
    }
}
