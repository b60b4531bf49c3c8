package io.lnet.verbs;

import com.ibm.disni.verbs.IbvCQ;
import com.ibm.disni.verbs.IbvWC;
import io.lnet.api.io.EventLoop;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The completions of any number of queue pairs on one loop. Only that loop may call. It never overflows: the provider
 * reserves each queue pair's full depth, and grows or adds queues underneath. Destroy its queue pairs before
 * {@link #destroyCQ}.
 *
 * <p>A completion has {@code wr_id}, {@code status} and {@code qp_num}. As on any device, {@code opcode} and
 * {@code byte_len} mean something only on success, so let the id tell what kind of work failed.
 */
public abstract class CompletionQueue extends IbvCQ {
    // Plain numbers, because DiSNI's valueOf(int) methods allocate.
    public static final int STATUS_SUCCESS = 0;
    public static final int STATUS_LOCAL_LENGTH_ERROR = 1;
    public static final int STATUS_FLUSHED = 5;
    public static final int STATUS_GENERAL_ERROR = 21;

    public static final int OPCODE_SEND = 0;
    public static final int OPCODE_RDMA_WRITE = 1;

    /** See {@link QueuePair#openKey}. */
    public static final int OPCODE_KEY_OPENED = 5;

    /** See {@link QueuePair#revokeKey}. */
    public static final int OPCODE_KEY_REVOKED = 6;

    /** {@code byte_len} is the length of the message. */
    public static final int OPCODE_RECV = 128;

    /** See {@link QueuePair#drain}. Its status is always success. */
    public static final int OPCODE_DRAINED = 1024;

    private final EventLoop loop;

    protected CompletionQueue(Device device, EventLoop loop) throws IOException {
        super(device, null, 0);
        this.loop = loop;
    }

    /** Any thread may call. */
    public final EventLoop loop() {
        return loop;
    }

    /**
     * Replaces the task that the loop runs while completions wait. It is level-triggered, so a task may poll one batch and
     * return; it may also find none. Another loop may set the first one, before the queue has any queue pair.
     */
    public abstract void onReady(@Nullable Runnable task);

    /** Fills the caller's objects from the first on, without allocating. Returns how many, or a negated error number. */
    public abstract int poll(IbvWC[] into);

    @Override
    public abstract int destroyCQ() throws IOException;
}
