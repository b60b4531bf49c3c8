package io.lnet.api.endpoint;

import io.lnet.api.Nid;

/** A buffer on another node: the portal that serves it, the bits that it matches, and an offset into it. */
public record Target(Nid nid, int portal, long matchBits, int offset) {}
