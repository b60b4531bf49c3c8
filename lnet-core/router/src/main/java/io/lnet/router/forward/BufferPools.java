package io.lnet.router.forward;

import io.lnet.api.admin.RoutingStatus;
import io.lnet.api.config.BufferCounts;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import io.lnet.api.message.Header;

/** One loop's share of the three pools, which do not lend to each other. */
public final class BufferPools {
    static final int SMALL_BYTES = 4096;
    private static final int SMALL_PER_SLAB = 256;
    private static final int LARGE_PER_SLAB = 8;

    private final EventLoop loop;
    private final int loops;
    private final BufferPool tiny;
    private final BufferPool small;
    private final BufferPool large;

    BufferPools(Platform platform, EventLoop loop, BufferCounts counts) {
        this.loop = loop;
        this.loops = platform.loops().size();
        tiny = new BufferPool(platform.memory(), loop, 0, 0, share(counts.tiny(), loop, loops));
        small = new BufferPool(
                platform.memory(), loop, SMALL_BYTES, SMALL_PER_SLAB, share(counts.small(), loop, loops));
        large = new BufferPool(platform.memory(), loop, Header.MTU, LARGE_PER_SLAB, share(counts.large(), loop, loops));
    }

    /** Every loop gets at least one, or its peers could send nothing of that size. */
    private static int share(int count, EventLoop loop, int loops) {
        return Math.max(1, count / loops + (loop.index() < count % loops ? 1 : 0));
    }

    void resize(BufferCounts counts) {
        tiny.resize(share(counts.tiny(), loop, loops));
        small.resize(share(counts.small(), loop, loops));
        large.resize(share(counts.large(), loop, loops));
    }

    BufferPool forPayload(int bytes) {
        if (bytes == 0) {
            return tiny;
        }
        return bytes <= SMALL_BYTES ? small : large;
    }

    public RoutingStatus.Pools snapshot() {
        return new RoutingStatus.Pools(tiny.snapshot(), small.snapshot(), large.snapshot());
    }
}
