package io.lnet.verbs;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQP;
import io.lnet.api.io.PathSignals;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.memory.Slab;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A reliable connection's work queues. Only its id's loop may call. Nothing here allocates or throws in steady use.
 *
 * <p>A post returns 0 or a negated error number: ENOMEM if its queue is full, EINVAL for a range outside its slab or a send
 * before the connection was accepted or established. Work ids must not be negative; those are the provider's. Memory
 * belongs to the device from the post until its completion, or that of a later send or write, has been polled, and the
 * work holds a slot for as long. Sends and writes are carried out and complete in order, and so do receives. Unsignalled
 * work completes only if it fails. A send's success does not prove that the peer has it.
 *
 * <p>In the error state all unfinished work, and whatever is still posted, completes as flushed. After
 * {@link CmId#destroyQP} no further completion is polled, and once the id {@linkplain CmId#isQuiet is quiet} the device
 * touches no memory and every key is dead.
 */
public abstract class QueuePair extends IbvQP {
    /** The {@code byte_len} of a revoked key where the device does not count what it places. */
    public static final int PLACED_UNKNOWN = -1;

    /** What {@link #openKey} returns if the key will come in a completion. It is above every key. */
    public static final long KEY_PENDING = 1L << Integer.SIZE;

    /** What the counts of bytes are where the device shows only completions. */
    public static final long BYTES_UNKNOWN = -1;

    /** The number is unique among the live queue pairs of the device. It may be set as late as the handshake. */
    protected QueuePair(int number, IbvPd pd, CompletionQueue cq) throws IOException {
        super(number);
        this.pd = pd;
        context = pd.getContext();
        send_cq = cq;
        recv_cq = cq;
        qp_type = IBV_QPT_RC;
        state = IBV_QPS_INIT;
    }

    @Override
    public final int getQp_num() {
        return qp_num;
    }

    /** One into a slab that is new to the device is sure to be in time only if it is posted before the handshake. */
    public abstract int postRecv(long wrId, Slab slab, long offset, int length);

    public final int postSend(long wrId, Slab slab, long offset, int length, boolean signalled) {
        return postSend(wrId, slab, offset, length, Slab.EMPTY, 0, 0, signalled);
    }

    /** Sends two ranges as one message; either may be empty. The provider sends a small one inline where it can. */
    public abstract int postSend(
            long wrId,
            Slab head,
            long headOffset,
            int headLength,
            Slab body,
            long bodyOffset,
            int bodyLength,
            boolean signalled);

    /** An RDMA WRITE. The peer has the data before it receives any send that is posted later. */
    public abstract int postWrite(
            long wrId, Slab slab, long offset, int length, long remoteAddress, int remoteKey, boolean signalled);

    /**
     * Lets the peer write to this range and nothing else. Tell it the key in a send that is posted afterwards on this queue
     * pair. The key lives until {@link #revokeKey} reports it dead, or the queue pair has drained.
     *
     * <p>If that needs the device's time, it returns {@link #KEY_PENDING}. One completion with this id then follows, before
     * a drain's and in no fixed order with other work. On success its {@code byte_len} is the key. If it was flushed, the key
     * may live until the queue pair has drained; after any other failure there is none.
     *
     * @param length at least 1
     * @return the key in the low 32 bits, or a negated error number: ENOMEM if too many are open, ENOTCONN in the error state
     */
    public abstract long openKey(long wrId, Slab slab, long offset, int length);

    /** The address by which the peer names the first byte of an open key's range. */
    public abstract long keyAddress(int key);

    /**
     * Ends a key; one completion with this id follows, in no fixed order with other work. <b>The payload may be read and
     * forwarded only once that completion is polled with success.</b> Its {@code byte_len} is then how many bytes the peer
     * wrote from the start of the range without a gap, or {@link #PLACED_UNKNOWN}. If the call or the completion fails, the
     * key may live until the queue pair has drained.
     *
     * @return 0, or a negated error number: EINVAL if the key is not open
     */
    public abstract int revokeKey(long wrId, int key);

    /** How much of all that was posted has left the queue, with the transport's own headers. It makes no system call. */
    public long bytesSent() {
        return BYTES_UNKNOWN;
    }

    /** How much of {@link #bytesSent} has reached the peer's host. */
    public long bytesDelivered() {
        return BYTES_UNKNOWN;
    }

    /** How much has come from the peer, with the transport's own headers. */
    public long bytesReceived() {
        return BYTES_UNKNOWN;
    }

    /**
     * The socket that carries it, to be asked and never used, or null if the device acknowledges for itself. With a socket,
     * a send succeeds when that has taken its last byte, and its {@code byte_len} is the low 32 bits of {@link
     * StreamSocket#writtenBytes} at that byte. A flushed send then cannot have arrived.
     */
    public @Nullable StreamSocket socket() {
        return null;
    }

    /** Adds what the transport knows of the path, or returns false if the device shows only completions. */
    public boolean addPathSignals(PathSignals signals) {
        return false;
    }

    /** Enters the error state for good. Doing so twice does nothing. */
    public abstract void toError();

    /**
     * Enters the error state, and ends the queue pair's completions with one that has this id and
     * {@link CompletionQueue#OPCODE_DRAINED}. Once that is polled, all its memory is free and all its keys are dead. It never
     * depends on the peer, and works in every state. Later posts and revocations fail with ENOTCONN, and a second call does
     * nothing.
     */
    public abstract void drain(long wrId);
}
