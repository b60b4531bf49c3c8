package io.lnet.bench;

import io.lnet.api.Nid;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Healthy tcp nodes that read whatever comes, on a thread of their own. */
final class ReadingCrowd implements AutoCloseable {
    private final Crowd crowd;
    private final List<Nid> nids;
    private final CompletableFuture<Void> reading;
    private volatile CompletableFuture<Void> arrival = new CompletableFuture<>();
    private volatile boolean closed;
    private long bytesSeen;

    ReadingCrowd(Testbed testbed, Tuning tuning, Nid gateway, int count) throws IOException {
        crowd = testbed.start(() -> new Crowd(tuning.acceptPort()));
        nids = LoopbackNids.next(gateway.net(), count);
        crowd.join(gateway, nids, 1);
        reading = CompletableFuture.runAsync(
                () -> crowd.runUntil(this::noteArrivals, "reading"),
                task -> Thread.ofPlatform().daemon().name("crowd").start(task));
    }

    List<Nid> nids() {
        return nids;
    }

    /** Completes when any of the nodes next reads something. */
    CompletableFuture<?> nextArrival() {
        return arrival;
    }

    /** It stops at the first connection that it loses. */
    boolean hasFailed() {
        return reading.isCompletedExceptionally();
    }

    @Override
    public void close() throws IOException {
        closed = true;
        Waits.until(reading::isDone, "the end of reading");
        crowd.close();
    }

    /** Returns whether to stop. */
    private boolean noteArrivals() {
        if (crowd.bytesRead > bytesSeen) {
            bytesSeen = crowd.bytesRead;
            CompletableFuture<Void> awaited = arrival;
            arrival = new CompletableFuture<>();
            awaited.complete(null);
        }
        return closed;
    }
}
