package io.lnet.router.forward;

import java.util.ArrayList;
import java.util.List;

/**
 * One loop's way to one pool. While the pool has plenty, the loop keeps the buffers that it has used, and so shares nothing
 * with the others. Otherwise each message goes to the pool's loop for its buffer. Only its own loop may call.
 */
final class BufferCache {
    private final RouterLoop loop;
    private final BufferPool pool;
    private final IdleBuffers kept = new IdleBuffers();
    private boolean keeping;

    BufferCache(RouterLoop loop, BufferPool pool) {
        this.loop = loop;
        this.pool = pool;
        pool.add(this);
    }

    /** Gives the arrival a buffer, or returns false. It is then resumed later, with a buffer or with an error. */
    boolean take(Transit arrival) {
        arrival.pool = pool;
        arrival.buffer = kept.takeFor(arrival.sender().nid());
        if (arrival.buffer == null && kept.size() >= pool.keptForOtherSenders()) {
            arrival.buffer = kept.takeAny();
        }
        if (arrival.buffer != null) {
            return true;
        }
        if (pool.owner != loop) {
            loop.pass(arrival, pool.owner, Transit.Step.REQUEST_BUFFER);
            return false;
        }
        return pool.take(arrival);
    }

    /** Returns false if the message has left to return its buffer. It then comes home to be recycled. */
    boolean giveBack(Transit message, PoolBuffer buffer) {
        buffer.endUse(message.header.payloadLength());
        if (keeping && message.share == null && !message.shed) {
            kept.add(buffer);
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

    /** The pool's loop may glance at it. */
    int keptCount() {
        return kept.size();
    }

    /** Called on the pool's loop, while this one may keep buffers. */
    void add(List<PoolBuffer> buffers) {
        loop.events().execute(() -> buffers.forEach(kept::add));
    }

    /** Called on the pool's loop. */
    void keep(boolean allowed) {
        loop.events().execute(() -> {
            keeping = allowed;
            if (!allowed && kept.size() > 0) {
                List<PoolBuffer> returned = new ArrayList<>();
                for (PoolBuffer buffer = kept.takeAny(); buffer != null; buffer = kept.takeAny()) {
                    returned.add(buffer);
                }
                pool.owner.events().execute(() -> pool.takeBack(returned));
            }
        });
    }
}
