package io.lnet.internal.admin;

import io.lnet.api.Nid;
import java.time.Duration;
import java.util.List;

/**
 * Whether a node still forwards, and for whom.
 *
 * @param inTransit messages of other nodes that it holds now
 * @param senders the neighbours that have ever sent it something to forward, the most recent first
 * @param drained whether a drain holds routing off, whatever the configuration says
 * @param unaware while it drains, the recent neighbours that are not known to have seen that
 */
public record ForwardingStatus(State state, long inTransit, List<Sender> senders, boolean drained, List<Nid> unaware) {
    /** What it says and does. */
    public enum State {
        ON,

        /** It advertises that routing is off, and forwards what still comes. */
        DRAINING,
        OFF
    }

    /** A neighbour, its messages and payload bytes so far, and the time since the last. */
    public record Sender(Nid nid, long messages, long bytes, Duration idle) {}
}
