package io.lnet.api.lnd;

import io.lnet.api.Nid;
import java.lang.foreign.MemorySegment;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Small messages from one source to one destination, as the frames in which they {@linkplain LaneHost#arriveBurst arrived}. It is valid
 * only during {@link Lane#offer}.
 */
@ProviderType
public interface Burst {
    /** A burst takes a write of its own, which fewer messages would not repay. */
    int LEAST_MESSAGES = 8;

    /** The next hop. */
    Nid nextHop();

    /** The frames lie at its start. */
    MemorySegment memory();

    int bytes();

    int leastPayloadBytes();

    int mostPayloadBytes();

    /** After {@link LaneHost#burstWritten(Burst, StreamSocket, int)}: how much of the next frame the socket has taken. */
    int begunBytes();
}
