package io.lnet.router.forward;

import io.lnet.router.queue.RankedHeap;
import io.lnet.router.queue.WaitingLine;
import java.util.concurrent.atomic.AtomicInteger;

/** What one destination holds of one pool, and its messages that wait for more. The pool's loop owns it. */
final class DestinationShare extends RankedHeap.Entry {
    final WaitingLine<Transit> waiting = new WaitingLine<>();

    /** The part of {@link #held} that is on a stalled link. Those links' loops write it. */
    final AtomicInteger stalled = new AtomicInteger();

    long key;
    int held;
    boolean hasLostMessages;

    /** What counts against its threshold. A sender that died in mid-message must not use up a healthy destination's. */
    int moving() {
        return held - stalled.get();
    }
}
