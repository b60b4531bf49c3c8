package io.lnet.bench;

import io.lnet.api.message.Header;

/** A bare node's connections to one neighbour. */
interface BareLink {
    byte[] NO_HEAD = {};

    /** Sends the header with a payload of its length, which begins with those bytes. */
    void send(Header header, byte[] head);
}
