package io.lnet.testkit.sim;

/** Something that a loop polls, as epoll would a descriptor. */
interface ReadySource {
    /** Calls its handler if it is ready and still belongs to this loop. Returns whether it did. */
    boolean dispatch(SimulatedLoop loop);
}
