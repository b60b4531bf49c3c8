package io.lnet.router.forward;

import io.lnet.api.Nid;
import io.lnet.router.table.LongMap;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Buffers that no message has. A sender whose buffers are scrubbed gets back those that it filled, which need no zeroing.
 * Among equals the one used last goes first, while it is still in the cache.
 */
final class IdleBuffers {
    private final ArrayDeque<PoolBuffer> nobodys = new ArrayDeque<>();
    private final LongMap<PoolBuffer> newestByWriter = new LongMap<>();
    private @Nullable PoolBuffer oldest;
    private @Nullable PoolBuffer newest;
    private int size;

    int size() {
        return size;
    }

    void add(PoolBuffer buffer) {
        size++;
        Nid writer = buffer.writer();
        if (writer == null) {
            nobodys.addLast(buffer);
            return;
        }
        buffer.olderOfWriter = newestByWriter.put(writer.digest(), buffer);
        if (buffer.olderOfWriter != null) {
            buffer.olderOfWriter.newerOfWriter = buffer;
        }
        buffer.older = newest;
        if (newest == null) {
            oldest = buffer;
        } else {
            newest.newer = buffer;
        }
        newest = buffer;
    }

    /** One that the sender has filled, or else one that is nobody's. */
    @Nullable
    PoolBuffer takeFor(Nid sender) {
        PoolBuffer own = oldest == null ? null : newestByWriter.get(sender.digest());
        return own == null ? takeNobodys() : remove(own);
    }

    /** One that is nobody's, or else the one that its writer is least likely to miss. */
    @Nullable
    PoolBuffer takeAny() {
        return nobodys.isEmpty() && oldest != null ? remove(oldest) : takeNobodys();
    }

    private @Nullable PoolBuffer takeNobodys() {
        size -= nobodys.isEmpty() ? 0 : 1;
        return nobodys.pollLast();
    }

    private PoolBuffer remove(PoolBuffer buffer) {
        size--;
        unlinkByAge(buffer);
        long key = Objects.requireNonNull(buffer.writer()).digest();
        if (buffer.olderOfWriter != null) {
            buffer.olderOfWriter.newerOfWriter = buffer.newerOfWriter;
        }
        if (buffer.newerOfWriter != null) {
            buffer.newerOfWriter.olderOfWriter = buffer.olderOfWriter;
        } else if (buffer.olderOfWriter != null) {
            newestByWriter.put(key, buffer.olderOfWriter);
        } else {
            newestByWriter.remove(key);
        }
        buffer.olderOfWriter = null;
        buffer.newerOfWriter = null;
        return buffer;
    }

    private void unlinkByAge(PoolBuffer buffer) {
        if (buffer.older == null) {
            oldest = buffer.newer;
        } else {
            buffer.older.newer = buffer.newer;
        }
        if (buffer.newer == null) {
            newest = buffer.older;
        } else {
            buffer.newer.older = buffer.older;
        }
        buffer.older = null;
        buffer.newer = null;
    }
}
