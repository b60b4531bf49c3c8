package io.lnet.internal.observe;

/** What traffic is summed by. */
public enum Grouping {
    /** A neighbour, with what it has sent and been sent. */
    PEER,
    /** A source and a destination. */
    FLOW,
    /** The job id of a Lustre request. */
    JOB,
    /** Its uid. */
    USER,
    /** Its operation. */
    OP;

    /** Whether its rows count Lustre's requests, and not LNet's messages. */
    public boolean countsRequests() {
        return this != PEER && this != FLOW;
    }

    /** Whether its keys say what a person does. */
    public boolean isPersonal() {
        return this == JOB || this == USER;
    }
}
