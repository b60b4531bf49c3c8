package io.lnet.rdmacore;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvWC;
import io.lnet.api.Errno;
import io.lnet.api.LogLimiter;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.api.memory.Slab;
import io.lnet.rdmacore.WorkRing.Kind;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.QueuePair;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps account of a queue pair's work, so that every post ends exactly once whatever the device does. Work that is posted
 * in the error state is flushed here, since not every driver does so. If the device does not flush the rest in time, the
 * native queue pair is destroyed, which surely frees its memory, and that work is flushed here too.
 */
final class NativeQueuePair extends QueuePair implements KeyTable.Binder {
    private static final Logger LOG = LoggerFactory.getLogger(NativeQueuePair.class);
    private static final long FLUSH_LIMIT_NS = TimeUnit.SECONDS.toNanos(2);

    // The device's work id is the pair's tag, this bit, and the sequence number in its ring.
    private static final long RECEIVE_BIT = 1L << Integer.SIZE;
    private static final int TAG_SHIFT = Integer.SIZE + 1;

    private enum State {
        UNCONNECTED,
        CONNECTED,
        FAILED,
        DRAINING,
        DONE
    }

    private final NativeId id;
    private final NativeCompletionQueue completions;
    private final EventLoop loop;
    private final Domain domain;
    private final HardwarePair hardware;
    private final WorkRing sends;
    private final WorkRing receives;
    private final KeyTable keys;
    private final Timer flushTimer;
    private final LogLimiter logLimiter = new LogLimiter();
    private final int tag;
    private State phase = State.UNCONNECTED;
    private long drainId;
    private boolean flushOverdue;
    private boolean hardwareGone;
    private boolean askedToEmit;

    NativeQueuePair(NativeId id, IbvPd pd, NativeCompletionQueue completions, HardwarePair hardware)
            throws IOException {
        super(hardware.number, pd, completions);
        this.id = id;
        this.completions = completions;
        this.hardware = hardware;
        loop = completions.loop();
        domain = completions.device.domain;
        sends = new WorkRing(hardware.depths.sendQueue(), 0);
        receives = new WorkRing(hardware.depths.receives(), 0);
        keys = new KeyTable(domain, hardware.depths.keys(), this);
        flushTimer = loop.newTimer(() -> {
            if (deviceHasWork()) {
                giveUpOnFlush();
            }
        });
        tag = completions.add(this);
        domain.add(keys);
        domain.adapter.follow(hardware.pointer, event -> id.getCmChannel().post(id, event));
    }

    static int tagOf(long workId) {
        return (int) (workId >>> TAG_SHIFT);
    }

    @Override
    public int postRecv(long wrId, Slab slab, long offset, int length) {
        int result = admit(wrId, slab.contains(offset, length), receives, hardware.depths.receives());
        if (result == 0 && !hasFailed()) {
            result = hardware.addRange(slab, offset, length);
            result = result != 0 ? result : hardware.receive(nextId(receives) | RECEIVE_BIT);
        }
        return record(result, receives, Kind.RECEIVE, wrId);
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
        int result = admitSend(wrId, head.contains(headOffset, headLength) && body.contains(bodyOffset, bodyLength));
        if (result == 0 && !hasFailed()) {
            int flags = flagsOf(signalled);
            long length = (long) headLength + bodyLength;
            if (length > 0 && length <= hardware.inlineBytes) {
                flags |= Abi.IBV_SEND_INLINE;
                result = hardware.addInline(head, headOffset, headLength, body, bodyOffset, bodyLength);
            } else {
                result = hardware.addRange(head, headOffset, headLength);
                result = result != 0 ? result : hardware.addRange(body, bodyOffset, bodyLength);
            }
            result = result != 0 ? result : hardware.send(nextId(sends), flags);
        }
        return record(result, sends, Kind.SEND, wrId);
    }

    @Override
    public int postWrite(
            long wrId, Slab slab, long offset, int length, long remoteAddress, int remoteKey, boolean signalled) {
        int result = admitSend(wrId, slab.contains(offset, length));
        if (result == 0 && !hasFailed()) {
            result = hardware.addRange(slab, offset, length);
            result = result != 0 ? result : hardware.write(nextId(sends), remoteAddress, remoteKey, flagsOf(signalled));
        }
        return record(result, sends, Kind.WRITE, wrId);
    }

    @Override
    public long openKey(Slab slab, long offset, int length) {
        return openKey(slab, offset, length, domain.adapter.windows() == WindowProbe.Verdict.WORKING);
    }

    long openKey(Slab slab, long offset, int length, boolean asWindow) {
        Loops.check(loop);
        if (hasFailed()) {
            return -Errno.ENOTCONN;
        } else if (length < 1 || !slab.contains(offset, length)) {
            return -Errno.EINVAL;
        }
        // Binding is work for the send queue, which takes none before the connection is made.
        return keys.open(slab, offset, length, asWindow && domain.bindable && phase == State.CONNECTED);
    }

    boolean isWindow(int key) {
        return keys.isWindow(key);
    }

    @Override
    public long keyAddress(int key) {
        return keys.addressOf(key);
    }

    @Override
    public int revokeKey(long wrId, int key) {
        Loops.check(loop);
        if (isClosedToWork()) {
            return -Errno.ENOTCONN;
        }
        int result = wrId < 0 ? -Errno.EINVAL : keys.revoke(wrId, key, !hasFailed());
        askToEmitIfDue();
        return result;
    }

    @Override
    public int bind(long window, int key, long region, long address, int length) {
        hardware.begin();
        return record(hardware.bind(nextId(sends), window, key, region, address, length), sends, Kind.BIND, 0);
    }

    @Override
    public int invalidate(int index, int key) {
        hardware.begin();
        return record(hardware.invalidate(nextId(sends), key), sends, Kind.INVALIDATE, index);
    }

    @Override
    public void toError() {
        Loops.check(loop);
        if (hasFailed()) {
            return;
        }
        phase = State.FAILED;
        state = IBV_QPS_ERR;
        if (!hardware.enterErrorState() || !postMarker()) {
            giveUpOnFlush();
        } else if (deviceHasWork()) {
            flushTimer.scheduleAt(loop.nowNs() + FLUSH_LIMIT_NS);
        }
    }

    @Override
    public void drain(long wrId) {
        toError();
        if (phase == State.FAILED) {
            phase = State.DRAINING;
            drainId = wrId;
            askToEmitIfDue();
        }
    }

    void connected() {
        if (phase == State.UNCONNECTED) {
            phase = State.CONNECTED;
            state = IBV_QPS_RTS;
        }
    }

    boolean hasFailed() {
        return phase != State.UNCONNECTED && phase != State.CONNECTED;
    }

    /** Takes a completion from the device. Returns whether it filled in one for the user. */
    boolean completed(long workId, int status, int length, IbvWC into) {
        WorkRing ring = (workId & RECEIVE_BIT) != 0 ? receives : sends;
        if (!ring.skipTo((int) workId)) {
            if (!hardwareGone && logLimiter.allows(loop.nowNs())) {
                LOG.warn(
                        "Queue pair {} ignored a completion with status {} that matches no outstanding post{}",
                        qp_num,
                        status,
                        logLimiter.suppressedNote());
            }
            return false;
        }
        boolean filled = finishOldest(ring, status, length, into);
        if (status != CompletionQueue.STATUS_SUCCESS) {
            toError();
        }
        if (hasFailed()) {
            askToEmitIfDue();
        }
        return filled;
    }

    /** Fills in the completions that do not come from the device. Returns the index after the last. */
    int emit(IbvWC[] into, int from) {
        askedToEmit = false;
        // What the device did complete goes first.
        if (flushOverdue && hardware.queue.isQuiet()) {
            destroyHardware();
        }
        int filled = from;
        while (filled < into.length && hasOwnCompletion()) {
            filled += emitOne(into[filled]) ? 1 : 0;
        }
        askToEmitIfDue();
        return filled;
    }

    void destroyThroughId() {
        id.destroyQueuePair();
    }

    /** Called once, by the id. */
    void destroy() {
        phase = State.DONE;
        state = IBV_QPS_ERR;
        close();
        destroyHardware();
        completions.remove(tag);
    }

    private boolean emitOne(IbvWC into) {
        if (keys.hasRevoked()) {
            return fill(into, keys.takeRevoked(), 0, CompletionQueue.OPCODE_KEY_REVOKED, PLACED_UNKNOWN);
        } else if (!sends.isEmpty() || !receives.isEmpty()) {
            return finishOldest(sends.isEmpty() ? receives : sends, CompletionQueue.STATUS_FLUSHED, 0, into);
        }
        phase = State.DONE;
        keys.killAll();
        return fill(into, drainId, 0, CompletionQueue.OPCODE_DRAINED, 0);
    }

    private boolean finishOldest(WorkRing ring, int status, int length, IbvWC into) {
        Kind kind = ring.oldestKind();
        long wrId = ring.removeOldest();
        if (kind == Kind.RECEIVE) {
            return fill(into, wrId, status, CompletionQueue.OPCODE_RECV, length);
        } else if (kind == Kind.SEND || kind == Kind.WRITE) {
            int opcode = kind == Kind.SEND ? CompletionQueue.OPCODE_SEND : CompletionQueue.OPCODE_RDMA_WRITE;
            return fill(into, wrId, status, opcode, length);
        } else if (kind == Kind.INVALIDATE) {
            long revocationId = keys.invalidated((int) wrId, status == CompletionQueue.STATUS_SUCCESS);
            return fill(into, revocationId, status, CompletionQueue.OPCODE_KEY_REVOKED, PLACED_UNKNOWN);
        } else if (kind == Kind.BIND && status != CompletionQueue.STATUS_FLUSHED) {
            LOG.warn("Queue pair {} failed to bind a memory window, with status {}", qp_num, status);
        }
        return false;
    }

    private boolean fill(IbvWC into, long wrId, int status, int opcode, int length) {
        into.setWr_id(wrId);
        into.setStatus(status);
        into.setOpcode(opcode);
        into.setByte_len(length);
        into.setQp_num(qp_num);
        into.setVendor_err(0);
        return true;
    }

    private boolean hasOwnCompletion() {
        if (phase == State.DONE) {
            return false;
        }
        boolean flushed = hasFailed() && !deviceHasWork() && !flushOverdue;
        return keys.hasRevoked() || (flushed && (phase == State.DRAINING || !sends.isEmpty() || !receives.isEmpty()));
    }

    private void askToEmitIfDue() {
        if (!askedToEmit && (flushOverdue || hasOwnCompletion())) {
            askedToEmit = true;
            completions.askToEmit(this);
        }
    }

    private boolean postMarker() {
        if (!sends.deviceHasWork()) {
            return true;
        }
        hardware.begin();
        if (hardware.write(nextId(sends), 0, 0, Abi.IBV_SEND_SIGNALED) != 0) {
            return false;
        }
        sends.add(Kind.MARKER, 0, true);
        return true;
    }

    private void giveUpOnFlush() {
        flushOverdue = true;
        askToEmitIfDue();
    }

    private void destroyHardware() {
        flushOverdue = false;
        flushTimer.cancel();
        if (!hardwareGone) {
            hardwareGone = true;
            // A bound window of type 2A would keep the queue pair from being destroyed.
            keys.killAll();
            domain.remove(keys);
            hardware.destroy(deviceHasWork());
            sends.takeBackFromDevice();
            receives.takeBackFromDevice();
        }
    }

    private boolean deviceHasWork() {
        return sends.deviceHasWork() || receives.deviceHasWork();
    }

    private boolean isClosedToWork() {
        return phase == State.DRAINING || phase == State.DONE;
    }

    private int admitSend(long wrId, boolean inRange) {
        return admit(wrId, inRange && phase != State.UNCONNECTED, sends, hardware.depths.sends());
    }

    private int admit(long wrId, boolean valid, WorkRing ring, int depth) {
        Loops.check(loop);
        hardware.begin();
        if (isClosedToWork()) {
            return -Errno.ENOTCONN;
        } else if (wrId < 0 || !valid) {
            return -Errno.EINVAL;
        }
        return ring.usersWork() < depth ? 0 : -Errno.ENOMEM;
    }

    private int record(int result, WorkRing ring, Kind kind, long wrId) {
        if (result == 0) {
            ring.add(kind, wrId, !hasFailed());
            if (hasFailed()) {
                askToEmitIfDue();
            }
        }
        return result;
    }

    private long nextId(WorkRing ring) {
        return (long) tag << TAG_SHIFT | Integer.toUnsignedLong(ring.nextSequence());
    }

    private static int flagsOf(boolean signalled) {
        return signalled ? Abi.IBV_SEND_SIGNALED : 0;
    }
}
