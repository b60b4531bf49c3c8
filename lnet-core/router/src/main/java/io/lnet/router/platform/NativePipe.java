package io.lnet.router.platform;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.Pipe;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;

/** Two of the kernel's pipes. One keeps the bytes; a socket is fed from the other, which shares the first one's pages. */
final class NativePipe implements Pipe {
    /** A pipe has a slot for each page of its size, and each piece of a packet takes one, however short it is. */
    private static final int SLOTS_FOR_SMALL_PACKETS = 1024;

    /** The most that Linux grants an ordinary user by default, with pages of 4 KiB. With fewer, most payloads overflow. */
    private static final int SLOTS = 256;

    private static final int O_WRONLY = 1;
    private static final int F_SETPIPE_SZ = 1031;
    private static final int SPLICE_F_NONBLOCK = 2;

    private final Ends kept;
    private final Ends feed;
    private final int sink;
    private int size;

    /** The feed holds this many of the last bytes. */
    private int feedSize;

    private record Ends(int out, int in) {}

    private NativePipe(Ends kept, Ends feed, int sink) {
        this.kept = kept;
        this.feed = feed;
        this.sink = sink;
    }

    /** Its descriptors stay open until the owner closes all. */
    static NativePipe open(NativeSockets owner) throws ErrnoException {
        List<Integer> opened = new ArrayList<>();
        try (Arena arena = Arena.ofConfined()) {
            Ends kept = openEnds(arena, opened);
            Ends feed = openEnds(arena, opened);
            enlarge(Libc.GETPAGESIZE.callWithoutErrno(), bytes -> resize(kept, feed, bytes));
            long devNull = arena.allocateFrom("/dev/null").address();
            int sink = Libc.check(
                    "open /dev/null", Libc.OPEN.callVariadic(state(), devNull, O_WRONLY | Libc.SOCK_CLOEXEC, 0));
            opened.add(sink);
            opened.forEach(owner::track);
            return new NativePipe(kept, feed, sink);
        } catch (ErrnoException e) {
            opened.forEach(Syscalls.current()::close);
            throw e;
        }
    }

    /** The resizer returns a negated errno if it fails. */
    static void enlarge(int pageBytes, IntUnaryOperator resizer) throws ErrnoException {
        if (resizer.applyAsInt(SLOTS_FOR_SMALL_PACKETS * pageBytes) < 0) {
            Libc.check(
                    "enlarge a pipe to " + SLOTS * pageBytes
                            + " bytes within fs.pipe-max-size and fs.pipe-user-pages-soft",
                    resizer.applyAsInt(SLOTS * pageBytes));
        }
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean add(MemorySegment memory, long offset, int length) {
        clearFeed();
        int result = Libc.WRITE.callWithoutErrno(kept.in, address(memory, offset, length), length);
        size += Math.max(0, result);
        return result == length;
    }

    @Override
    public void moveTo(MemorySegment memory, long offset) {
        clearFeed();
        if (size > 0) {
            requireAll(Libc.READ.callWithoutErrno(kept.out, address(memory, offset, size), size), size);
            size = 0;
        }
    }

    @Override
    public void clear() {
        clearFeed();
        discard(kept, size);
        size = 0;
    }

    /** Returns the bytes taken, 0 at the socket's end, {@link #FULL}, or a negated errno. */
    int takeFrom(int socket, int bytes) {
        int result = append(socket, bytes);
        if (result != -Errno.EAGAIN) {
            return result;
        }
        // The kernel gives one answer for an empty socket, a full pipe and urgent data. Bytes may have come since.
        int waiting = Syscalls.current().peek(socket);
        if (waiting <= 0) {
            return waiting;
        }
        result = append(socket, bytes);
        return result == -Errno.EAGAIN ? FULL : result;
    }

    private int append(int socket, int bytes) {
        clearFeed();
        int result = splice(socket, kept.in, bytes);
        size += Math.max(0, result);
        return result;
    }

    /** Offers the socket that many bytes from the offset on. Returns how many it took, or a negated errno. */
    int giveTo(int socket, int offset, int bytes) {
        Objects.checkFromIndexSize(offset, bytes, size);
        int rest = size - offset;
        if (feedSize < rest) {
            clearFeed();
            requireAll(Libc.TEE.callWithoutErrno(kept.out, feed.in, size, SPLICE_F_NONBLOCK), size);
            feedSize = size;
        }
        discard(feed, feedSize - rest);
        feedSize = rest;
        int result = splice(feed.out, socket, bytes);
        feedSize -= Math.max(0, result);
        return result;
    }

    private void clearFeed() {
        discard(feed, feedSize);
        feedSize = 0;
    }

    private void discard(Ends pipe, int bytes) {
        if (bytes > 0) {
            requireAll(splice(pipe.out, sink, bytes), bytes);
        }
    }

    /** These calls need no memory and never wait, so a shortfall is a bug, and must not pass for a payload. */
    private static void requireAll(int result, int bytes) {
        if (result != bytes) {
            throw new IllegalStateException("a pipe gave " + result + " in place of " + bytes + " bytes");
        }
    }

    private static long address(MemorySegment memory, long offset, int length) {
        IoVector.checkRange(memory, offset, length);
        return memory.address() + offset;
    }

    private static Ends openEnds(Arena arena, List<Integer> opened) throws ErrnoException {
        MemorySegment pair = arena.allocate(JAVA_INT, 2);
        Libc.check("open a pipe", Libc.PIPE2.call(state(), pair.address(), Libc.SOCK_NONBLOCK | Libc.SOCK_CLOEXEC));
        Ends ends = new Ends(pair.getAtIndex(JAVA_INT, 0), pair.getAtIndex(JAVA_INT, 1));
        opened.addAll(List.of(ends.out, ends.in));
        return ends;
    }

    private static int resize(Ends kept, Ends feed, int bytes) {
        int result = Libc.FCNTL.callVariadic(state(), kept.in, F_SETPIPE_SZ, bytes);
        return result < 0 ? result : Libc.FCNTL.callVariadic(state(), feed.in, F_SETPIPE_SZ, bytes);
    }

    private static int splice(int from, int to, int bytes) {
        return Libc.SPLICE.call(state(), from, 0, to, 0, bytes, SPLICE_F_NONBLOCK);
    }

    private static MemorySegment state() {
        return Syscalls.current().state();
    }
}
