package io.lnet.internal.observe;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import java.lang.foreign.MemorySegment;

/** A message to look at. The router reuses it and its memory as soon as the call returns. */
public interface ForwardedMessage {
    Header header();

    /** The neighbour that it came from. */
    Nid sender();

    Nid nextHop();

    /** When its header came, by the loop's clock. */
    long arrivedNs();

    /** Where the payload is. It is a stranger's bytes, and must not be changed. */
    MemorySegment memory();

    long offset();

    /** The payload's length, or 0 if the payload stayed in the kernel, as one of 128 KiB or more may. */
    int readableBytes();
}
