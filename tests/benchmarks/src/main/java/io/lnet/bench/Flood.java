package io.lnet.bench;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.config.NiTunables;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Sends PUTs to targets that need not answer, as fast as the gateway takes them. Each sender fills its credits and queues
 * nothing beyond them, so that its other messages wait for the router and not for the rest of the flood.
 */
final class Flood implements AutoCloseable {
    static final long ENDLESS = 1L << 40;

    /** A target gets this many in a row, as from one RPC of 4 MiB. */
    static final int RPC_MESSAGES = 4;

    private final List<Nid> targets;
    private final int bytes;
    private final long total;
    private final int burst;
    private final AtomicLong started = new AtomicLong();
    private final AtomicLong taken = new AtomicLong();
    private final AtomicInteger busyCredits = new AtomicInteger();
    private volatile boolean closed;

    private Flood(List<Nid> targets, int bytes, long messagesEach) {
        this.targets = targets;
        this.bytes = bytes;
        total = messagesEach * targets.size();
        burst = messagesEach % RPC_MESSAGES == 0 ? RPC_MESSAGES : 1;
    }

    static Flood start(List<PutNode> senders, List<Nid> targets, int bytes, long messagesEach) {
        Flood flood = new Flood(targets, bytes, messagesEach);
        int credits = NiTunables.DEFAULT.peerCredits();
        flood.busyCredits.set(credits * senders.size());
        for (int i = 0; i < credits; i++) {
            senders.forEach(flood::sendNext);
        }
        return flood;
    }

    /** The messages that have left their senders, or that the gateway has refused. */
    long taken() {
        return taken.get();
    }

    /** Whether the senders hold no message of it, and will send no more. */
    boolean hasEnded() {
        return busyCredits.get() == 0;
    }

    /** Sends no more. */
    @Override
    public void close() {
        closed = true;
    }

    private void sendNext(PutNode sender) {
        long number = started.getAndIncrement();
        if (closed || number >= total) {
            busyCredits.decrementAndGet();
            return;
        }
        sender.handOver(targets.get((int) (number / burst % targets.size())), bytes, (errno, length) -> {
            taken.incrementAndGet();
            if (errno == Errno.ESHUTDOWN) {
                // A node that has stopped fails each further message on this very stack.
                close();
            }
            sendNext(sender);
        });
    }
}
