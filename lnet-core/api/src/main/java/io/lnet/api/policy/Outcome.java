package io.lnet.api.policy;

import io.lnet.api.Nid;
import io.lnet.api.message.HealthStatus;
import org.osgi.annotation.versioning.ProviderType;

/** How a send ended on an interface that the selector chose. */
@ProviderType
public interface Outcome {
    Choice choice();

    Nid nid();

    HealthStatus status();

    /** The length of the payload. */
    int bytes();

    /**
     * How long the send took, with its wait in this interface's queue. A local NI is not charged the wait for a peer
     * credit, which a slower NI may have caused. An o2ib send ends when the peer has the message, and a tcp send when the
     * socket has taken it.
     */
    long elapsedNs();

    /** The payload that was in that queue when this message joined it. */
    long bytesAhead();

    long nowNs();

    /** The interface's {@link Candidates#notes}. */
    long[] notes();
}
