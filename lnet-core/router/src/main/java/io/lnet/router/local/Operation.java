package io.lnet.router.local;

import io.lnet.api.message.MessageType;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Completion;
import io.lnet.router.forward.Transit;
import io.lnet.router.table.PeerNi;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An own PUT or GET. Its send and its response end on different loops and in either order; it completes after both, since
 * only then is its buffer free. Whoever removes it from the {@link Responses} ends the response.
 */
final class Operation implements Transit.Owner {
    private static final Logger LOG = LoggerFactory.getLogger(Operation.class);

    final long cookie;
    final MessageType type;
    final int portal;
    final Buffer buffer;
    volatile long deadlineNs = Long.MAX_VALUE;
    volatile @Nullable PeerNi nextHop;

    private final Responses responses;
    private final Completion completion;
    private final boolean awaitsResponse;
    private final AtomicInteger openParts;
    private int errno;
    private int length;

    Operation(
            Responses responses,
            MessageType type,
            int portal,
            Buffer buffer,
            boolean awaitsResponse,
            Completion completion) {
        this.responses = responses;
        this.cookie = responses.nextCookie();
        this.type = type;
        this.portal = portal;
        this.buffer = buffer;
        this.awaitsResponse = awaitsResponse;
        this.completion = completion;
        this.openParts = new AtomicInteger(awaitsResponse ? 2 : 1);
    }

    boolean awaitsResponse() {
        return awaitsResponse;
    }

    @Override
    public void released(Transit message) {
        switch (message.header().type()) {
            case PUT, GET -> sendEnded(message);
            case ACK -> responseEnded(message.errno(), message.header().keptLength());
            case REPLY -> responseEnded(message.errno(), message.length());
        }
    }

    private void sendEnded(Transit request) {
        if (!awaitsResponse) {
            responseEnded(request.errno(), buffer.length());
            return;
        }
        if (request.errno() == 0 && request.filledLength() < 0) {
            nextHop = request.path().nextHop();
        } else if (responses.claim(this)) {
            responseEnded(request.errno(), request.filledLength());
        }
        partEnded();
    }

    void responseEnded(int error, int bytes) {
        errno = error;
        length = error == 0 ? bytes : 0;
        partEnded();
    }

    private void partEnded() {
        if (openParts.decrementAndGet() != 0) {
            return;
        }
        try {
            completion.completed(errno, length);
        } catch (RuntimeException e) {
            LOG.error("The completion of a {} threw", type, e);
        }
    }
}
