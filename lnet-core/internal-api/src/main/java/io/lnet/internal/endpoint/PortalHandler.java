package io.lnet.internal.endpoint;

import io.lnet.api.message.Header;
import org.jspecify.annotations.Nullable;

/** Serves one portal. Several loops may call at once, and none may be blocked. A header is valid only during the call. */
public interface PortalHandler {
    /**
     * The buffer that a PUT fills or a GET reads, or null to drop the request. The router applies the request's offset and
     * moves what fits.
     */
    @Nullable
    Buffer match(Header request);

    /** Returns a matched buffer, with the bytes moved if the error number is 0. For a PUT this precedes its ACK. */
    void completed(Header request, Buffer buffer, int errno, int length);
}
