package io.lnet.router.forward;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.io.Timer;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Looks at each of a loop's sockets that hold unacknowledged messages, since TCP does not announce an acknowledgement.
 * Sockets outlive LNDs, so a reload changes nothing here. Only that loop may call.
 */
final class SocketWatch {
    private static final long PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final long PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(10);

    /** A message that is kept may hold a pipe, and on a healthy path it leaves within moments. */
    private static final long CLOSE_PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(2);

    private static final long CLOSELY_FOR_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private final RouterLoop loop;
    private final EventLoop events;
    private final Timer timer;
    private final Timer closeTimer;
    private final IdentityHashMap<StreamSocket, WatchedSocket> bySocket = new IdentityHashMap<>();

    /** In the order in which they are due. */
    private final ArrayDeque<WatchedSocket> watched = new ArrayDeque<>();

    private final ArrayDeque<WatchedSocket> watchedClosely = new ArrayDeque<>();
    private final ArrayDeque<WatchedSocket> spare = new ArrayDeque<>();

    SocketWatch(RouterLoop loop) {
        this.loop = loop;
        events = loop.events();
        timer = events.newTimer(this::settleDue);
        closeTimer = events.newTimer(this::releaseTransmitted);
    }

    /** The socket has taken the message's last byte, and so many behind it. */
    void add(Transit message, StreamSocket socket, int bytesBehind, boolean hasOtherPath) {
        WatchedSocket known = of(socket, message.path.ni(), message.path.nextHop());
        known.add(message, socket.writtenBytes() - bytesBehind, hasOtherPath);
        if (known.keepsMessages()) {
            watchClosely(known);
        }
    }

    WatchedSocket of(StreamSocket socket, Ni ni, PeerNi nextHop) {
        WatchedSocket known = bySocket.get(socket);
        if (known == null) {
            known = spare.isEmpty() ? new WatchedSocket(loop) : spare.removeLast();
            known.start(socket, ni.share(events.index()).traffic(), nextHop);
            bySocket.put(socket, known);
            lookAgain(known);
        }
        return known;
    }

    /** Brings the counts up to date, for somebody who is about to read them. */
    void settleAll() {
        watched.forEach(WatchedSocket::settle);
    }

    private void lookAgain(WatchedSocket socket) {
        socket.dueNs = events.nowNs() + PERIOD_NS;
        if (watched.isEmpty()) {
            timer.scheduleAt(socket.dueNs);
        }
        watched.addLast(socket);
    }

    private void settleDue() {
        while (!watched.isEmpty() && watched.getFirst().dueNs <= events.nowNs()) {
            WatchedSocket socket = watched.removeFirst();
            socket.settle();
            if (socket.isEmpty()) {
                bySocket.remove(socket.socket());
                socket.stop();
                spare.addLast(socket);
            } else {
                lookAgain(socket);
            }
        }
        if (!watched.isEmpty()) {
            timer.scheduleAt(Math.max(watched.getFirst().dueNs, events.nowNs() + PAUSE_NS));
        }
    }

    private void watchClosely(WatchedSocket socket) {
        socket.lastKeptNs = events.nowNs();
        if (!socket.watchedClosely) {
            socket.watchedClosely = true;
            if (watchedClosely.isEmpty()) {
                closeTimer.scheduleAt(events.nowNs() + CLOSE_PERIOD_NS);
            }
            watchedClosely.addLast(socket);
        }
    }

    private void releaseTransmitted() {
        for (int left = watchedClosely.size(); left > 0; left--) {
            WatchedSocket socket = watchedClosely.removeFirst();
            if (socket.keepsMessages()) {
                socket.releaseTransmitted();
            }
            socket.watchedClosely = socket.keepsMessages() && events.nowNs() - socket.lastKeptNs < CLOSELY_FOR_NS;
            if (socket.watchedClosely) {
                watchedClosely.addLast(socket);
            }
        }
        if (!watchedClosely.isEmpty()) {
            closeTimer.scheduleAt(events.nowNs() + CLOSE_PERIOD_NS);
        }
    }
}
