package io.lnet.rdmacore;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import com.ibm.disni.verbs.IbvWC;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Watch;
import io.lnet.verbs.CompletionQueue;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** As many hardware queues as its queue pairs need, behind one descriptor, plus the completions that are made in Java. */
final class NativeCompletionQueue extends CompletionQueue implements NativeDevice.Child {
    private static final int FIRST_CAPACITY = 4096;
    private static final int BATCH = 64;

    final NativeDevice device;

    /** Itself and its queue pairs. */
    final Users users;

    final Post post = new Post();
    final Deque<Post> sparePosts = new ArrayDeque<>();

    private final Library library;
    private final long completionChannel;
    private final List<HardwareQueue> queues = new ArrayList<>();
    private final PairTable<NativeQueuePair> pairs = new PairTable<>();
    private final Queue<NativeQueuePair> withOwnCompletions = new ArrayDeque<>();
    private final MemorySegment completions = Arena.ofAuto().allocate((long) BATCH * Abi.WC_BYTES, Long.BYTES);
    private final MemorySegment event = Arena.ofAuto().allocate(JAVA_LONG, 2);
    private final Runnable scheduledTurn = this::takeScheduledTurn;
    private volatile @Nullable Runnable task;
    private @Nullable Watch watch;
    private int nextQueue;
    private boolean failed;
    private boolean scheduled;
    private boolean destroyed;

    NativeCompletionQueue(NativeDevice device, EventLoop loop) throws IOException {
        super(device, loop);
        this.device = device;
        library = device.adapter.library;
        completionChannel =
                Native.create("create a completion channel", library.createCompChannel, device.adapter.context);
        Descriptors.makeNonBlocking(descriptor());
        users = new Users(device.workers.connections, this::release);
        device.users.join();
    }

    void start() {
        if (!destroyed) {
            watch = loop().watch(descriptor(), this::readEvent);
        }
    }

    @Override
    public void onReady(@Nullable Runnable replacement) {
        task = replacement;
        if (loop().inLoop()) {
            schedule();
        }
    }

    @Override
    public int poll(IbvWC[] into) {
        Loops.check(loop());
        if (destroyed) {
            return 0;
        }
        failed = false;
        // A queue that is never empty must leave room for the completions of keys and drains.
        int limit = into.length - (withOwnCompletions.isEmpty() ? 0 : into.length / 2);
        int filled = pollHardware(into, 0, limit);
        boolean mayHaveMore = filled == limit;
        for (int i = withOwnCompletions.size(); i > 0 && filled < into.length; i--) {
            filled = withOwnCompletions.remove().emit(into, filled);
        }
        filled = mayHaveMore ? pollHardware(into, filled, into.length) : filled;
        return failed && filled == 0 ? -Errno.EIO : filled;
    }

    /** Returns the index after the last that it has filled. */
    private int pollHardware(IbvWC[] into, int from, int limit) {
        int filled = from;
        for (int i = 0; i < queues.size() && filled < limit; i++) {
            // A different queue goes first each time, so that a busy one cannot starve the rest.
            nextQueue = (nextQueue + 1) % queues.size();
            HardwareQueue queue = queues.get(nextQueue);
            do {
                int count = queue.poll(completions.address(), Math.min(BATCH, limit - filled));
                failed |= count < 0;
                filled = translate(count, into, filled);
            } while (!queue.isQuiet() && filled < limit);
        }
        return filled;
    }

    /** A hardware queue on which this many entries are now reserved. */
    HardwareQueue reserve(int entries) throws ErrnoException {
        int most = device.adapter.maxCompletions;
        if (destroyed || entries > most) {
            throw new ErrnoException("reserve " + entries + " completions", Errno.EINVAL);
        }
        for (HardwareQueue queue : queues) {
            if (queue.reserve(entries)) {
                return queue;
            }
        }
        long wish = queues.isEmpty() ? FIRST_CAPACITY : 2L * queues.getLast().capacity;
        HardwareQueue added =
                new HardwareQueue(device, completionChannel, Math.clamp(wish, entries, most), loop().index());
        queues.add(added);
        added.reserve(entries);
        return added;
    }

    int hardwareQueues() {
        return queues.size();
    }

    /** Returns the tag that the pair's work carries. */
    int add(NativeQueuePair pair) {
        return pairs.add(pair);
    }

    void remove(int tag) {
        pairs.remove(tag);
        schedule();
    }

    /** The next poll calls the pair's {@link NativeQueuePair#emit}. */
    void askToEmit(NativeQueuePair pair) {
        withOwnCompletions.add(pair);
        schedule();
    }

    @Override
    public void destroy() {
        Loops.runOn(loop(), this::destroyHere);
    }

    @Override
    public int destroyCQ() {
        destroy();
        return 0;
    }

    private void destroyHere() {
        if (destroyed) {
            return;
        }
        destroyed = true;
        task = null;
        close();
        if (watch != null) {
            watch.cancel();
        }
        pairs.all().forEach(NativeQueuePair::destroyThroughId);
        withOwnCompletions.clear();
        users.leave();
        device.destroyed(this);
    }

    private void release() {
        queues.forEach(HardwareQueue::destroy);
        device.domain.warnIfFailed("a completion channel", Native.call(library.destroyCompChannel, completionChannel));
        device.users.leave();
    }

    private int translate(int count, IbvWC[] into, int from) {
        int filled = from;
        for (long at = 0; at < (long) count * Abi.WC_BYTES; at += Abi.WC_BYTES) {
            long id = completions.get(JAVA_LONG, at + Abi.WC_ID);
            NativeQueuePair pair = pairs.get(NativeQueuePair.tagOf(id));
            int status = completions.get(JAVA_INT, at + Abi.WC_STATUS);
            int length = completions.get(JAVA_INT, at + Abi.WC_BYTE_LEN);
            if (pair != null && pair.completed(id, status, length, into[filled])) {
                into[filled++].setVendor_err(completions.get(JAVA_INT, at + Abi.WC_VENDOR_ERROR));
            }
        }
        return filled;
    }

    private int descriptor() {
        return Native.intAt(completionChannel + Abi.COMP_CHANNEL_FD);
    }

    private void readEvent() {
        if ((int) Native.call(library.getCqEvent, completionChannel, event.address(), event.address() + Long.BYTES)
                == 0) {
            long raisedBy = event.get(JAVA_LONG, 0);
            // At once, since destroying the queue waits for it.
            Native.call(library.ackCqEvents, raisedBy, 1);
            for (int i = 0; i < queues.size(); i++) {
                if (queues.get(i).is(raisedBy)) {
                    queues.get(i).raisedEvent();
                }
            }
            takeTurn();
        }
    }

    private void takeScheduledTurn() {
        scheduled = false;
        takeTurn();
    }

    private void takeTurn() {
        Runnable current = task;
        if (current != null && mayHoldCompletions()) {
            try {
                current.run();
            } finally {
                schedule();
            }
        }
    }

    void schedule() {
        if (!destroyed && !scheduled && task != null && mayHoldCompletions()) {
            scheduled = true;
            loop().execute(scheduledTurn);
        }
    }

    private boolean mayHoldCompletions() {
        for (int i = 0; i < queues.size(); i++) {
            if (!queues.get(i).isQuiet()) {
                return true;
            }
        }
        return !withOwnCompletions.isEmpty();
    }
}
