package io.lnet.router.platform;

import io.lnet.api.io.Timer;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** How much a socket must hold before its loop is woken. Waking for each packet of a large payload costs more than moving it. */
final class LowWaterMark {
    private static final int LEAST_BYTES = 64 * 1024;

    /** Waiting for more lets the first bytes leave the cache before they are copied. */
    private static final int MOST_COPIED_BYTES = 256 * 1024;

    /** More saves nothing further, and makes the kernel enlarge the socket's buffer. */
    private static final int MOST_PIPED_BYTES = 512 * 1024;

    private static final long PATIENCE_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private final NativeLoop loop;
    private final IntConsumer option;
    private @Nullable Timer patience;
    private int mark = 1;

    LowWaterMark(NativeLoop loop, IntConsumer option) {
        this.loop = loop;
        this.option = option;
    }

    void expect(int bytes, boolean isPiped) {
        set(bytes < LEAST_BYTES ? 1 : Math.min(bytes, isPiped ? MOST_PIPED_BYTES : MOST_COPIED_BYTES));
        if (mark > 1) {
            if (patience == null) {
                patience = loop.newTimer(() -> set(1));
            }
            if (!patience.isScheduled()) {
                patience.scheduleAt(loop.nowNs() + PATIENCE_NS);
            }
        }
    }

    void clear() {
        set(1);
        if (patience != null) {
            patience.cancel();
        }
    }

    private void set(int bytes) {
        if (bytes != mark) {
            loop.polling.countAwaitedPayloads((bytes > 1 ? 1 : 0) - (mark > 1 ? 1 : 0));
            mark = bytes;
            option.accept(bytes);
        }
    }
}
