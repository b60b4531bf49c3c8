package io.lnet.router.local;

import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.PortalHandler;
import io.lnet.router.forward.Transit;
import io.lnet.router.table.PeerNi;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request that a portal has matched, from its arrival until its response is on the way and its buffer is back. */
final class Match implements Transit.Owner {
    private static final Logger LOG = LoggerFactory.getLogger(Match.class);

    private final PortalHandler handler;
    private final Header request;
    private final Buffer buffer;
    private final long start;
    private final int length;

    Match(PortalHandler handler, Header header, Buffer buffer) {
        this.handler = handler;
        this.request = new Header().copyFrom(header);
        this.buffer = buffer;
        long skipped = Math.min(Integer.toUnsignedLong(header.offset()), buffer.length());
        int asked = header.type() == MessageType.PUT ? header.payloadLength() : header.sinkLength();
        this.start = buffer.offset() + skipped;
        this.length = (int) Math.min(Math.min(Integer.toUnsignedLong(asked), Header.MTU), buffer.length() - skipped);
    }

    /** The bytes that the request writes or reads. */
    Buffer range() {
        return new Buffer(buffer.slab(), start, length);
    }

    void take(Transit arrival) {
        boolean movesNow = request.type() == MessageType.PUT || arrival.isDirectGet();
        arrival.lend(this, buffer.slab(), start, movesNow ? length : 0);
    }

    @Override
    public void released(Transit message) {
        MessageType type = message.header().type();
        if (message.errno() == 0 && type == MessageType.GET && !message.isDirectGet()) {
            Transit reply = message.home().newMessage();
            reply.header().asReply(length);
            respond(message, reply, range(), sent -> complete(sent.errno()));
            return;
        }
        complete(message.errno());
        if (message.errno() == 0 && type == MessageType.PUT && request.hasHandle()) {
            Transit ack = message.home().newMessage();
            ack.header().asAck(request.matchBits(), length);
            respond(message, ack, Buffer.EMPTY, sent -> {});
        }
    }

    void complete(int errno) {
        try {
            handler.completed(request, buffer, errno, errno == 0 ? length : 0);
        } catch (RuntimeException e) {
            LOG.error("The handler of portal {} threw", request.portal(), e);
        }
    }

    private void respond(Transit arrival, Transit response, Buffer payload, Transit.Owner afterwards) {
        PeerNi asker = arrival.sender();
        asker.addOpenResponses(1);
        Transit.Owner owner = sent -> {
            asker.addOpenResponses(-1);
            afterwards.released(sent);
        };
        response.lend(owner, payload.slab(), payload.offset(), payload.length());
        response.header()
                .destination(request.source())
                .source(request.destination())
                .pids(request.sourcePid(), Header.LUSTRE_PID)
                .handle(request.handleInterface(), request.handleObject());
        response.control(request.portal() == 0);
        response.path().respond(request.source(), arrival.arrivalNi(), asker);
        arrival.home().send(response);
    }
}
