package io.lnet.bench;

import java.util.List;

/** A request and its response, by the bytes of their payloads. */
record Exchange(Kind kind, int requestBytes, int responseBytes) {
    enum Kind {
        /** A PUT and its ACK. */
        PUT,
        /** A GET and its REPLY. */
        GET,
        /** A Lustre request and its reply, which are both PUTs. */
        RPC
    }

    /** The sizes, and about the shares, in a capture of a client that mounts, writes, reads, lists and removes. */
    static final List<Exchange> FILE_SYSTEM = List.of(
            rpc(576, 584),
            rpc(648, 456),
            rpc(272, 344),
            rpc(328, 272),
            rpc(392, 440),
            rpc(512, 8416),
            rpc(576, 456),
            rpc(328, 224),
            rpc(448, 664),
            rpc(488, 400),
            put(98_304),
            rpc(224, 368),
            rpc(576, 608),
            rpc(648, 688),
            rpc(272, 344),
            rpc(328, 224),
            rpc(392, 448),
            rpc(520, 8472),
            rpc(448, 584),
            rpc(328, 416),
            get(4096),
            rpc(440, 432),
            get(98_304));

    static Exchange put(int bytes) {
        return new Exchange(Kind.PUT, bytes, 0);
    }

    static Exchange get(int bytes) {
        return new Exchange(Kind.GET, 0, bytes);
    }

    private static Exchange rpc(int requestBytes, int replyBytes) {
        return new Exchange(Kind.RPC, requestBytes, replyBytes);
    }
}
