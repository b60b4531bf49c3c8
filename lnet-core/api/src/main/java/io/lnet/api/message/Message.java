package io.lnet.api.message;

import io.lnet.api.Nid;
import io.lnet.api.io.Pipe;
import io.lnet.api.memory.Slab;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * An LNet message while an LND has it. The router owns and reuses the object, so an LND must not touch it after it
 * reports the end to its {@link io.lnet.api.lnd.LaneHost}. Only the lane's loop may call.
 */
@ProviderType
public interface Message {
    /** The validated header. An LND only reads it. */
    Header header();

    /** The other end of the link: the next hop of a send, the sender of an arrival. */
    Nid neighbour();

    /** The memory that holds the payload, or will. It means nothing when {@link #length} is 0. */
    Slab slab();

    /** Where the payload starts in the slab. */
    long offset();

    /**
     * The bytes of its memory. For a send this is the header's payload length. For an arrival it may be less, even 0: the
     * LND places that many and skips the rest. For a {@linkplain #isDirectGet direct GET} it is instead the size of the
     * reply's sink (a send) or of the reply itself (an arrival).
     */
    int length();

    /** Whether this is a GET between the two ends of the link, whose reply an RDMA LND may write straight back. */
    boolean isDirectGet();

    /** Whether an arrival must wait for {@link io.lnet.api.lnd.Lane#resume}; until then it has no memory. */
    boolean isWaiting();

    /** Whether an arrival is dropped or matched nothing. Its length is 0; the LND still completes the exchange. */
    boolean isDiscarded();

    /** What the LND passed with the arrival. It is a number so that the router holds no object of a replaced LND. */
    long token();

    /**
     * Makes sure that its memory holds nothing but zeros and what its neighbour has sent before. Call it before the
     * neighbour may write there unobserved. Returns how many bytes were zeroed.
     */
    default int scrub() {
        slab().zero(offset(), length());
        return length();
    }

    /**
     * Where the payload is, if not in the message's memory. Only a lane that {@linkplain io.lnet.api.lnd.Lane#takesPipes
     * takes pipes} meets one.
     */
    default @Nullable Pipe pipe() {
        return null;
    }

    /** Gives an arrival a {@link #pipe} to be read into, if that would save copies. None of its payload is placed yet. */
    default void preferPipe() {}

    /** Moves what the {@link #pipe} holds to the start of the message's memory. It then has no pipe. */
    default void leavePipe() {}
}
