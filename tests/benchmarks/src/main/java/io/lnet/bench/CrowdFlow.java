package io.lnet.bench;

import io.lnet.api.Nid;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Keeps a number of PUTs in flight to one target, which the senders take turns to send. */
final class CrowdFlow {
    private final Crowd crowd;
    private final List<CrowdPeer> senders;
    private final Nid target;
    private final int bytes;
    private int turn;
    private int inFlight;
    private long acknowledged;
    private boolean running;

    CrowdFlow(Crowd crowd, List<CrowdPeer> senders, Nid target, int bytes) {
        this.crowd = crowd;
        this.senders = senders;
        this.target = target;
        this.bytes = bytes;
    }

    /** Returns how many were sent, once every one of them has been acknowledged. */
    long run(int concurrency, BooleanSupplier enough) {
        acknowledged = 0;
        running = true;
        for (int i = 0; i < concurrency; i++) {
            send();
        }
        crowd.runUntil(enough, "a flow");
        running = false;
        crowd.runUntil(() -> inFlight == 0, "the last ACKs of a flow");
        return acknowledged;
    }

    long run(int concurrency, Duration time) {
        long startNs = System.nanoTime();
        return run(concurrency, () -> System.nanoTime() - startNs >= time.toNanos());
    }

    private void send() {
        inFlight++;
        turn = (turn + 1) % senders.size();
        senders.get(turn).put(target, bytes, () -> {
            inFlight--;
            acknowledged++;
            if (running) {
                send();
            }
        });
    }
}
