package io.lnet.bench;

import io.lnet.api.ErrnoException;
import io.lnet.api.Nid;
import io.lnet.api.NidView;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.message.Header;
import io.lnet.testkit.traffic.Rpcs;
import java.net.InetSocketAddress;

/** An end node that does the least that LNet asks: it answers, and checks headers only. It lives on one loop. */
final class BareNode {
    private static final int BULK_PORTAL = 9;
    private static final int REQUEST_PORTAL = 12;
    private static final int REPLY_PORTAL = 10;
    private static final int BEHIND_AN_EARLY_REPLY = 224;

    /** Lustre leaves the low bits of its match bits free. */
    private static final int ID_SHIFT = 6;

    private static final byte[] REPLY = Rpcs.reply();

    final BareLoop loop;
    final Nid nid;

    private final Header outgoing = new Header();
    private final byte[] request;
    private Answers answers = (id, bytes) -> {
        throw new Failure("an answer came to no request");
    };

    interface Answers {
        void answered(long id, int payloadBytes);
    }

    BareNode(BareLoop loop, Nid nid) {
        this.loop = loop;
        this.nid = nid;
        request = Rpcs.request(Rpcs.GETATTR, "job." + (nid.address() & 0xFF), 1000);
    }

    StreamSocket connect(InetSocketAddress remote) throws ErrnoException {
        return loop.sockets.connect(new InetSocketAddress(nid.ipAddress(), 0), remote);
    }

    void onAnswer(Answers listener) {
        answers = listener;
    }

    void ask(BareLink link, Nid server, Exchange exchange, long id) {
        switch (exchange.kind()) {
            case PUT ->
                outgoing.asPut(BULK_PORTAL, 0, 0, 0, exchange.requestBytes()).handle(nid.value(), id);
            case GET ->
                outgoing.asGet(BULK_PORTAL, 0, 0, exchange.responseBytes()).handle(nid.value(), id);
            case RPC ->
                outgoing.asPut(REQUEST_PORTAL, id << ID_SHIFT, 0, exchange.responseBytes(), exchange.requestBytes());
        }
        send(link, server, exchange.kind() == Exchange.Kind.RPC ? request : BareLink.NO_HEAD);
    }

    /** The message has come whole. */
    void arrived(Header header, BareLink link) {
        if (!header.destination().is(nid)) {
            throw new Failure(nid + " received " + header);
        }
        switch (header.type()) {
            case ACK, REPLY -> answers.answered(header.handleObject(), header.payloadLength());
            case PUT -> arrivedPut(header, link);
            case GET -> {
                // Portal 0 has the pings.
                byte[] head = header.portal() == 0 ? CrowdPeer.describe(nid) : BareLink.NO_HEAD;
                outgoing.asReply(header.portal() == 0 ? head.length : header.sinkLength());
                respond(header, link, head);
            }
        }
    }

    private void arrivedPut(Header header, BareLink link) {
        if (header.portal() == REPLY_PORTAL) {
            answers.answered(header.matchBits() >>> ID_SHIFT, header.payloadLength());
        } else if (header.portal() == REQUEST_PORTAL) {
            outgoing.asPut(REPLY_PORTAL, header.matchBits(), BEHIND_AN_EARLY_REPLY, 0, (int) header.headerData());
            send(link, header.source(), REPLY);
        } else if (header.hasHandle()) {
            outgoing.asAck(header.matchBits(), header.payloadLength());
            respond(header, link, BareLink.NO_HEAD);
        }
    }

    private void respond(Header to, BareLink link, byte[] head) {
        outgoing.handle(to.handleInterface(), to.handleObject());
        send(link, to.source(), head);
    }

    private void send(BareLink link, NidView destination, byte[] head) {
        link.send(outgoing.source(nid).destination(destination), head);
    }
}
