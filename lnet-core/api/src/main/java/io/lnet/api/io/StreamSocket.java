package io.lnet.api.io;

import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A non-blocking TCP socket. Only the loop that it is attached to may call; while it is detached, whichever loop holds it
 * may. Reads and writes do not allocate.
 */
@ProviderType
public interface StreamSocket {
    /** What {@link #read} returns once the peer has closed. It is below every negated error number. */
    int END_OF_STREAM = Integer.MIN_VALUE;

    InetSocketAddress localAddress();

    InetSocketAddress remoteAddress();

    /** Starts calls to the handler, asking to read and not to write. Call it on that loop. */
    void attach(EventLoop loop, SocketHandler handler);

    /** Stops the calls at once, so that the socket can pass to another loop or handler. Its bytes stay in the kernel. */
    void detach();

    /** Whether to hear {@link SocketHandler#onReadable}. Switching off and on again within a batch is free. */
    void wantRead(boolean wanted);

    void wantWrite(boolean wanted);

    /** Scatters into the vector. Returns the bytes read, 0 if none are ready, {@link #END_OF_STREAM}, or a negated errno. */
    int read(IoVector into);

    /** Like {@link #read(IoVector)}, onto the end of the pipe. It may also return {@link Pipe#FULL}. */
    int read(Pipe into, int bytes);

    /**
     * Says that the peer owes this many bytes, so that {@link SocketHandler#onReadable} may be put off, for some
     * milliseconds at most, until they have all come. It holds until the next call, or until the socket is detached.
     */
    default void expect(int bytes) {}

    /** Gathers from the vector. Returns the bytes taken, 0 if there is no room, or a negated errno. */
    int write(IoVector from);

    /** Like {@link #write(IoVector)}, with the pipe's bytes from the offset on behind the head. */
    int write(IoVector head, Pipe from, int offset);

    /**
     * Has another loop make a read, so that this one can go on. The memory is not to be touched, nor the socket read, before
     * {@link #finishRead}. The wish to read is off meanwhile, and then on, with a call to {@link SocketHandler#onReadable}. Detaching
     * or closing the socket completes it at once, without that call.
     */
    void delegateRead(EventLoop helper, MemorySegment into, long offset, int bytes);

    void delegateRead(EventLoop helper, Pipe into, int bytes);

    /** What the delegated read has returned. */
    int finishRead();

    /** Like a {@linkplain #delegateRead delegated read}, with {@link SocketHandler#onWritable}. */
    void delegateWrite(EventLoop helper, MemorySegment from, long offset, int bytes);

    void delegateWrite(EventLoop helper, Pipe from, int offset, int bytes);

    int finishWrite();

    /** All that it has taken. This makes no system call, unless it must complete a delegated write. */
    long writtenBytes();

    /** The bytes written that the peer's TCP has not yet acknowledged. Once it is closed, those that it had not by then. */
    int unacknowledgedBytes();

    /**
     * How many of the {@link #writtenBytes} the peer has taken. It may lag by less than a segment while the peer's window is
     * closed: a node that has stopped reading still takes the rest of its window, 0.2 s later.
     */
    default long deliveredBytes() {
        return writtenBytes() - unacknowledgedBytes();
    }

    /** The last of the unacknowledged bytes, which have not left the host. Once it is closed, those that never will. */
    int untransmittedBytes();

    boolean isClosed();

    /** Adds what TCP knows of this connection. It costs system calls, so it is not for each message. */
    void addPathSignals(PathSignals signals);

    /** Turns on TCP's keepalive probes. An option that the host refuses is logged, here and below. */
    void keepAlive(int idleSeconds, int intervalSeconds, int probes);

    /** Sets the IPv4 type of service, or the IPv6 traffic class. */
    void typeOfService(int tos);

    /** Fixes the sizes of the kernel's buffers. With 0, or more than the host allows, the kernel goes on sizing one by itself. */
    void bufferSizes(int sendBytes, int receiveBytes);

    /**
     * Detaches and closes. Bytes already written are still sent, unless the connection has failed or its peer has stopped
     * answering. Closing twice does nothing.
     */
    void close();
}
