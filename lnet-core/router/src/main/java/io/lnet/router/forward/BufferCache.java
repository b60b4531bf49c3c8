package io.lnet.router.forward;

import io.lnet.api.memory.Buffer;
import java.util.ArrayDeque;
import java.util.List;

/**
 * One loop's way to one pool. While the pool has plenty, the loop keeps the buffers that it has used, and so shares nothing
 * with the others. Otherwise each message goes to the pool's loop for its buffer. Only its own loop may call.
 */
final class BufferCache {
    private final RouterLoop loop;
    private final BufferPool pool;
    private final ArrayDeque<Buffer> kept = new ArrayDeque<>();
    private boolean keeping;

    /** The pool's loop glances at it. */
    private int keptCount;

    BufferCache(RouterLoop loop, BufferPool pool) {
        this.loop = loop;
        this.pool = pool;
        pool.add(this);
    }

    /** Gives the arrival a buffer, or returns false. It is then resumed later, with a buffer or with an error. */
    boolean take(Transit arrival) {
        arrival.pool = pool;
        arrival.buffer = kept.pollLast();
        if (arrival.buffer != null) {
            keptCount--;
            return true;
        }
        if (pool.owner != loop) {
            loop.pass(arrival, pool.owner, Transit.Step.REQUEST_BUFFER);
            return false;
        }
        return pool.take(arrival);
    }

    /** Returns false if the message has left to return its buffer. It then comes home to be recycled. */
    boolean giveBack(Transit message, Buffer buffer) {
        if (keeping && message.share == null && !message.shed) {
            kept.addLast(buffer);
            keptCount++;
        } else if (pool.owner == loop) {
            pool.giveBack(message);
        } else {
            loop.pass(message, pool.owner, Transit.Step.RETURN_BUFFER);
            return false;
        }
        return true;
    }

    boolean hasPlenty() {
        return keeping;
    }

    int keptCount() {
        return keptCount;
    }

    /** Called on the pool's loop, while this one may keep buffers. */
    void add(List<Buffer> buffers) {
        loop.events().execute(() -> {
            kept.addAll(buffers);
            keptCount += buffers.size();
        });
    }

    /** Called on the pool's loop. */
    void keep(boolean allowed) {
        loop.events().execute(() -> {
            keeping = allowed;
            if (!allowed && keptCount > 0) {
                List<Buffer> returned = List.copyOf(kept);
                kept.clear();
                keptCount = 0;
                pool.owner.events().execute(() -> pool.takeBack(returned));
            }
        });
    }
}
