package io.lnet.api.policy;

/** What a policy is asked to choose. All candidates of one choice are on one net. */
public enum Choice {
    /** The interface of this node that a message leaves by. It is chosen first. */
    LOCAL_NI,

    /** The interface of the next hop. */
    PEER_NI
}
