package io.lnet.internal.observe;

import io.lnet.api.io.EventLoop;

/** Watches what the router forwards. It is a service that may come and go under load. */
public interface Observer {
    /** Its part for one of the loops that move messages. Called once for each, on that loop. */
    LoopObserver on(EventLoop loop);
}
