package io.lnet.selftest.lst;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.lnd.support.LimitedLog;
import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.PortalHandler;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Takes the requests of one portal while it is open, and passes on those that are well formed. */
final class Callee implements PortalHandler {
    private final Transport transport;
    private final int portal;
    private final Pool frames;
    private final Consumer<Request> server;
    private final LimitedLog log;
    private @Nullable Runnable stopServing;

    Callee(Transport transport, int portal, int maxRequests, Consumer<Request> server) {
        this.transport = transport;
        this.portal = portal;
        this.frames = transport.newPool(Frame.BYTES, maxRequests);
        this.server = server;
        this.log = new LimitedLog(LoggerFactory.getLogger(Callee.class), transport.loop, null);
    }

    void open() {
        stopServing = transport.endpoint.serve(portal, this);
    }

    void close() {
        if (stopServing != null) {
            stopServing.run();
            stopServing = null;
        }
    }

    @Override
    public @Nullable Buffer match(Header header) {
        Service service = Service.of(header.matchBits());
        boolean fits = service != null
                && service.portal() == portal
                && header.type() == MessageType.PUT
                && header.payloadLength() == Frame.BYTES
                && header.offset() == 0;
        Buffer buffer = fits ? frames.tryTake() : null;
        if (buffer == null) {
            transport.counters.dropped.incrementAndGet();
        }
        return buffer;
    }

    @Override
    public void completed(Header header, Buffer buffer, int errno, int length) {
        Service service = Objects.requireNonNull(Service.of(header.matchBits()));
        Nid caller = header.source().toNid();
        Nid calledAs = header.destination().toNid();
        transport
                .onLoop((error, moved) -> {
                    if (error == 0 && stopServing != null) {
                        received(service, caller, calledAs, buffer);
                    } else {
                        frames.giveBack(buffer);
                    }
                })
                .completed(errno, length);
    }

    private void received(Service service, Nid caller, Nid calledAs, Buffer buffer) {
        transport.counters.received++;
        Frame frame = Frame.read(buffer, service.requestType);
        if (frame == null) {
            transport.counters.dropped.incrementAndGet();
            frames.giveBack(buffer);
            log.warn("Dropped a selftest {} from {}: wrong magic or type", service, caller);
            return;
        }
        Request request = new Request(service, frame, caller, calledAs, transport, frames, buffer);
        if (frame.hasKnownVersion()) {
            server.accept(request);
        } else {
            request.answer(request.newReply(Errno.EPROTO));
        }
    }
}
