package io.lnet.rdmacore;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A {@code rdma_event_channel} that never blocks. Its owner destroys it once, after its ids. */
final class CmQueue {
    private static final EventType[] TYPES = EventType.values();

    /**
     * A copy of an event.
     *
     * @param type null for one that a later library adds
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Event(@Nullable EventType type, long id, long listener, int status, byte[] privateData) {}

    private final Library library;
    private final long pointer;

    CmQueue(Library library) throws ErrnoException {
        this.library = library;
        pointer = Native.create("create an RDMA event channel", library.createEventChannel);
        Descriptors.makeNonBlocking(descriptor());
    }

    int descriptor() {
        return Native.intAt(pointer + Abi.CHANNEL_FD);
    }

    long createId() throws ErrnoException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment id = arena.allocate(JAVA_LONG);
            Native.check("create an RDMA id", library.createId, pointer, id.address(), 0, Abi.RDMA_PS_TCP);
            return id.get(JAVA_LONG, 0);
        }
    }

    /** The next event, or null if none waits. It is acknowledged at once, since destroying an id waits for that. */
    @Nullable
    Event next() throws ErrnoException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(JAVA_LONG);
            int errno = Native.errnoOf(library.getCmEvent, pointer, result.address());
            if (errno == Errno.EAGAIN || errno == Errno.EINTR) {
                return null;
            } else if (errno != 0) {
                throw new ErrnoException("read an RDMA event", errno);
            }
            long event = result.get(JAVA_LONG, 0);
            try {
                return copyOf(event);
            } finally {
                Native.call(library.ackCmEvent, event);
            }
        }
    }

    void destroy() {
        Native.call(library.destroyEventChannel, pointer);
    }

    private static Event copyOf(long event) {
        int type = Native.intAt(event + Abi.EVENT_TYPE);
        long data = Native.pointerAt(event + Abi.EVENT_PARAM + Abi.PARAM_DATA);
        int length = data == 0 ? 0 : Native.byteAt(event + Abi.EVENT_PARAM + Abi.PARAM_DATA_LENGTH);
        return new Event(
                type >= 0 && type < TYPES.length ? TYPES[type] : null,
                Native.pointerAt(event + Abi.EVENT_ID),
                Native.pointerAt(event + Abi.EVENT_LISTEN_ID),
                Native.intAt(event + Abi.EVENT_STATUS),
                Native.bytesAt(data, length));
    }
}
