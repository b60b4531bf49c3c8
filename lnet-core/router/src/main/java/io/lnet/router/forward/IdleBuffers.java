package io.lnet.router.forward;

import io.lnet.api.Nid;
import io.lnet.api.lnd.support.TransmitList;
import io.lnet.internal.collections.LongMap;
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
    private final TransmitList<PoolBuffer> byAge = new TransmitList<>();

    int size() {
        return nobodys.size() + byAge.size();
    }

    void add(PoolBuffer buffer) {

        Nid writer = buffer.writer();
        if (writer == null) {
            nobodys.addLast(buffer);
            return;
        }
        buffer.olderOfWriter = newestByWriter.put(writer.digest(), buffer);
        if (buffer.olderOfWriter != null) {
            buffer.olderOfWriter.newerOfWriter = buffer;
        }
        byAge.add(buffer);
    }

    /** One that the sender has filled, or else one that is nobody's. */
    @Nullable
    PoolBuffer takeFor(Nid sender) {
        PoolBuffer own = byAge.isEmpty() ? null : newestByWriter.get(sender.digest());
        return own == null ? nobodys.pollLast() : remove(own);
    }

    /** One that is nobody's, or else the one that its writer is least likely to miss. */
    @Nullable
    PoolBuffer takeAny() {
        PoolBuffer oldest = byAge.first();
        return nobodys.isEmpty() && oldest != null ? remove(oldest) : nobodys.pollLast();
    }

    private PoolBuffer remove(PoolBuffer buffer) {

        buffer.unlink();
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
}
