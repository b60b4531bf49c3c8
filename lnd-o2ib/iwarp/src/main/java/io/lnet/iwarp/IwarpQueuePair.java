package io.lnet.iwarp;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQPInitAttr;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.PathSignals;
import io.lnet.api.io.SocketHandler;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.memory.Slab;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.QpInitAttr;
import io.lnet.verbs.QueuePair;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The work queues and keys of one connection, and the owner of its socket once MPA is done. */
final class IwarpQueuePair extends QueuePair implements SocketHandler {
    private record Stream(StreamSocket socket, Sender sender, Receiver receiver) {}

    private final IwarpId id;
    private final Workspace workspace;
    private final IwarpCompletionQueue cq;
    private final boolean signalAll;
    private final Ring<Work> sends = new Ring<>(Work::new);
    private final Ring<Work> receives = new Ring<>(Work::new);
    private final KeyTable keys;
    private @Nullable Stream stream;

    /** Kept after the stream has ended, for the completions that are still to be polled. */
    private @Nullable StreamSocket socket;

    private int freeSends;
    private int freeReceives;
    private int freeKeys;
    private int unreportedSends;
    private int lastMsn;
    private boolean drained;

    private IwarpQueuePair(IwarpId id, Workspace workspace, IbvPd pd, IwarpCompletionQueue cq, IbvQPInitAttr attr)
            throws IOException {
        super(((IwarpDevice) id.getVerbs()).nextQpNumber(), pd, cq);
        this.id = id;
        this.workspace = workspace;
        this.cq = cq;
        signalAll = attr.getSq_sig_all() != 0;
        freeSends = attr.cap().getMax_send_wr();
        freeReceives = attr.cap().getMax_recv_wr();
        freeKeys = QpInitAttr.maxKeysOf(attr);
        keys = new KeyTable(qp_num);
    }

    static IwarpQueuePair create(IwarpId id, Workspace workspace, IbvPd pd, IbvQPInitAttr attr) throws IOException {
        if (!(attr.getSend_cq() instanceof IwarpCompletionQueue cq)
                || !cq.equals(attr.getRecv_cq())
                || !cq.isOpen()
                || !cq.loop().equals(workspace.loop)
                || !cq.getContext().equals(id.getVerbs())
                || !pd.getContext().equals(id.getVerbs())
                || attr.getQp_type() != IBV_QPT_RC) {
            throw new ErrnoException(
                    "create a queue pair that is not RC with one completion queue of its id's device and loop",
                    Errno.EINVAL);
        }
        checkLimit("sends", attr.cap().getMax_send_wr(), IwarpDevice.MAX_QUEUE_DEPTH);
        checkLimit("receives", attr.cap().getMax_recv_wr(), IwarpDevice.MAX_QUEUE_DEPTH);
        checkLimit("keys", QpInitAttr.maxKeysOf(attr), KeyTable.MAX_KEYS);
        IwarpQueuePair qp = new IwarpQueuePair(id, workspace, pd, cq, attr);
        cq.countQueuePairs(1);
        return qp;
    }

    @Override
    public int postRecv(long wrId, Slab slab, long offset, int length) {
        if (wrId < 0 || !slab.contains(offset, length)) {
            return -Errno.EINVAL;
        }
        if (drained || freeReceives == 0) {
            return drained ? -Errno.ENOTCONN : -Errno.ENOMEM;
        }
        freeReceives--;
        receives.add().set(wrId, Fpdu.SEND, slab.memory(), offset, length);
        if (state == IBV_QPS_ERR) {
            flushWork();
        } else if (stream != null) {
            stream.receiver.receivePosted();
        }
        return 0;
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
        int refusal = checkSend(
                wrId,
                head.contains(headOffset, headLength)
                        && body.contains(bodyOffset, bodyLength)
                        && headLength <= Integer.MAX_VALUE - bodyLength);
        if (refusal == 0) {
            Work work = sends.add().set(wrId, Fpdu.SEND, head.memory(), headOffset, headLength);
            work.body = body.memory();
            work.bodyOffset = bodyOffset;
            work.length += bodyLength;
            work.msn = ++lastMsn;
            submit(work, signalled);
        }
        return refusal;
    }

    @Override
    public int postWrite(
            long wrId, Slab slab, long offset, int length, long remoteAddress, int remoteKey, boolean signalled) {
        int refusal = checkSend(wrId, slab.contains(offset, length));
        if (refusal == 0) {
            Work work = sends.add().set(wrId, Fpdu.WRITE, slab.memory(), offset, length);
            work.remoteAddress = remoteAddress;
            work.remoteKey = remoteKey;
            submit(work, signalled);
        }
        return refusal;
    }

    @Override
    public long openKey(long wrId, Slab slab, long offset, int length) {
        if (length == 0 || !slab.contains(offset, length)) {
            return -Errno.EINVAL;
        }
        if (state == IBV_QPS_ERR || freeKeys == 0) {
            return state == IBV_QPS_ERR ? -Errno.ENOTCONN : -Errno.ENOMEM;
        }
        freeKeys--;
        return Integer.toUnsignedLong(keys.open(slab.memory(), offset, length));
    }

    @Override
    public long keyAddress(int key) {
        KeyTable.Key found = keys.find(key);
        return found == null ? 0 : found.offset;
    }

    @Override
    public int revokeKey(long wrId, int key) {
        if (drained) {
            return -Errno.ENOTCONN;
        }
        KeyTable.Key found = keys.find(key);
        if (found == null || wrId < 0) {
            return -Errno.EINVAL;
        }
        cq.add(this, wrId, CompletionQueue.STATUS_SUCCESS, CompletionQueue.OPCODE_KEY_REVOKED, found.placed, 1);
        keys.close(found);
        return 0;
    }

    @Override
    public long bytesSent() {
        return stream == null ? 0 : stream.sender.writtenBytes();
    }

    @Override
    public long bytesDelivered() {
        return stream == null ? 0 : bytesSent() - (stream.socket.writtenBytes() - stream.socket.deliveredBytes());
    }

    @Override
    public long bytesReceived() {
        return stream == null ? 0 : stream.receiver.readBytes();
    }

    @Override
    public @Nullable StreamSocket socket() {
        return socket;
    }

    @Override
    public boolean addPathSignals(PathSignals signals) {
        if (stream != null) {
            stream.socket.addPathSignals(signals);
        }
        return true;
    }

    @Override
    public void toError() {
        if (state == IBV_QPS_ERR) {
            return;
        }
        state = IBV_QPS_ERR;
        if (stream != null) {
            stream.receiver.stop();
            stream.socket.close();
            stream = null;
        }
        id.queuePairEnded();
        flushWork();
    }

    @Override
    public void drain(long wrId) {
        if (!drained) {
            toError();
            drained = true;
            cq.add(this, wrId, CompletionQueue.STATUS_SUCCESS, CompletionQueue.OPCODE_DRAINED, 0, 0);
        }
    }

    @Override
    public void onReadable() {
        try {
            if (stream != null) {
                stream.receiver.read();
            }
        } catch (RuntimeException e) {
            failLocally(e);
        }
    }

    @Override
    public void onWritable() {
        try {
            if (stream != null) {
                stream.sender.flush();
            }
        } catch (RuntimeException e) {
            failLocally(e);
        }
    }

    @Override
    public void onError(int errno) {
        toError();
    }

    Ring<Work> sends() {
        return sends;
    }

    Ring<Work> receives() {
        return receives;
    }

    KeyTable keys() {
        return keys;
    }

    void allowSends() {
        state = IBV_QPS_RTS;
    }

    /** Takes over the socket. A responder's work waits for the first FPDU, since only that shows the initiator is ready. */
    void start(StreamSocket socket, boolean crc, boolean initiator, boolean expectsReadySend) {
        allowSends();
        this.socket = socket;
        int segmentBytes = ((IwarpDevice) id.getVerbs()).settings().segmentBytes();
        stream = new Stream(
                socket,
                new Sender(this, socket, workspace, crc, segmentBytes, !initiator),
                new Receiver(this, socket, workspace, crc, expectsReadySend));
        socket.attach(workspace.loop, this);
    }

    void fpduReceived() {
        if (stream != null) {
            stream.sender.release();
        }
    }

    /** Ends the oldest send or write, which ended at that place in the socket's stream. */
    void completeSend(int status, long endsAt) {
        Work work = sends.remove();
        unreportedSends++;
        if (work.signalled || status != CompletionQueue.STATUS_SUCCESS) {
            cq.add(this, work.wrId, status, work.completionOpcode(), (int) endsAt, unreportedSends);
            unreportedSends = 0;
        }
    }

    /** Ends the oldest receive. */
    void completeReceive(int status, int length) {
        cq.add(this, receives.remove().wrId, status, CompletionQueue.OPCODE_RECV, length, 1);
    }

    void polled(int opcode, int slots) {
        switch (opcode) {
            case CompletionQueue.OPCODE_RECV -> freeReceives += slots;
            case CompletionQueue.OPCODE_KEY_REVOKED -> freeKeys += slots;
            default -> freeSends += slots;
        }
    }

    /** Tells the peer of its fault, and ends the connection. */
    void terminate(TerminateCode code, byte[] faultyHeader) {
        if (stream != null) {
            stream.sender.sendTerminate(code.payload(faultyHeader));
        }
        fail(code.event(), code.describe());
    }

    void terminatedByPeer(int code) {
        fail(AsyncEvent.QP_FATAL, "the peer sent a Terminate: " + TerminateCode.describe(code));
    }

    void destroy() {
        toError();
        drained = true;
        cq.countQueuePairs(-1);
        close();
    }

    /** Posted memory was freed. Readiness is level-triggered, so going on would fail for ever. */
    private void failLocally(RuntimeException cause) {
        if (stream != null && stream.sender.isBetweenFpdus()) {
            stream.sender.sendTerminate(TerminateCode.LOCAL_FAILURE.payload(new byte[0]));
        }
        fail(AsyncEvent.QP_FATAL, "a local failure: " + cause);
    }

    private void fail(AsyncEvent event, String why) {
        workspace.warnClosing(id.getDestination(), why);
        id.getCmChannel().post(id, event);
        toError();
    }

    private int checkSend(long wrId, boolean rangesFit) {
        if (wrId < 0 || !rangesFit || state == IBV_QPS_INIT) {
            return -Errno.EINVAL;
        }
        if (drained) {
            return -Errno.ENOTCONN;
        }
        return freeSends == 0 ? -Errno.ENOMEM : 0;
    }

    private void submit(Work work, boolean signalled) {
        work.signalled = signalled || signalAll;
        freeSends--;
        if (state == IBV_QPS_ERR) {
            flushWork();
        } else if (stream != null) {
            stream.sender.workAdded();
        }
    }

    private void flushWork() {
        while (!sends.isEmpty()) {
            completeSend(CompletionQueue.STATUS_FLUSHED, 0);
        }
        while (!receives.isEmpty()) {
            completeReceive(CompletionQueue.STATUS_FLUSHED, 0);
        }
    }

    private static void checkLimit(String what, int wanted, int limit) throws ErrnoException {
        if (wanted < 0 || wanted > limit) {
            throw new ErrnoException(
                    "create a queue pair for " + wanted + " " + what + " (at most " + limit + ")", Errno.EINVAL);
        }
    }
}
