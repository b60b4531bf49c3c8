package io.lnet.router.handover;

import io.lnet.api.lnd.Handover;

/** How much a handover holds. */
public record Moved(int connections, int transfers) {
    public static final Moved NOTHING = new Moved(0, 0);

    public static Moved in(Handover handover) {
        return new Moved(handover.connectionCount(), new Estate(handover).messageCount());
    }

    public Moved plus(Moved other) {
        return new Moved(connections + other.connections, transfers + other.transfers);
    }
}
