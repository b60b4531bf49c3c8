package io.lnet.router.forward;

import io.lnet.api.io.StreamSocket;
import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.TrafficCounter;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Follows the messages that one socket has taken, until each is acknowledged or lost. Where there is another path, a
 * forwarded message keeps its buffer until its last byte has left the host, so that it can still take that path. It is reused
 * for other sockets. Only the socket's loop may call.
 */
final class WatchedSocket {
    /** With fewer, it is cheaper to remember more messages than to ask the kernel. */
    private static final int MESSAGES_WORTH_A_LOOK = 256;

    long dueNs;
    long lastKeptNs;
    boolean watchedClosely;

    private final RouterLoop loop;
    private final UnacknowledgedSends unacknowledged = new UnacknowledgedSends();
    private final ArrayDeque<Transit> untransmitted = new ArrayDeque<>();
    private @Nullable StreamSocket socket;
    private @Nullable TrafficCounter niTraffic;
    private @Nullable PeerNi nextHop;
    private long writtenAtLastLook;
    private long transmittedBytes;

    WatchedSocket(RouterLoop loop) {
        this.loop = loop;
    }

    void start(StreamSocket watched, TrafficCounter ofNi, PeerNi neighbour) {
        socket = watched;
        niTraffic = ofNi;
        nextHop = neighbour;
        writtenAtLastLook = 0;
    }

    void stop() {
        socket = null;
        niTraffic = null;
        nextHop = null;
    }

    StreamSocket socket() {
        return Objects.requireNonNull(socket);
    }

    boolean isEmpty() {
        return unacknowledged.isEmpty() && untransmitted.isEmpty();
    }

    boolean keepsMessages() {
        return !untransmitted.isEmpty();
    }

    void add(Transit message, long endsAt, boolean hasOtherPath) {
        boolean mayKeep =
                hasOtherPath && message.forwarded && loop.cacheFor(message).hasPlenty();
        if (mayKeep && socket().writtenBytes() != writtenAtLastLook) {
            releaseTransmitted();
        }
        if (mayKeep && endsAt > transmittedBytes) {
            message.holds.incrementAndGet();
            message.endsAt = endsAt;
            untransmitted.addLast(message);
        } else {
            remember(message.header, message.forwarded, endsAt);
        }
    }

    /** Lets go of the messages that may now arrive. */
    void releaseTransmitted() {
        writtenAtLastLook = socket().writtenBytes();
        transmittedBytes = writtenAtLastLook - socket().untransmittedBytes();
        while (keepsMessages() && untransmitted.getFirst().endsAt <= transmittedBytes) {
            release(untransmitted.removeFirst());
        }
    }

    /** Counts what has been acknowledged. If the socket has closed, it resends the rest or counts it as lost. */
    void settle() {
        if (keepsMessages()) {
            releaseTransmitted();
        }
        for (int left = untransmitted.size(); left > 0; left--) {
            Transit message = untransmitted.removeFirst();
            if (socket().isClosed()) {
                loop.outbound().neverLeft(message);
            } else if (loop.cacheFor(message).hasPlenty()) {
                untransmitted.addLast(message);
            } else {
                release(message);
            }
        }
        countAcknowledged();
        if (socket().isClosed() && !unacknowledged.isEmpty()) {
            countTheRest();
        }
    }

    private void release(Transit message) {
        remember(message.header, message.forwarded, message.endsAt);
        message.home.events().execute(message.unhold);
    }

    /** For a message that is not kept. */
    void remember(Header header, boolean forwarded, long endsAt) {
        if (unacknowledged.isFull() && unacknowledged.size() >= MESSAGES_WORTH_A_LOOK) {
            int capacity = unacknowledged.size();
            countAcknowledged();
            if (unacknowledged.size() > capacity / 2) {
                unacknowledged.grow();
            }
        }
        unacknowledged.add(header, forwarded, endsAt);
    }

    private void countAcknowledged() {
        long acknowledgedBytes = acknowledgedBytes();
        while (!unacknowledged.isEmpty() && unacknowledged.firstEndsBy(acknowledgedBytes)) {
            countFirstAsSent();
        }
    }

    /** A message that was kept is remembered after later ones, so an acknowledged one may stand behind a lost one. */
    private void countTheRest() {
        long acknowledgedBytes = acknowledgedBytes();
        int lost = 0;
        long lostBytes = 0;
        while (!unacknowledged.isEmpty()) {
            if (unacknowledged.firstEndsBy(acknowledgedBytes)) {
                countFirstAsSent();
            } else {
                niTraffic().dropped(unacknowledged.firstType());
                nextHop().traffic().dropped(unacknowledged.firstType());
                lost++;
                lostBytes += unacknowledged.firstPayloadBytes();
                unacknowledged.removeFirst();
            }
        }
        loop.counters().unacknowledged(nextHop().nid(), lost, lostBytes);
    }

    private void countFirstAsSent() {
        MessageType type = unacknowledged.firstType();
        niTraffic().sent(type, unacknowledged.firstPayloadBytes());
        nextHop().traffic().sent(type, unacknowledged.firstPayloadBytes());
        loop.counters().delivered(unacknowledged.firstIsForwarded(), unacknowledged.firstPayloadBytes());
        unacknowledged.removeFirst();
    }

    private long acknowledgedBytes() {
        return socket().writtenBytes() - socket().unacknowledgedBytes();
    }

    private TrafficCounter niTraffic() {
        return Objects.requireNonNull(niTraffic);
    }

    private PeerNi nextHop() {
        return Objects.requireNonNull(nextHop);
    }
}
