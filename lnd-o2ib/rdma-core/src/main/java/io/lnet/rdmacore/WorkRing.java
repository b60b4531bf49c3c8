package io.lnet.rdmacore;

/**
 * The unfinished work of one queue, oldest first. The device has the older part; the rest waits for it, or is
 * flushed in Java. Sequence numbers wrap around.
 */
final class WorkRing {
    enum Kind {
        RECEIVE,
        SEND,
        WRITE,
        /** A send or a write whose success its user does not want to hear of. */
        UNSIGNALLED,
        BIND,
        INVALIDATE,
        /** Posted last, so that its completion shows that the unsignalled work before it is over. */
        MARKER
    }

    private static final int FIRST_SIZE = 32;

    private long[] ids = new long[FIRST_SIZE];
    private Kind[] kinds = new Kind[FIRST_SIZE];
    private int mask = FIRST_SIZE - 1;
    private int head;
    private int submitted;
    private int tail;
    private int usersWork;

    WorkRing(int firstSequence) {
        head = firstSequence;
        submitted = firstSequence;
        tail = firstSequence;
    }

    int nextToSubmit() {
        return submitted;
    }

    void markSubmitted() {
        submitted++;
    }

    int onDevice() {
        return submitted - head;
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
        if (tail - head == ids.length) {
            grow();
        }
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

    /** Adds a marker that the device has, ahead of the work that it has not. */
    void insertMarker() {
        add(Kind.MARKER, 0, false);
        for (int sequence = tail - 1; sequence != submitted; sequence--) {
            ids[sequence & mask] = ids[(sequence - 1) & mask];
            kinds[sequence & mask] = kinds[(sequence - 1) & mask];
        }
        kinds[submitted++ & mask] = Kind.MARKER;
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

    private void grow() {
        long[] oldIds = ids;
        Kind[] oldKinds = kinds;
        int oldMask = mask;
        ids = new long[2 * oldIds.length];
        kinds = new Kind[ids.length];
        mask = ids.length - 1;
        for (int sequence = head; sequence != tail; sequence++) {
            ids[sequence & mask] = oldIds[sequence & oldMask];
            kinds[sequence & mask] = oldKinds[sequence & oldMask];
        }
    }

    private static boolean isUsers(Kind kind) {
        return kind == Kind.RECEIVE || kind == Kind.SEND || kind == Kind.WRITE || kind == Kind.UNSIGNALLED;
    }
}
