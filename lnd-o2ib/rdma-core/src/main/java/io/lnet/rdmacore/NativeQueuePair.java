package io.lnet.rdmacore;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvWC;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.LogLimiter;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.api.memory.Slab;
import io.lnet.rdmacore.WorkRing.Kind;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.QueuePair;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps account of a queue pair's work, so that every post ends exactly once whatever the device does. Work that is posted
 * in the error state is flushed here, since not every driver does so. If the device does not flush the rest in time, the
 * native queue pair is destroyed, which surely frees its memory, and that work is flushed here too.
 */
final class NativeQueuePair extends QueuePair implements KeyTable.Owner {
    private static final Logger LOG = LoggerFactory.getLogger(NativeQueuePair.class);
    private static final long FLUSH_LIMIT_NS = TimeUnit.SECONDS.toNanos(2);

    private static final long REGISTRATION_RETRY_NS = TimeUnit.MILLISECONDS.toNanos(100);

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
    private final WorkQueue sends;
    private final WorkQueue receives;
    private final KeyTable keys;
    private final Timer flushTimer;
    private final Timer registrationRetry;
    private final LogLimiter logLimiter = new LogLimiter();
    private final int tag;
    private State phase = State.UNCONNECTED;
    private @Nullable Runnable handshake;
    private long drainId;
    private boolean created;
    private boolean reachable;
    private boolean registering;
    private boolean flushOverdue;
    private boolean hardwareGone;
    private boolean askedToEmit;

    /** The calls of workers that a drain must wait for. */
    private int callsUnderWay;

    private boolean keysClosed;

    NativeQueuePair(NativeId id, IbvPd pd, NativeCompletionQueue completions, HardwarePair hardware)
            throws IOException {
        super(0, pd, completions);
        this.id = id;
        this.completions = completions;
        this.hardware = hardware;
        loop = completions.loop();
        domain = completions.device.domain;
        sends = new WorkQueue(this::submitSend, hardware.depths.deviceSends(), completions.sparePosts);
        receives = new WorkQueue(this::submitReceive, hardware.depths.receives(), completions.sparePosts);
        keys = new KeyTable(completions.device, loop, hardware.depths.keys(), this);
        flushTimer = loop.newTimer(() -> {
            if (deviceHasWork()) {
                giveUpOnFlush();
            }
        });
        registrationRetry = loop.newTimer(this::registrationEnded);
        tag = completions.add(this);
        completions.users.join();
        domain.add(keys);
    }

    static int tagOf(long workId) {
        return (int) (workId >>> TAG_SHIFT);
    }

    /** Has the device make it. Posts wait until then. */
    void create() {
        onWorker(() -> {
            try {
                int number = hardware.create(event -> id.getCmChannel().post(id, event));
                return () -> created(number);
            } catch (ErrnoException e) {
                return () -> refused(e.errno());
            }
        });
    }

    /** Starts the handshake once the device has the receives that were posted so far. */
    void afterItsReceives(Runnable start) {
        handshake = start;
        submitWaiting();
    }

    @Override
    public int postRecv(long wrId, Slab slab, long offset, int length) {
        int result = admit(wrId, slab.contains(offset, length), receives, hardware.depths.receives());
        return result != 0
                ? result
                : post(receives, completions.post.set(0, true, slab, offset, length), Kind.RECEIVE, wrId);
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
        if (result != 0) {
            return result;
        }
        Post send = completions
                .post
                .set(Abi.IBV_WR_SEND, signalled, head, headOffset, headLength)
                .withBody(body, bodyOffset, bodyLength);
        return post(sends, send, signalled ? Kind.SEND : Kind.UNSIGNALLED, wrId);
    }

    @Override
    public int postWrite(
            long wrId, Slab slab, long offset, int length, long remoteAddress, int remoteKey, boolean signalled) {
        int result = admitSend(wrId, slab.contains(offset, length));
        if (result != 0) {
            return result;
        }
        Post write = completions
                .post
                .set(Abi.IBV_WR_RDMA_WRITE, signalled, slab, offset, length)
                .withKey(remoteKey, remoteAddress, 0);
        return post(sends, write, signalled ? Kind.WRITE : Kind.UNSIGNALLED, wrId);
    }

    @Override
    public long openKey(long wrId, Slab slab, long offset, int length) {
        return openKey(wrId, slab, offset, length, completions.device.usesMemoryWindows());
    }

    long openKey(long wrId, Slab slab, long offset, int length, boolean asWindow) {
        Loops.check(loop);
        if (hasFailed()) {
            return -Errno.ENOTCONN;
        } else if (wrId < 0 || length < 1 || !slab.contains(offset, length)) {
            return -Errno.EINVAL;
        }
        // Binding is work for the send queue, which takes none before the connection is made.
        return keys.open(wrId, slab, offset, length, asWindow && domain.bindable && phase == State.CONNECTED);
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
        return wrId < 0 ? -Errno.EINVAL : keys.revoke(wrId, key);
    }

    @Override
    public int bind(Key key) {
        Post bind = completions.post.set(Abi.IBV_WR_BIND_MW, false, key.slab, key.offset, key.length);
        return post(sends, bind.withKey(key.value, 0, key.window), Kind.BIND, 0);
    }

    @Override
    public int invalidate(Key key) {
        Post invalidation = completions.post.set(Abi.IBV_WR_LOCAL_INV, true, Slab.EMPTY, 0, 0);
        return post(sends, invalidation.withKey(key.value, 0, 0), Kind.INVALIDATE, key.index);
    }

    @Override
    public void keyWorkEnded() {
        askToEmitIfDue();
    }

    @Override
    public void toError() {
        Loops.check(loop);
        if (!hasFailed()) {
            stopPosting(State.FAILED);
            onWorker(() -> {
                boolean entered = hardware.enterErrorState();
                return () -> awaitFlush(entered);
            });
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

    /** Its user may send from now on. */
    void accepting() {
        if (phase == State.UNCONNECTED) {
            phase = State.CONNECTED;
            state = IBV_QPS_RTS;
        }
    }

    /** The device takes sends from now on. */
    void connected() {
        accepting();
        sends.open();
        submitWaiting();
    }

    void neverConnected() {
        reachable = false;
    }

    /** Whether neither the device nor a peer can touch its memory any more. */
    boolean isHarmless() {
        return !reachable && (keysClosed || keys.isUnused());
    }

    @Override
    public boolean hasFailed() {
        return phase != State.UNCONNECTED && phase != State.CONNECTED;
    }

    /** Takes a completion from the device. Returns whether it filled in one for the user. */
    boolean completed(long workId, int status, int length, IbvWC into) {
        WorkQueue queue = (workId & RECEIVE_BIT) != 0 ? receives : sends;
        if (!queue.ring.skipTo((int) workId)) {
            if (!hardwareGone && logLimiter.allows(loop.nowNs())) {
                LOG.warn(
                        "Queue pair {} ignored a completion with status {} that matches no outstanding post{}",
                        qp_num,
                        status,
                        logLimiter.suppressedNote());
            }
            return false;
        }
        boolean filled = finishOldest(queue.ring, status, length, into);
        if (status != CompletionQueue.STATUS_SUCCESS) {
            toError();
        }
        if (hasFailed()) {
            askToEmitIfDue();
        } else if (queue.hasWaiting()) {
            submitWaiting();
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
        id.destroyQP();
    }

    /** Called once, by the id. */
    void destroy() {
        stopPosting(State.DONE);
        close();
        destroyHardware();
        completions.remove(tag);
    }

    /** The call returns what the loop is to do next. */
    private void onWorker(Supplier<Runnable> call) {
        callsUnderWay++;
        id.betweenEvents(() -> tellLoop(call.get()));
    }

    private void tellLoop(Runnable next) {
        Loops.tell(loop, () -> {
            callsUnderWay--;
            next.run();
            askToEmitIfDue();
        });
    }

    private void created(int number) {
        qp_num = number;
        created = true;
        hardware.queue.start();
        completions.schedule();
        receives.open();
        submitWaiting();
    }

    private void refused(int errno) {
        if (!hasFailed()) {
            handshake = null;
            id.refused(errno);
        }
    }

    private int post(WorkQueue queue, Post post, Kind kind, long wrId) {
        if (!hasFailed()) {
            return queue.post(post, kind, wrId);
        }
        queue.ring.add(kind, wrId, false);
        askToEmitIfDue();
        return 0;
    }

    private int submitSend(Post post, int sequence, boolean signalled) {
        return registerIfNeeded(hardware.send(post, workIdOf(sequence), signalled));
    }

    private int submitReceive(Post post, int sequence, boolean signalled) {
        return registerIfNeeded(hardware.receive(post, workIdOf(sequence) | RECEIVE_BIT));
    }

    /** A registration that fails is tried again, since a shortage may pass and the connection has done nothing wrong. */
    private int registerIfNeeded(int result) {
        if (result == -Errno.EAGAIN && !registering) {
            registering = true;
            Slab slab = hardware.unregistered;
            completions.device.workers.connections.execute(() -> {
                long pauseNs = domain.register(slab).errno() == Errno.EAGAIN ? REGISTRATION_RETRY_NS : 0;
                Loops.tell(loop, () -> registrationRetry.scheduleAt(loop.nowNs() + pauseNs));
            });
        }
        return result;
    }

    private void registrationEnded() {
        registering = false;
        submitWaiting();
    }

    private void submitWaiting() {
        if (hasFailed()) {
            return;
        }
        if (!receives.submitWaiting() || !sends.submitWaiting()) {
            toError();
        } else if (handshake != null && created && !receives.hasWaiting()) {
            reachable = true;
            handshake.run();
            handshake = null;
        }
    }

    private void stopPosting(State next) {
        phase = next;
        state = IBV_QPS_ERR;
        sends.dropWaiting();
        receives.dropWaiting();
    }

    private void awaitFlush(boolean inErrorState) {
        if (hardwareGone) {
            return;
        }
        if (!inErrorState || !postMarker()) {
            giveUpOnFlush();
        } else if (deviceHasWork()) {
            flushTimer.scheduleAt(loop.nowNs() + FLUSH_LIMIT_NS);
        }
    }

    private boolean emitOne(IbvWC into) {
        if (keys.hasUnreported()) {
            Key key = keys.takeUnreported();
            boolean opened = key.opcode == CompletionQueue.OPCODE_KEY_OPENED;
            return fill(into, key.workId, key.status, key.opcode, opened ? key.value : PLACED_UNKNOWN);
        } else if (!sends.ring.isEmpty() || !receives.ring.isEmpty()) {
            WorkRing ring = sends.ring.isEmpty() ? receives.ring : sends.ring;
            return finishOldest(ring, CompletionQueue.STATUS_FLUSHED, 0, into);
        } else if (!keysClosed && !keys.isUnused()) {
            closeKeys();
            return false;
        }
        phase = State.DONE;
        reachable = false;
        return fill(into, drainId, 0, CompletionQueue.OPCODE_DRAINED, 0);
    }

    private void closeKeys() {
        callsUnderWay++;
        id.inTurn(() -> {
            keys.close();
            tellLoop(() -> keysClosed = true);
        });
    }

    private boolean finishOldest(WorkRing ring, int status, int length, IbvWC into) {
        Kind kind = ring.oldestKind();
        long wrId = ring.removeOldest();
        boolean succeeded = status == CompletionQueue.STATUS_SUCCESS;
        if (kind == Kind.BIND && !succeeded && status != CompletionQueue.STATUS_FLUSHED) {
            LOG.warn("Queue pair {} failed to bind a memory window, with status {}", qp_num, status);
        }
        return switch (kind) {
            case RECEIVE -> fill(into, wrId, status, CompletionQueue.OPCODE_RECV, length);
            case SEND -> fill(into, wrId, status, CompletionQueue.OPCODE_SEND, length);
            case WRITE -> fill(into, wrId, status, CompletionQueue.OPCODE_RDMA_WRITE, length);
            case UNSIGNALLED -> !succeeded && fill(into, wrId, status, CompletionQueue.OPCODE_SEND, length);
            case INVALIDATE ->
                fill(
                        into,
                        keys.invalidated((int) wrId, succeeded),
                        status,
                        CompletionQueue.OPCODE_KEY_REVOKED,
                        PLACED_UNKNOWN);
            case BIND, MARKER -> false;
        };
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
        boolean flushed = hasFailed() && callsUnderWay == 0 && !deviceHasWork() && !flushOverdue;
        boolean hasWork = !sends.ring.isEmpty() || !receives.ring.isEmpty();
        return keys.hasUnreported() || (flushed && (hasWork || (phase == State.DRAINING && !keys.awaitsWorkers())));
    }

    private void askToEmitIfDue() {
        if (!askedToEmit && (flushOverdue || hasOwnCompletion())) {
            askedToEmit = true;
            completions.askToEmit(this);
        }
    }

    private boolean postMarker() {
        if (!sends.ring.deviceHasWork()) {
            return true;
        }
        Post marker = completions.post.set(Abi.IBV_WR_RDMA_WRITE, true, Slab.EMPTY, 0, 0);
        if (hardware.send(marker.withKey(0, 0, 0), workIdOf(sends.ring.nextToSubmit()), true) != 0) {
            return false;
        }
        sends.ring.insertMarker();
        return true;
    }

    private void giveUpOnFlush() {
        flushOverdue = true;
        askToEmitIfDue();
    }

    private void destroyHardware() {
        flushOverdue = false;
        flushTimer.cancel();
        if (hardwareGone) {
            return;
        }
        hardwareGone = true;
        // A bound window of type 2A would keep the queue pair from being destroyed.
        closeKeys();
        onWorker(() -> {
            domain.remove(keys);
            hardware.destroy();
            completions.users.leave();
            return this::hardwareDestroyed;
        });
    }

    private void hardwareDestroyed() {
        reachable = false;
        hardware.queue.giveBack(hardware.depths.completions(), deviceHasWork());
        completions.schedule();
        sends.ring.takeBackFromDevice();
        receives.ring.takeBackFromDevice();
    }

    private boolean deviceHasWork() {
        return sends.ring.deviceHasWork() || receives.ring.deviceHasWork();
    }

    private boolean isClosedToWork() {
        return phase == State.DRAINING || phase == State.DONE;
    }

    private int admitSend(long wrId, boolean inRange) {
        return admit(wrId, inRange && phase != State.UNCONNECTED, sends, hardware.depths.sends());
    }

    private int admit(long wrId, boolean valid, WorkQueue queue, int depth) {
        Loops.check(loop);
        if (isClosedToWork()) {
            return -Errno.ENOTCONN;
        } else if (wrId < 0 || !valid) {
            return -Errno.EINVAL;
        }
        return queue.ring.usersWork() < depth ? 0 : -Errno.ENOMEM;
    }

    private long workIdOf(int sequence) {
        return (long) tag << TAG_SHIFT | Integer.toUnsignedLong(sequence);
    }
}
