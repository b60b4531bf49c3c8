package io.lnet.bench;

import java.io.IOException;
import java.net.Socket;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** One rail of a {@link Relay}: it has a speed towards the server, and can be cut or paused. Any thread may call. */
final class Cable {
    /** A sender that the host woke late may catch up by this much. */
    private static final long SLACK_NS = 10_000_000;

    private final Set<Socket> sockets = new HashSet<>();
    private long bytesPerSecond = Long.MAX_VALUE;
    private long freeAtNs = System.nanoTime();
    private boolean cut;
    private boolean paused;

    synchronized void limitTo(long speed) {
        bytesPerSecond = speed;
    }

    /** Waits until these bytes have had their time on the cable. */
    void cross(int bytes) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(book(bytes));
    }

    /** A paused cable carries nothing either way and keeps its connections, as TCP does over a short outage. */
    synchronized void setPaused(boolean pause) {
        paused = pause;
        notifyAll();
    }

    synchronized void awaitUnpaused() throws InterruptedException {
        while (paused) {
            wait();
        }
    }

    /** Takes a socket, to close it when the cable is cut. */
    synchronized void carry(Socket socket) throws IOException {
        if (cut) {
            throw new IOException("the cable is cut");
        }
        sockets.add(socket);
    }

    synchronized void cut() throws IOException {
        cut = true;
        setPaused(false);
        for (Socket socket : sockets) {
            socket.close();
        }
        sockets.clear();
    }

    synchronized void mend() {
        cut = false;
    }

    private synchronized long book(int bytes) {
        long nowNs = System.nanoTime();
        freeAtNs = Math.max(freeAtNs, nowNs - SLACK_NS) + TimeUnit.SECONDS.toNanos(bytes) / bytesPerSecond;
        return freeAtNs - nowNs;
    }
}
