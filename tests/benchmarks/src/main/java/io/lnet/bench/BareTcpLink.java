package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.message.Header;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The connections of socklnd version 3 between a bare node and one neighbour. */
final class BareTcpLink implements BareLink {
    private static final int MIN_BULK_BYTES = 1024;
    private static final int FRAME_BYTES = SocklndBytes.FRAME_BYTES;

    private final List<Connection> bulkOut = new ArrayList<>();
    private @Nullable Connection control;
    private int turn;

    private BareTcpLink() {}

    /** Returns once every connection has been answered. */
    static BareTcpLink dial(BareNode node, Nid neighbour, InetSocketAddress address, int connsPerPeer) {
        BareTcpLink link = new BareTcpLink();
        List<Integer> types = new ArrayList<>(List.of(SocklndBytes.CONTROL));
        types.addAll(Collections.nCopies(connsPerPeer, SocklndBytes.BULK_IN));
        types.addAll(Collections.nCopies(connsPerPeer, SocklndBytes.BULK_OUT));
        for (int type : types) {
            String what = node.nid + " dialling " + address;
            node.loop.await(
                    node.loop.call(what, () -> {
                        Connection connection = new Connection(node, node.connect(address), link, _ -> link);
                        connection.attach();
                        connection.add(SocklndBytes.greeting(node.nid, neighbour, type));
                        link.take(connection, type);
                        return connection.ready;
                    }),
                    what);
        }
        return link;
    }

    /** Takes the connections of other bare nodes, which reach it directly or through a proxy. */
    static Consumer<StreamSocket> acceptor(BareNode node) {
        Map<Nid, BareTcpLink> links = new HashMap<>();
        return socket ->
                new Connection(node, socket, null, nid -> links.computeIfAbsent(nid, _ -> new BareTcpLink())).attach();
    }

    private void take(Connection connection, int type) {
        if (type == SocklndBytes.CONTROL) {
            control = connection;
        } else if (type == SocklndBytes.BULK_OUT) {
            bulkOut.add(connection);
        }
    }

    @Override
    public void send(Header header, byte[] head) {
        Connection connection = FRAME_BYTES + header.payloadLength() < MIN_BULK_BYTES
                ? Objects.requireNonNull(control)
                : bulkOut.get(Math.floorMod(turn++, bulkOut.size()));
        SocklndBytes.writeFrame(connection.output, connection.reserve(FRAME_BYTES), header);
        connection.addPayload(head, header.payloadLength());
    }

    private static final class Connection extends BareSocket {
        private final BareNode node;
        private final Function<Nid, BareTcpLink> linkTo;
        private final Header header = new Header();

        /** Null on the accepting side until the HELLO has come. */
        private @Nullable BareTcpLink link;

        private boolean isGreeted;
        private boolean hasArrival;

        Connection(BareNode node, StreamSocket socket, @Nullable BareTcpLink link, Function<Nid, BareTcpLink> linkTo) {
            super(node.loop, socket);
            this.node = node;
            this.link = link;
            this.linkTo = linkTo;
        }

        @Override
        int parse(int at, int available) {
            if (!isGreeted) {
                return link == null ? answerHello(at, available) : readAnswer(at, available);
            }
            if (hasArrival) {
                hasArrival = false;
                node.arrived(header, Objects.requireNonNull(link));
            }
            if (available >= SocklndBytes.NOOP_BYTES && SocklndBytes.isNoop(input, at)) {
                return SocklndBytes.NOOP_BYTES;
            }
            if (available < FRAME_BYTES) {
                return 0;
            }
            hasArrival = true;
            return FRAME_BYTES
                    + header.readFrom(input, at + SocklndBytes.NOOP_BYTES).payloadLength();
        }

        private int answerHello(int at, int available) {
            if (available < SocklndBytes.REQUEST_BYTES + SocklndBytes.HELLO_BYTES) {
                return 0;
            }
            Nid peer = SocklndBytes.sourceOfHello(input, at + SocklndBytes.REQUEST_BYTES);
            int type = SocklndBytes.inverse(SocklndBytes.typeOfHello(input, at + SocklndBytes.REQUEST_BYTES));
            link = linkTo.apply(peer);
            link.take(this, type);
            add(SocklndBytes.hello(node.nid, peer, type));
            isGreeted = true;
            return SocklndBytes.REQUEST_BYTES + SocklndBytes.HELLO_BYTES;
        }

        private int readAnswer(int at, int available) {
            if (available < SocklndBytes.HELLO_BYTES) {
                return 0;
            }
            SocklndBytes.typeOfHello(input, at);
            isGreeted = true;
            ready.complete(null);
            return SocklndBytes.HELLO_BYTES;
        }
    }
}
