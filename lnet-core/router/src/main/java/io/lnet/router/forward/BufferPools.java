package io.lnet.router.forward;

import io.lnet.internal.admin.Credits;
import io.lnet.internal.admin.RoutingStatus;
import io.lnet.internal.config.RouterConfig;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** The node's three pools. All loops draw on them, and the first loop owns them. */
public final class BufferPools {
    final StallTimeout patience;

    private final Map<BufferSize, BufferPool> pools = new EnumMap<>(BufferSize.class);
    private final List<RouterLoop> loops;

    BufferPools(RouterLoop.Parts parts, RouterLoop owner, List<RouterLoop> loops) {
        this.loops = loops;
        patience = new StallTimeout(loops);
        for (BufferSize size : BufferSize.values()) {
            pools.put(
                    size,
                    new BufferPool(size, owner, parts.tables(), parts.platform().memory(), patience));
        }
    }

    BufferPool get(BufferSize size) {
        return Objects.requireNonNull(pools.get(size));
    }

    /** Any loop may call. */
    void reviewSoon() {
        pools.values().forEach(BufferPool::reviewSoon);
    }

    /** On the first loop. The figures are split evenly among the loops, as the kernel shows each CPU partition's. */
    public RoutingStatus snapshot(boolean routing, RouterConfig config) {
        Credits tiny = get(BufferSize.TINY).snapshot();
        Credits small = get(BufferSize.SMALL).snapshot();
        Credits large = get(BufferSize.LARGE).snapshot();
        List<RoutingStatus.Pools> parts = IntStream.range(0, loops.size())
                .mapToObj(loop -> new RoutingStatus.Pools(part(tiny, loop), part(small, loop), part(large, loop)))
                .toList();
        RoutingStatus.Waiting waiting = new RoutingStatus.Waiting(
                get(BufferSize.TINY).waiting(),
                get(BufferSize.SMALL).waiting(),
                get(BufferSize.LARGE).waiting());
        return new RoutingStatus(routing, config.buffers(), parts, waiting);
    }

    private Credits part(Credits whole, int loop) {
        return new Credits(part(whole.max(), loop), part(whole.available(), loop), part(whole.min(), loop));
    }

    private int part(int whole, int loop) {
        return Math.floorDiv(whole, loops.size()) + (loop < Math.floorMod(whole, loops.size()) ? 1 : 0);
    }
}
