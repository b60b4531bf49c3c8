package io.lnet.router.forward;

import java.util.function.Predicate;

/**
 * The one buffer of a pool that only arrivals from one net may take. Without it, two routers in series could each fill up
 * with messages for the other. As a test, it picks the messages that it is for.
 */
final class NetReserve implements Predicate<Transit> {
    final int net;
    boolean taken;
    int waiting;

    NetReserve(int net) {
        this.net = net;
    }

    @Override
    public boolean test(Transit arrival) {
        return arrival.arrivalNi().net() == net;
    }
}
