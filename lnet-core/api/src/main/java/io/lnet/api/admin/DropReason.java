package io.lnet.api.admin;

/** Why a message was dropped. */
public enum DropReason {
    ROUTING_OFF,
    ASYMMETRIC_ROUTE,
    NO_ROUTE,
    PEER_DOWN,
    NO_MEMORY,
    NO_MATCH,
    FAULT_RULE,
    RESPONSE_BACKLOG,
    RECEIVE_FAILED,
    SEND_FAILED
}
