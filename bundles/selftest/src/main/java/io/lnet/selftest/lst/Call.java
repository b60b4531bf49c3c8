package io.lnet.selftest.lst;

import io.lnet.api.Errno;
import io.lnet.api.io.Timer;
import io.lnet.api.message.MessageType;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Completion;
import io.lnet.internal.endpoint.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One RPC of this node. Its request, bulk and reply end in any order. It may fail or be aborted while LNet still has its
 * buffers, which go back only when LNet has let go of them all.
 */
final class Call {
    /** Hears once that a call has ended, and never while it is being started. */
    interface Outcome {
        /** The error is the reply's status or what went wrong on the way; the reply is null if none was understood. */
        void ended(int errno, @Nullable Frame reply);
    }

    private final Caller caller;
    private final Pool framePool;
    private final Destination to;
    private final Service service;
    private final Frame request;
    private final @Nullable Bulk bulk;
    private final Outcome outcome;
    private final Timer deadline;
    private final Consumer<Buffer> sinkWaiter = this::sinkGranted;
    private final Consumer<Buffer> framesWaiter = this::send;
    private final List<Long> exposed = new ArrayList<>(2);

    /** The request, and after it the reply. */
    private @Nullable Buffer frames;

    private @Nullable Buffer data;
    private @Nullable Frame reply;
    private int partsWithLnet;
    private boolean ended;

    Call(
            Caller caller,
            Pool framePool,
            Destination to,
            Service service,
            Frame request,
            @Nullable Bulk bulk,
            Outcome outcome) {
        this.caller = caller;
        this.framePool = framePool;
        this.to = to;
        this.service = service;
        this.request = request;
        this.bulk = bulk;
        this.outcome = outcome;
        this.deadline = caller.transport.loop.newTimer(this::expire);
    }

    void start() {
        if (bulk != null && bulk.read()) {
            caller.bulks.sinksFor(bulk).request(sinkWaiter);
            return;
        }
        if (bulk != null) {
            data = caller.bulks.lendPattern(bulk);
        }
        framePool.request(framesWaiter);
    }

    /** Ends a call that has not ended, with no outcome. */
    void abort() {
        ended = true;
        deadline.cancel();
        framePool.withdraw(framesWaiter);
        if (bulk != null) {
            caller.bulks.sinksFor(bulk).withdraw(sinkWaiter);
        }
        for (long id : exposed) {
            if (caller.exposures.withdraw(id)) {
                partsWithLnet--;
            }
        }
        releaseIfFree();
    }

    private void sinkGranted(Buffer buffer) {
        data = BulkMemory.asSink(buffer, Objects.requireNonNull(bulk));
        framePool.request(framesWaiter);
    }

    private void send(Buffer granted) {
        frames = granted;
        Buffer outgoing = new Buffer(granted.slab(), granted.offset(), Frame.BYTES);
        Buffer incoming = new Buffer(granted.slab(), granted.offset() + Frame.BYTES, Frame.BYTES);
        request.putLong(
                Wire.REPLY_ID, expose(MessageType.PUT, incoming, (errno, length) -> replied(incoming, errno, length)));
        if (bulk != null && data != null) {
            int wanted = bulk.length();
            Completion moved = (errno, length) -> partEnded(errno == 0 && length != wanted ? Errno.EBADMSG : errno);
            request.putLong(Wire.BULK_ID, expose(bulk.read() ? MessageType.PUT : MessageType.GET, data, moved));
        }
        request.writeTo(outgoing);
        partsWithLnet++;
        deadline.scheduleAt(caller.transport.loop.nowNs() + to.timeout().toNanos());
        caller.transport.put(new Target(to.node(), service.portal(), service.id, 0, to.source()), outgoing, this::sent);
    }

    private long expose(MessageType access, Buffer buffer, Completion completion) {
        long id = caller.exposures.expose(to.node(), access, buffer, completion);
        exposed.add(id);
        partsWithLnet++;
        return id;
    }

    private void sent(int errno, int length) {
        if (errno == 0) {
            caller.transport.counters.sent++;
        }
        partEnded(errno);
    }

    private void replied(Buffer incoming, int errno, int length) {
        Frame frame = length == Frame.BYTES ? Frame.read(incoming, service.replyType()) : null;
        reply = frame;
        if (frame == null) {
            partEnded(errno == 0 ? Errno.EBADMSG : errno);
        } else {
            partEnded(frame.getInt(Wire.STATUS));
        }
    }

    private void partEnded(int errno) {
        partsWithLnet--;
        if (ended) {
            releaseIfFree();
        } else if (errno != 0) {
            end(errno);
        } else if (partsWithLnet == 0) {
            end(isIntact() ? 0 : Errno.EBADMSG);
        }
    }

    private boolean isIntact() {
        return bulk == null
                || !bulk.read()
                || BulkPattern.isIntact(
                        Objects.requireNonNull(data),
                        bulk.check(),
                        Objects.requireNonNull(reply).order());
    }

    private void expire() {
        caller.transport.counters.expired++;
        end(Errno.ETIMEDOUT);
    }

    private void end(int errno) {
        abort();
        outcome.ended(errno, reply);
    }

    private void releaseIfFree() {
        if (partsWithLnet > 0) {
            return;
        }
        if (frames != null) {
            framePool.giveBack(frames);
        }
        if (bulk != null && data != null) {
            if (bulk.read()) {
                caller.bulks.sinksFor(bulk).giveBack(data);
            } else {
                caller.bulks.returnPattern();
            }
        }
    }
}
