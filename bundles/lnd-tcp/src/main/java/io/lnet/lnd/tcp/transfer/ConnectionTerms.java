package io.lnet.lnd.tcp.transfer;

import io.lnet.api.Nid;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverKey;
import io.lnet.lnd.tcp.wire.ConnectionType;

/**
 * What the handshake has fixed of a connection.
 *
 * @param id the token of its arrivals; a lane never uses one twice
 * @param type this end's view
 * @param bigEndian whether the peer's frame headers are
 */
record ConnectionTerms(long id, Nid peer, StreamSocket socket, ConnectionType type, int version, boolean bigEndian) {
    private static final HandoverKey<Long> ID = new HandoverKey<>("id", Long.class);
    private static final HandoverKey<StreamSocket> SOCKET = new HandoverKey<>("socket", StreamSocket.class);
    private static final HandoverKey<ConnectionType> TYPE = new HandoverKey<>("type", ConnectionType.class);
    private static final HandoverKey<Integer> VERSION = new HandoverKey<>("protocol", Integer.class);
    private static final HandoverKey<Boolean> BIG_ENDIAN = new HandoverKey<>("bigEndian", Boolean.class);

    ConnectionTerms(Nid peer, HandoverFields saved) {
        this(saved.get(ID), peer, saved.get(SOCKET), saved.get(TYPE), saved.get(VERSION), saved.get(BIG_ENDIAN));
    }

    void declare(HandoverFields fields) {
        fields.fixed(ID, id);
        fields.fixed(SOCKET, socket);
        fields.fixed(TYPE, type);
        fields.fixed(VERSION, version);
        fields.fixed(BIG_ENDIAN, bigEndian);
    }
}
