package io.lnet.internal.admin;

/** Why a message was dropped. */
public enum DropReason {
    ROUTING_OFF,
    ASYMMETRIC_ROUTE,
    NO_ROUTE,
    /** It has a large NID, and the next hop is on o2ib or speaks a socklnd older than version 4. */
    LARGE_NID,
    PEER_DOWN,
    NO_MEMORY,
    NO_MATCH,
    FAULT_RULE,
    RESPONSE_BACKLOG,
    /** It is from or to a new NID, for which {@code max_peer_nids} leaves no room. */
    PEER_LIMIT,
    RECEIVE_FAILED,
    SEND_FAILED,
    /** Its next hop or its sender had stopped moving, and to keep it would have held up others. */
    PEER_STALLED,
    /** Its only live route led back to the gateway that it came from. */
    ROUTING_LOOP,
    /** TCP took it, and its connection closed before the next hop had acknowledged it. */
    UNACKNOWLEDGED,
    /** An access rule keeps its sender from its destination's net. */
    ACCESS_DENIED,
    /** It names another node as its source, and came from a neighbour that does not forward. */
    FORGED_SOURCE
}
