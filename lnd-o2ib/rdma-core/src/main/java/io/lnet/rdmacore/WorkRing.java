package io.lnet.rdmacore;

import java.util.Arrays;

/**
 * The unfinished work of one queue, oldest first. The device has the older part; the rest was posted in the error state,
 * or taken back from the device, and is flushed in Java. Sequence numbers wrap around.
 */
final class WorkRing {
    enum Kind {
        RECEIVE,
        SEND,
        WRITE,
        BIND,
        INVALIDATE,
        /** Posted last, so that its completion shows that the unsignalled work before it is over. */
        MARKER
    }

    private final long[] ids;
    private final Kind[] kinds;
    private final int mask;
    private int head;
    private int submitted;
    private int tail;
    private int usersWork;

    WorkRing(int capacity, int firstSequence) {
        int size = Integer.highestOneBit(Math.max(1, capacity)) << 1;
        ids = new long[size];
        kinds = new Kind[size];
        Arrays.fill(kinds, Kind.MARKER);
        mask = size - 1;
        head = firstSequence;
        submitted = firstSequence;
        tail = firstSequence;
    }

    int nextSequence() {
        return tail;
    }

    /** How many receives, sends and writes it holds. */
    int usersWork() {
        return usersWork;
    }

    boolean isEmpty() {
        return head == tail;
    }

    boolean deviceHasWork() {
        return head != submitted;
    }

    /** Once some work is not on the device, no later work is. */
    void add(Kind kind, long id, boolean onDevice) {
        ids[tail & mask] = id;
        kinds[tail & mask] = kind;
        tail++;
        if (onDevice) {
            submitted = tail;
        }
        if (isUsers(kind)) {
            usersWork++;
        }
    }

    /** Drops the work before this one, which finished in silence. Returns false if the device has no such work. */
    boolean skipTo(int sequence) {
        if (Integer.compareUnsigned(sequence - head, submitted - head) >= 0) {
            return false;
        }
        while (head != sequence) {
            removeOldest();
        }
        return true;
    }

    Kind oldestKind() {
        return kinds[head & mask];
    }

    /** Returns its id. */
    long removeOldest() {
        if (isUsers(oldestKind())) {
            usersWork--;
        }
        if (submitted == head) {
            submitted++;
        }
        return ids[head++ & mask];
    }

    void takeBackFromDevice() {
        submitted = head;
    }

    private static boolean isUsers(Kind kind) {
        return kind == Kind.RECEIVE || kind == Kind.SEND || kind == Kind.WRITE;
    }
}
