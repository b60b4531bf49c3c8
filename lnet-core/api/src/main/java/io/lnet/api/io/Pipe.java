package io.lnet.api.io;

import java.lang.foreign.MemorySegment;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Bytes that stay in the kernel on their way from one socket to another, so that they are never copied. Writing them to a
 * socket leaves them in the pipe, so they can be sent again. One loop has a pipe at a time, and no call allocates.
 */
@ProviderType
public interface Pipe {
    /** What {@link StreamSocket#read(Pipe, int)} returns if the socket has bytes that the pipe cannot take. */
    int FULL = StreamSocket.END_OF_STREAM + 1;

    /** How many bytes it holds. */
    int size();

    /** Copies bytes that have already been read onto its end. If it returns false, it has taken only a part of them. */
    boolean add(MemorySegment memory, long offset, int length);

    /** Copies all of its bytes into the off-heap memory, and is then empty. */
    void moveTo(MemorySegment memory, long offset);

    /** Discards its bytes. */
    void clear();
}
