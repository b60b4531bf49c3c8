package io.lnet.rdmacore;

import io.lnet.api.memory.Slab;

/** The arguments of one work request. It is plain data, and is reused. */
final class Post {
    int opcode;
    boolean signalled;
    Slab head = Slab.EMPTY;
    long headOffset;
    int headLength;
    Slab body = Slab.EMPTY;
    long bodyOffset;
    int bodyLength;
    long remoteAddress;
    int key;
    long window;

    /** Its memory is the head. That of a bind is the range of its window. */
    Post set(int newOpcode, boolean isSignalled, Slab slab, long offset, int length) {
        opcode = newOpcode;
        signalled = isSignalled;
        head = slab;
        headOffset = offset;
        headLength = length;
        return withBody(Slab.EMPTY, 0, 0);
    }

    Post withBody(Slab slab, long offset, int length) {
        body = slab;
        bodyOffset = offset;
        bodyLength = length;
        return this;
    }

    Post withKey(int newKey, long newRemoteAddress, long newWindow) {
        key = newKey;
        remoteAddress = newRemoteAddress;
        window = newWindow;
        return this;
    }

    Post copyFrom(Post other) {
        return set(other.opcode, other.signalled, other.head, other.headOffset, other.headLength)
                .withBody(other.body, other.bodyOffset, other.bodyLength)
                .withKey(other.key, other.remoteAddress, other.window);
    }
}
