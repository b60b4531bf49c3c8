package io.lnet.router.local;

import io.lnet.api.message.Header;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.PortalHandler;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Who serves each portal. Any thread may call. */
final class Portals {
    static final int COUNT = 64;

    private static final Logger LOG = LoggerFactory.getLogger(Portals.class);

    private final AtomicReferenceArray<@Nullable PortalHandler> handlers = new AtomicReferenceArray<>(COUNT);

    Runnable serve(int portal, PortalHandler handler) {
        if (!handlers.compareAndSet(portal, null, handler)) {
            throw new IllegalStateException("portal " + portal + " is served already");
        }
        return () -> handlers.compareAndSet(portal, handler, null);
    }

    @Nullable
    Match match(Header request) {
        int portal = request.portal();
        PortalHandler handler = portal >= 0 && portal < COUNT ? handlers.get(portal) : null;
        if (handler == null) {
            return null;
        }
        try {
            Buffer buffer = handler.match(request);
            return buffer == null ? null : new Match(handler, request, buffer);
        } catch (RuntimeException e) {
            LOG.error("The handler of portal {} threw, so the request is dropped", portal, e);
            return null;
        }
    }
}
