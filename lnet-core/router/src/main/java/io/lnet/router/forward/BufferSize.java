package io.lnet.router.forward;

import io.lnet.api.message.Header;
import io.lnet.internal.config.BufferCounts;

/** The three pools, which do not lend to each other. */
enum BufferSize {
    TINY(0, 0, 64),
    SMALL(4096, 256, 64),
    LARGE(Header.MTU, 8, 0);

    final int bytes;
    final int perSlab;

    /** How many more a loop is given when it runs out, since it stops reading a socket while it asks. */
    final int advance;

    BufferSize(int bytes, int perSlab, int advance) {
        this.advance = advance;
        this.bytes = bytes;
        this.perSlab = perSlab;
    }

    static BufferSize forPayload(int payloadBytes) {
        if (payloadBytes == 0) {
            return TINY;
        }
        return payloadBytes <= SMALL.bytes ? SMALL : LARGE;
    }

    int countIn(BufferCounts counts) {
        return switch (this) {
            case TINY -> counts.tiny();
            case SMALL -> counts.small();
            case LARGE -> counts.large();
        };
    }
}
