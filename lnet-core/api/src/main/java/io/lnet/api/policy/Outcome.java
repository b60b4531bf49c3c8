package io.lnet.api.policy;

import io.lnet.api.Nid;
import io.lnet.api.message.HealthStatus;

/** How a send ended on an interface that the selector chose. */
public interface Outcome {
    Choice choice();

    Nid nid();

    HealthStatus status();

    /** The length of the payload. */
    int bytes();

    /**
     * The time from the choice to the end of the send, waiting included. An o2ib send ends when the peer has the message;
     * a tcp send ends when the socket has taken it.
     */
    long elapsedNs();

    /** The interface's {@link Candidates#queuedBytes} when it was chosen. */
    long bytesAhead();

    long nowNs();

    /** The interface's {@link Candidates#notes}. */
    long[] notes();
}
