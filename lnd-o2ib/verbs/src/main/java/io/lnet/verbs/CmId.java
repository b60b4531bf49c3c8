package io.lnet.verbs;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQPInitAttr;
import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.RdmaConnParam;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * A listener or one connection. Only its channel's loop may call. Addresses are {@link InetSocketAddress}es.
 *
 * <ul>
 *   <li>To listen: {@link #bindAddr}, then {@link #listen}. Either may throw EADDRINUSE, EACCES or EADDRNOTAVAIL.
 *   <li>To dial: {@link #resolveAddr} takes the source address and port (0 for any). It throws EADDRINUSE or EADDRNOTAVAIL
 *       for a taken port, and EACCES for a forbidden one; the same id may then try another. ADDR_RESOLVED or ADDR_ERROR
 *       follows, and ROUTE_RESOLVED or ROUTE_ERROR follows {@link #resolveRoute}. {@link #connect} ends in ESTABLISHED,
 *       REJECTED, UNREACHABLE or CONNECT_ERROR.
 *   <li>To answer a CONNECT_REQUEST: {@link #moveTo} if need be; then {@link #reject}, or {@link #createQP} and
 *       {@link #accept}, which ends in ESTABLISHED or a failure. Completions may come before ESTABLISHED.
 *   <li>{@link #disconnect} puts the queue pair in the error state, and does no harm in any other state of the id. Both
 *       ends of an established connection then hear DISCONNECTED, though a dead peer can delay that for long. The other
 *       end's work is sure to be flushed only once it disconnects or drains too.
 *   <li>{@link #destroyQP}, then {@link #destroyId}, are allowed in any state, also inside a handler.
 * </ul>
 */
public abstract class CmId extends RdmaCmId {
    private volatile EventChannel channel;
    private long context;
    private @Nullable CmEvent request;
    private boolean moved;

    protected CmId(EventChannel channel) throws IOException {
        super(channel, channel.device());
        this.channel = channel;
        ps = RdmaCm.RDMA_PS_TCP;
    }

    /** Any thread may call. */
    @Override
    public final EventChannel getCmChannel() {
        return channel;
    }

    @Override
    public final Device getVerbs() {
        return channel.device();
    }

    /** The user's own number for this id. It starts as 0, also for the id of a connect request. */
    public final long context() {
        return context;
    }

    public final void context(long value) {
        context = value;
    }

    /**
     * Gives an unanswered connect request to another channel of the same device. Its CONNECT_REQUEST is delivered again
     * there, ahead of any later event, and the caller must not touch the id any more.
     */
    public final void moveTo(EventChannel target) throws IOException {
        CmEvent pending = request;
        if (pending == null || !isOpen() || getQp() != null || !target.device().equals(getVerbs())) {
            throw new ErrnoException("move an id that is no unanswered request on that device", Errno.EINVAL);
        }
        moving(target);
        EventChannel source = channel;
        moved = true;
        channel = target;
        source.transfer(pending, target);
    }

    /**
     * Creates the queue pair, on a completion queue of this id's loop. A depth that the device refuses throws EINVAL or
     * ENOMEM, here or {@linkplain EventHandler#onQueuePairRefused later}, and a lower one may then be tried.
     */
    @Override
    public abstract QueuePair createQP(IbvPd pd, IbvQPInitAttr attr) throws IOException;

    @Override
    public abstract void bindAddr(SocketAddress address) throws IOException;

    @Override
    public abstract void listen(int backlog) throws IOException;

    @Override
    public abstract void resolveAddr(@Nullable SocketAddress source, SocketAddress target, int timeoutMs)
            throws IOException;

    @Override
    public abstract void resolveRoute(int timeoutMs) throws IOException;

    @Override
    public abstract void connect(RdmaConnParam param) throws IOException;

    @Override
    public abstract void accept(RdmaConnParam param) throws IOException;

    @Override
    public abstract int disconnect() throws IOException;

    @Override
    public abstract int destroyQP() throws IOException;

    @Override
    public abstract int destroyId() throws IOException;

    @Override
    public abstract SocketAddress getSource() throws IOException;

    @Override
    public abstract SocketAddress getDestination() throws IOException;

    @Override
    public final @Nullable QueuePair getQp() {
        return (QueuePair) super.getQp();
    }

    /** Whether the device is done with the memory of a queue pair that was destroyed. It always is after a drain. */
    public boolean isQuiet() {
        return true;
    }

    /** Runs the task on the id's loop once it {@linkplain #isQuiet is quiet}, which may be now. */
    public void whenQuiet(Runnable task) {
        task.run();
    }

    /** Refuses a connect request. No event follows; the id may be destroyed at once, and the answer is still sent. */
    public abstract void reject(byte[] privateData) throws IOException;

    /** Sets the type of service of a connection being dialled, after ADDR_RESOLVED and before {@link #resolveRoute}. */
    public abstract void typeOfService(int tos) throws IOException;

    /** Tells the connection manager of COMM_EST. It does nothing if the connection is already established. */
    public abstract void notifyEstablished() throws IOException;

    /** Bounds a listener's connections that have not yet sent their request. Only software keeps such connections. */
    public void limitHandshakes(int limit) {}

    /** How many connections a listener has closed to keep within {@link #limitHandshakes}. */
    public long handshakesOverLimit() {
        return 0;
    }

    /** Called on the old loop, before the id passes to the target. If it throws, the id stays. */
    protected abstract void moving(EventChannel target) throws IOException;

    /** The address, or EINVAL if it is no IPv4 one. */
    protected static InetSocketAddress ipv4(@Nullable SocketAddress address) throws ErrnoException {
        if (address instanceof InetSocketAddress inet && inet.getAddress() instanceof Inet4Address) {
            return inet;
        }
        throw new ErrnoException("use " + address + ", which is no IPv4 address", Errno.EINVAL);
    }

    final void requested(CmEvent event) {
        request = event;
    }

    final boolean hasMoved() {
        return moved;
    }
}
