package io.lnet.testkit.faults;

import com.ibm.disni.verbs.IbvWC;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.QueuePair;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Polls the wrapped queue, and applies the planned faults to each completion. */
final class FaultyCompletionQueue extends CompletionQueue {
    /** The status of a send whose peer never answered. */
    private static final int STATUS_RETRIES_EXCEEDED = 12;

    private record Entry(long wrId, int status, int opcode, int length, int queuePair) {}

    final CompletionQueue inner;

    private final FaultyProvider faults;
    private final Gate gate;
    private final Queue<Entry> ready = new ArrayDeque<>();
    private @Nullable Runnable onReady;
    private boolean scheduled;

    FaultyCompletionQueue(FaultyDevice device, CompletionQueue inner) throws IOException {
        super(device, inner.loop());
        this.inner = inner;
        faults = device.faults;
        gate = new Gate(faults, inner.loop());
    }

    @Override
    public void onReady(@Nullable Runnable task) {
        onReady = task;
        inner.onReady(task);
        schedule();
    }

    @Override
    public int poll(IbvWC[] into) {
        int refusal = faults.refusal(Call.POLL);
        int polled = refusal < 0 || !ready.isEmpty() ? refusal : inner.poll(into);
        if (polled < 0) {
            return polled;
        }
        for (int i = 0; i < polled; i++) {
            admit(into[i]);
        }
        int count = 0;
        while (count < into.length && !ready.isEmpty()) {
            Entry entry = ready.remove();
            IbvWC completion = into[count++];
            completion.setWr_id(entry.wrId);
            completion.setStatus(entry.status);
            completion.setOpcode(entry.opcode);
            completion.setByte_len(entry.length);
            completion.setQp_num(entry.queuePair);
        }
        return count;
    }

    @Override
    public int destroyCQ() throws IOException {
        int result = inner.destroyCQ();
        close();
        faults.released(this);
        return result;
    }

    /** The key may be a negated error number. */
    void addOpenedKey(long wrId, long key, int queuePair) {
        add(new Entry(wrId, key < 0 ? STATUS_GENERAL_ERROR : STATUS_SUCCESS, OPCODE_KEY_OPENED, (int) key, queuePair));
    }

    private void admit(IbvWC real) {
        boolean uncounted = real.getOpcode() == OPCODE_KEY_REVOKED && faults.posesAsAdapter();
        int length = uncounted ? QueuePair.PLACED_UNKNOWN : real.getByte_len();
        Entry entry = new Entry(real.getWr_id(), real.getStatus(), real.getOpcode(), length, real.getQp_num());
        FaultPoint point =
                entry.status == STATUS_SUCCESS ? faults.completions(workOf(entry.opcode)) : faults.failedCompletions();
        gate.pass(
                point.take(),
                () -> add(entry),
                () -> add(new Entry(entry.wrId, STATUS_RETRIES_EXCEEDED, 0, 0, entry.queuePair)));
    }

    private static Work workOf(int opcode) {
        return switch (opcode) {
            case OPCODE_RECV -> Work.RECEIVE;
            case OPCODE_RDMA_WRITE -> Work.WRITE;
            case OPCODE_KEY_REVOKED -> Work.REVOKE;
            case OPCODE_DRAINED -> Work.DRAIN;
            default -> Work.SEND;
        };
    }

    private void add(Entry entry) {
        ready.add(entry);
        schedule();
    }

    private void schedule() {
        if (!scheduled && onReady != null && !ready.isEmpty()) {
            scheduled = true;
            loop().execute(this::notifyReady);
        }
    }

    private void notifyReady() {
        scheduled = false;
        if (isOpen() && onReady != null && !ready.isEmpty()) {
            onReady.run();
            schedule();
        }
    }
}
