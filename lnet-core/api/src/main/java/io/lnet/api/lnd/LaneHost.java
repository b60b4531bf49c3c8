package io.lnet.api.lnd;

import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.api.message.ProtocolViolation;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The router's side of a {@link Lane}. Only the lane's loop may call. Error numbers are positive, and 0 is success. */
@ProviderType
public interface LaneHost {
    EventLoop loop();

    /**
     * Reports an LNet header from a neighbour. Unless the message {@linkplain Message#isWaiting is waiting}, the lane
     * places its payload now and then calls {@link #received}. While it waits, the lane holds the peer back: it leaves the
     * socket unread, or withholds the credit.
     *
     * @param neighbour the NID that the handshake named
     * @param header copied, so the lane may reuse it
     * @param token returned by {@link Message#token}
     * @throws ProtocolViolation if the header is illegal; the lane closes the connection
     */
    Message arrive(Nid neighbour, Header header, long token) throws ProtocolViolation;

    /**
     * Like {@link #arrive}, for a GET that brought its own sink. It never waits. Unless it is discarded, the message's
     * memory holds the reply: the lane writes that back, and then calls {@link #received}.
     */
    Message arriveDirectGet(Nid neighbour, Header header, long token) throws ProtocolViolation;

    /**
     * Offers bytes that may hold several whole frames, each of which is a prefix of the lane's own, a header of {@link Header#BYTES} and a
     * payload. The router takes those that differ from the first in neither prefix, source nor destination, if they are enough to be
     * forwarded as a {@link Burst}. The lane vouches that the first prefix asks nothing of it, and could be sent on as it is.
     *
     * @param prefixBytes a multiple of 8
     * @return the bytes that the router has copied, which the lane skips
     */
    default int arriveBurst(Nid neighbour, MemorySegment memory, int offset, int bytes, int prefixBytes) {
        return 0;
    }

    /** Reports that an arrival's payload has come, though it cannot end yet. Its sender's next one need not wait for that. */
    default void landed(Message message) {}

    /** Ends an arrival. No peer can write to its memory any more, unless the lane {@linkplain #hold holds} it. */
    void received(Message message, int errno, HealthStatus status);

    /** Reports that a send must wait for a connection, so that it holds none of the NI's credits meanwhile. */
    default void awaitsConnection(Message message) {}

    /** Ends a send. The device no longer uses its memory, unless the lane {@linkplain #hold holds} it. */
    void sent(Message message, int errno, HealthStatus status);

    /**
     * Ends a send, in place of {@link #sent}, when a socket has taken its last byte. The router follows it from there, and
     * counts it as sent once the peer's TCP has acknowledged it.
     *
     * @param bytesBehind how many bytes the socket has taken after that one
     */
    default void written(Message message, StreamSocket socket, int bytesBehind) {
        sent(message, 0, HealthStatus.OK);
    }

    /**
     * Reports that a socket has just taken that many bytes of a burst. If they end inside a frame, the lane now has the returned
     * message as if by {@link Lane#send}, and must write the rest of it next.
     */
    default @Nullable Message burstWritten(Burst burst, StreamSocket socket, int bytes) {
        throw new IllegalStateException("no burst was offered");
    }

    /** Ends the send of a direct GET, in place of {@link #sent}, when its reply has been written into its memory. */
    void sentAndFilled(Message directGet, int replyLength);

    /**
     * Keeps a message's memory from being reused after the message ends, for a transfer that was cut short while the device
     * may still touch it. Call it before ending the message, and run the result once, after the flush.
     */
    Runnable hold(Message message);

    /** Reports that a neighbour cannot be reached and that no connection to it is left. */
    void neighbourDown(Nid neighbour);

    /** Reports a bug that the lane has caught, so that the rest of a batch goes on. It counts as if it had been thrown. */
    void survived(Throwable bug);
}
