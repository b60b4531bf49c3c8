package io.lnet.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Routers and healthy nodes, which serve one case after another. */
interface StallNetwork {
    Duration QUIET = Duration.ofMillis(100);

    StallResult run(StallCase next) throws IOException;

    List<RouterProcess> routers();

    default Drops drops() {
        return routers().stream().map(RouterProcess::drops).reduce(Drops.NONE, Drops::plus);
    }

    /** A router that drops messages as they come holds no buffer, although its senders' sockets are not empty yet. */
    default boolean isEmpty() {
        Drops before = drops();
        Waits.pause(QUIET);
        return buffersInUse() == 0 && drops().equals(before);
    }

    default long buffersInUse() {
        return routers().stream().mapToLong(RouterProcess::buffersInUse).sum();
    }
}
