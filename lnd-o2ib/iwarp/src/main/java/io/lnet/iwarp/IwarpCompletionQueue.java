package io.lnet.iwarp;

import com.ibm.disni.verbs.IbvWC;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.EventLoop;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.Device;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Completions on the heap. It grows as needed, up to the depths of its queue pairs. */
final class IwarpCompletionQueue extends CompletionQueue {
    private static final class Entry {
        private @Nullable IwarpQueuePair qp;
        private long wrId;
        private int status;
        private int opcode;
        private int length;
        private int slots;
    }

    private final Ring<Entry> entries = new Ring<>(Entry::new);
    private final Runnable notifier = this::notifyReady;
    private @Nullable Runnable onReady;
    private boolean scheduled;
    private int queuePairs;

    IwarpCompletionQueue(Device device, EventLoop loop) throws IOException {
        super(device, loop);
    }

    @Override
    public void onReady(@Nullable Runnable task) {
        onReady = task;
        schedule();
    }

    @Override
    public int poll(IbvWC[] into) {
        int count = 0;
        while (count < into.length && !entries.isEmpty()) {
            Entry entry = entries.remove();
            IwarpQueuePair qp = entry.qp;
            entry.qp = null;
            if (qp != null && qp.isOpen()) {
                qp.polled(entry.opcode, entry.slots);
                IbvWC completion = into[count++];
                completion.setWr_id(entry.wrId);
                completion.setStatus(entry.status);
                completion.setOpcode(entry.opcode);
                completion.setByte_len(entry.length);
                completion.setQp_num(qp.getQp_num());
            }
        }
        return count;
    }

    /** Polling the completion gives that many slots back to the queue pair. */
    void add(IwarpQueuePair qp, long wrId, int status, int opcode, int length, int slots) {
        Entry entry = entries.add();
        entry.qp = qp;
        entry.wrId = wrId;
        entry.status = status;
        entry.opcode = opcode;
        entry.length = length;
        entry.slots = slots;
        schedule();
    }

    void countQueuePairs(int change) {
        queuePairs += change;
    }

    @Override
    public int destroyCQ() throws ErrnoException {
        if (queuePairs > 0) {
            throw new ErrnoException(
                    "destroy a completion queue that has " + queuePairs + " queue pairs", Errno.EINVAL);
        }
        onReady = null;
        close();
        return 0;
    }

    private void schedule() {
        if (!scheduled && onReady != null && !entries.isEmpty()) {
            scheduled = true;
            // A task, not a deferral: a handler that keeps posting must not keep the loop from its sockets.
            loop().execute(notifier);
        }
    }

    private void notifyReady() {
        try {
            if (onReady != null && !entries.isEmpty()) {
                onReady.run();
            }
        } finally {
            scheduled = false;
            schedule();
        }
    }
}
