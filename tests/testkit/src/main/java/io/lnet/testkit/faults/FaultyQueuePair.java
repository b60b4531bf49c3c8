package io.lnet.testkit.faults;

import com.ibm.disni.verbs.IbvPd;
import io.lnet.api.io.PathSignals;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.memory.Slab;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.QueuePair;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Applies the planned faults to each post. */
final class FaultyQueuePair extends QueuePair {
    private final FaultyProvider faults;
    private final QueuePair inner;
    private final Gate gate;

    FaultyQueuePair(FaultyProvider faults, QueuePair inner, IbvPd pd, CompletionQueue cq) throws IOException {
        super(inner.getQp_num(), pd, cq);
        this.faults = faults;
        this.inner = inner;
        gate = new Gate(faults, cq.loop());
    }

    private int post(Work work, IntSupplier post) {
        FaultPoint point = faults.posts(work);
        AtomicInteger result = new AtomicInteger();
        gate.pass(point.take(), () -> result.set(post.getAsInt()), () -> result.set(-point.errorNumber()));
        return result.get();
    }

    @Override
    public int getState() {
        return inner.getState();
    }

    @Override
    public int postRecv(long wrId, Slab slab, long offset, int length) {
        return post(Work.RECEIVE, () -> inner.postRecv(wrId, slab, offset, length));
    }

    @Override
    public int postSend(
            long wrId,
            Slab head,
            long headOffset,
            int headLength,
            Slab body,
            long bodyOffset,
            int bodyLength,
            boolean signalled) {
        return post(
                Work.SEND,
                () -> inner.postSend(wrId, head, headOffset, headLength, body, bodyOffset, bodyLength, signalled));
    }

    @Override
    public int postWrite(
            long wrId, Slab slab, long offset, int length, long remoteAddress, int remoteKey, boolean signalled) {
        return post(Work.WRITE, () -> inner.postWrite(wrId, slab, offset, length, remoteAddress, remoteKey, signalled));
    }

    @Override
    public long openKey(long wrId, Slab slab, long offset, int length) {
        int refusal = faults.refusal(Call.OPEN_KEY);
        long key = refusal < 0 ? refusal : inner.openKey(wrId, slab, offset, length);
        if (!faults.posesAsAdapter() || (key < 0 && refusal == 0)) {
            return key;
        }
        ((FaultyCompletionQueue) send_cq).addOpenedKey(wrId, key, qp_num);
        return KEY_PENDING;
    }

    @Override
    public long keyAddress(int key) {
        return inner.keyAddress(key);
    }

    @Override
    public int revokeKey(long wrId, int key) {
        return post(Work.REVOKE, () -> inner.revokeKey(wrId, key));
    }

    @Override
    public long bytesSent() {
        return faults.posesAsInfiniBand() ? BYTES_UNKNOWN : inner.bytesSent();
    }

    @Override
    public long bytesDelivered() {
        return faults.posesAsInfiniBand() ? BYTES_UNKNOWN : inner.bytesDelivered();
    }

    @Override
    public long bytesReceived() {
        return faults.posesAsInfiniBand() ? BYTES_UNKNOWN : inner.bytesReceived();
    }

    @Override
    public @Nullable StreamSocket socket() {
        return faults.posesAsInfiniBand() ? null : inner.socket();
    }

    @Override
    public boolean addPathSignals(PathSignals signals) {
        return !faults.posesAsInfiniBand() && inner.addPathSignals(signals);
    }

    @Override
    public void toError() {
        inner.toError();
    }

    @Override
    public void drain(long wrId) {
        inner.toError();
        gate.release();
        post(Work.DRAIN, () -> {
            inner.drain(wrId);
            return 0;
        });
    }
}
