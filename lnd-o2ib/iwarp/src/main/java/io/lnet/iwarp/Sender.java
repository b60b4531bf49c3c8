package io.lnet.iwarp;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.StreamSocket;
import io.lnet.verbs.CompletionQueue;
import java.lang.foreign.MemorySegment;

/**
 * Writes a queue pair's sends and writes to its socket. It keeps only its place in the oldest work, and lays the FPDUs out
 * anew for each write.
 */
final class Sender {
    private static final int WRITE_BUDGET_BYTES = 1024 * 1024;

    /** Less, because the sums of whatever the socket does not take are computed again. */
    private static final int CRC_WRITE_BUDGET_BYTES = 128 * 1024;

    private final IwarpQueuePair qp;
    private final Ring<Work> queue;
    private final StreamSocket socket;
    private final EventLoop loop;
    private final Gather gather;
    private final int segmentBytes;
    private final int budgetBytes;
    private final Runnable deferredFlush;
    private boolean held;
    private boolean deferred;
    private boolean awaitsRoom;
    private int payloadSent;
    private int fpduSent;
    private long writtenBytes;

    /** A held sender writes nothing until {@link #release}. */
    Sender(IwarpQueuePair qp, StreamSocket socket, Workspace workspace, boolean crc, int segmentBytes, boolean held) {
        this.qp = qp;
        this.socket = socket;
        this.segmentBytes = segmentBytes;
        this.held = held;
        queue = qp.sends();
        loop = workspace.loop;
        gather = new Gather(workspace, crc);
        budgetBytes = crc ? CRC_WRITE_BUDGET_BYTES : WRITE_BUDGET_BYTES;
        deferredFlush = () -> {
            deferred = false;
            qp.onWritable();
        };
    }

    void release() {
        if (held) {
            held = false;
            workAdded();
        }
    }

    void workAdded() {
        if (!held && !deferred && !awaitsRoom) {
            deferred = true;
            loop.defer(deferredFlush);
        }
    }

    /** Writes once; the rest waits its turn among the loop's other sockets. */
    void flush() {
        if (!queue.isEmpty()) {
            int count = socket.write(layOut());
            if (count < 0) {
                qp.onError(-count);
                return;
            }
            advance(count);
        }
        if (awaitsRoom == queue.isEmpty()) {
            awaitsRoom = !awaitsRoom;
            socket.wantWrite(awaitsRoom);
        }
    }

    long writtenBytes() {
        return writtenBytes;
    }

    /** Whether a Terminate can go without touching the memory of any work. */
    boolean isBetweenFpdus() {
        return fpduSent == 0;
    }

    /** Sends a Terminate behind the rest of the FPDU under way, as far as the socket takes it without waiting. */
    void sendTerminate(byte[] payload) {
        Work terminate = new Work().set(0, Fpdu.TERMINATE, MemorySegment.ofArray(payload), 0, payload.length);
        terminate.msn = 1;
        int sent = fpduSent;
        while (true) {
            gather.begin(sent);
            if (fpduSent > 0) {
                gather.add(queue.get(0), payloadSent, payloadAt(queue.get(0), payloadSent));
            }
            gather.add(terminate, 0, payload.length);
            IoVector rest = gather.finish();
            int count = socket.write(rest);
            if (count <= 0 || count == rest.totalBytes()) {
                return;
            }
            sent += count;
        }
    }

    private IoVector layOut() {
        gather.begin(fpduSent);
        int index = 0;
        int offset = payloadSent;
        // The budget is exceeded rather than met, so that a 1 MiB WRITE and the SEND behind it go out together.
        for (int bytes = 0; index < queue.size() && bytes <= budgetBytes && gather.hasRoom(); ) {
            Work work = queue.get(index);
            int payload = payloadAt(work, offset);
            gather.add(work, offset, payload);
            bytes += payload;
            offset += payload;
            if (offset == work.length) {
                index++;
                offset = 0;
            }
        }
        return gather.finish();
    }

    private void advance(int written) {
        writtenBytes += written;
        fpduSent += written;
        while (fpduSent > 0) {
            Work work = queue.get(0);
            int payload = payloadAt(work, payloadSent);
            int fpduBytes = work.headerBytes() + payload + Fpdu.trailerBytes(payload);
            if (fpduSent < fpduBytes) {
                return;
            }
            fpduSent -= fpduBytes;
            payloadSent += payload;
            if (payloadSent == work.length) {
                payloadSent = 0;
                qp.completeSend(CompletionQueue.STATUS_SUCCESS, socket.writtenBytes() - fpduSent);
            }
        }
    }

    private int payloadAt(Work work, int offset) {
        return Math.min(segmentBytes, work.length - offset);
    }
}
