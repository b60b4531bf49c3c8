package io.lnet.testkit.invariants;

/** What must hold in every run. */
public enum Invariant {
    /** Every PUT, GET, matched request and administrative change ends, and only once. */
    FINISHES_ONCE,
    /** No payload is corrupt, and no buffer is written once it is back with its owner. */
    INTACT,
    /** A message reaches only the node that it was sent to, and names its true sender. */
    RIGHT_PEER,
    /** Without a network fault, nothing is lost or doubled. */
    LOSSLESS,
    /** Once all is quiet every credit and buffer is back, and a node that has stopped holds nothing. */
    CONSERVED,
    /** No policy is offered a fatal NI, and no message leaves by one. */
    NO_FATAL_NI,
    /** Two nodes with a healthy path between them wait no longer than a bound, whatever happens to other nodes. */
    PROGRESS,
    /** While paths are mute or lossy, each message is delivered or counted as dropped. */
    ACCOUNTED,
    /** Once faults stop, traffic and health recover. */
    RECOVERS,
    /** Nothing throws, spins, touches another loop's state, or logs an error that no injected fault explains. */
    NO_ERROR
}
