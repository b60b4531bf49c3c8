package io.lnet.rdmacore;

import io.lnet.api.Errno;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The sends or the receives of a queue pair. A post waits here while the device cannot take it: before the queue pair exists,
 * while its slab is being registered, and while the device's queue, which is kept small, is full.
 */
final class WorkQueue {
    final WorkRing ring = new WorkRing(0);

    private final Submitter device;
    private final int deviceDepth;
    private final Deque<Post> spare;
    private final Deque<Post> waiting = new ArrayDeque<>(0);
    private boolean open;
    private int unsignalledInARow;

    /** Gives a post to the device. */
    interface Submitter {
        /** Returns 0 or a negated error number. EAGAIN means that {@link WorkQueue#submitWaiting} will be called. */
        int submit(Post post, int sequence, boolean signalled);
    }

    /** The spare posts are shared by the queues of a loop. */
    WorkQueue(Submitter device, int deviceDepth, Deque<Post> spare) {
        this.device = device;
        this.deviceDepth = deviceDepth;
        this.spare = spare;
    }

    void open() {
        open = true;
    }

    boolean hasWaiting() {
        return !waiting.isEmpty();
    }

    /** Returns 0 or a negated error number. The post is not kept. */
    int post(Post post, WorkRing.Kind kind, long id) {
        int result = waiting.isEmpty() ? trySubmit(post) : -Errno.EAGAIN;
        if (result == -Errno.EAGAIN) {
            waiting.addLast((spare.isEmpty() ? new Post() : spare.removeLast()).copyFrom(post));
        } else if (result != 0) {
            return result;
        }
        ring.add(kind, id, result == 0);
        return 0;
    }

    /** Returns false if the device has refused one. */
    boolean submitWaiting() {
        while (!waiting.isEmpty()) {
            int result = trySubmit(waiting.getFirst());
            if (result != 0) {
                return result == -Errno.EAGAIN;
            }
            ring.markSubmitted();
            spare.addLast(waiting.removeFirst());
        }
        return true;
    }

    /** What waited stays in the ring, to be flushed. */
    void dropWaiting() {
        spare.addAll(waiting);
        waiting.clear();
    }

    private int trySubmit(Post post) {
        if (!open || ring.onDevice() >= deviceDepth) {
            return -Errno.EAGAIN;
        }
        // Only a completion frees slots, so a full queue must have one to come.
        boolean signalled = post.signalled || unsignalledInARow >= deviceDepth / 2;
        int result = device.submit(post, ring.nextToSubmit(), signalled);
        if (result == 0) {
            unsignalledInARow = signalled ? 0 : unsignalledInARow + 1;
        }
        return result;
    }
}
