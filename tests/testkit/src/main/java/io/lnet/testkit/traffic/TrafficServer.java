package io.lnet.testkit.traffic;

import io.lnet.api.Errno;
import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Endpoint;
import io.lnet.internal.endpoint.PortalHandler;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Serves any number of {@link TrafficClient}s. A bad PUT is still acknowledged, so a run is clean only if the server's
 * report is too. Any thread may call.
 */
public final class TrafficServer implements AutoCloseable {
    /** A portal that Lustre does not use. */
    public static final int PORTAL = 61;

    private static final int SMALL_BYTES = 4096;
    private static final int MAX_SMALL_BUFFERS = 16_384;
    private static final int MAX_LARGE_BUFFERS = 1024;

    private final BufferPool small;
    private final BufferPool large;
    private final Arrivals arrivals = new Arrivals();
    private final ErrorLog errors = new ErrorLog();
    private final LongAdder puts = new LongAdder();
    private final LongAdder gets = new LongAdder();
    private final LongAdder bytes = new LongAdder();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Runnable stopServing;

    private TrafficServer(Endpoint endpoint) {
        small = new BufferPool(endpoint.memory(), SMALL_BYTES, MAX_SMALL_BUFFERS);
        large = new BufferPool(endpoint.memory(), Header.MTU, MAX_LARGE_BUFFERS);
        stopServing = endpoint.serve(PORTAL, new Handler());
    }

    /** Throws an {@link IllegalStateException} if the node has a server already. */
    public static TrafficServer start(Endpoint endpoint) {
        return new TrafficServer(endpoint);
    }

    public ServerReport report() {
        return new ServerReport(puts.sum(), gets.sum(), bytes.sum(), errors.snapshot());
    }

    /** Stops serving, and frees the buffers once the requests under way have ended. */
    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            stopServing.run();
            small.close();
            large.close();
        }
    }

    private final class Handler implements PortalHandler {
        @Override
        public @Nullable Buffer match(Header request) {
            int length = lengthOf(request);
            Buffer buffer = poolFor(length).take();
            if (buffer == null) {
                errors.add(Fault.REFUSED, isGet(request), request.matchBits(), "the server has no buffer");
            } else if (isGet(request) && Tag.isChecked(request.matchBits())) {
                Payloads.fill(buffer, length, request.matchBits());
            }
            return buffer;
        }

        @Override
        public void completed(Header request, Buffer buffer, int errno, int length) {
            if (isSound(request, buffer, errno, length)) {
                (isGet(request) ? gets : puts).increment();
                bytes.add(length);
            }
            poolFor(buffer.length()).giveBack(buffer);
        }

        private boolean isSound(Header request, Buffer buffer, int errno, int length) {
            boolean get = isGet(request);
            long tag = request.matchBits();
            if (errno != 0) {
                errors.add(Fault.FAILED, get, tag, Errno.describe(errno));
            } else if (length != lengthOf(request)) {
                errors.add(Fault.WRONG_LENGTH, get, tag, length + " of " + lengthOf(request) + " bytes moved");
            } else if (!get && request.headerData() != Payloads.seal(tag, length)) {
                errors.add(Fault.CORRUPT, get, tag, "the header does not fit a payload of " + length + " bytes");
            } else if (!Tag.isChecked(tag)) {
                return true;
            } else if (arrivals.isRepeat(tag)) {
                errors.add(Fault.DOUBLED, get, tag, "it arrived twice");
            } else {
                return get || errors.checkPayload(false, tag, buffer, length);
            }
            return false;
        }

        private BufferPool poolFor(int length) {
            return length <= SMALL_BYTES ? small : large;
        }

        private static boolean isGet(Header request) {
            return request.type() == MessageType.GET;
        }

        private static int lengthOf(Header request) {
            return isGet(request)
                    ? (int) Math.min(Integer.toUnsignedLong(request.sinkLength()), Header.MTU)
                    : request.payloadLength();
        }
    }
}
