package io.lnet.api.admin;

/** Why a message was dropped. */
public enum DropReason {
    ROUTING_OFF,
    ASYMMETRIC_ROUTE,
    NO_ROUTE,
    NO_MATCH,
    RECEIVE_FAILED,
    SEND_FAILED
}
