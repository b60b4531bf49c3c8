package io.lnet.internal.endpoint;

import io.lnet.api.Nid;

/**
 * A buffer on another node: the portal that serves it, the bits that it matches, and an offset into it.
 *
 * @param source the local NI to send from, to exactly that NID; {@link Nid#ANY} leaves both rails to the router
 */
public record Target(Nid nid, int portal, long matchBits, int offset, Nid source) {
    public Target(Nid nid, int portal, long matchBits, int offset) {
        this(nid, portal, matchBits, offset, Nid.ANY);
    }
}
