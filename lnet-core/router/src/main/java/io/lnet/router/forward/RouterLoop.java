package io.lnet.router.forward;

import io.lnet.api.Errno;
import io.lnet.api.NidView;
import io.lnet.api.io.EventLoop;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.internal.admin.Mistakes;
import io.lnet.internal.host.RouterPlatform;
import io.lnet.router.errors.BrokenInvariant;
import io.lnet.router.errors.MistakeLog;
import io.lnet.router.health.HealthRules;
import io.lnet.router.path.PathSelection;
import io.lnet.router.policy.Policies;
import io.lnet.router.table.Tables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The router's state on one event loop, and the life of the messages whose home it is. Only that loop may call. */
public final class RouterLoop {
    final MessageTimes times = new MessageTimes();

    /** Or -1 if it may run on any. */
    final int numaNode;

    final PipePool pipes;
    final HoldingMemory holding;
    final Bursts bursts;
    final LinkWatch watch;
    final PathWatch pathWatch;
    final SocketWatch socketWatch;
    final HealthRules health;

    final Upcalls upcalls;
    private final EventLoop events;
    private final MistakeLog mistakes;
    private final Forwarding forwarding;
    private final Tables tables;
    private final LoopCounters counters;
    private final BufferPools pools;
    private final Map<BufferSize, BufferCache> caches = new EnumMap<>(BufferSize.class);
    private final LoopObservers observers;
    private final Inbound inbound;
    private final Outbound outbound;
    private final ArrayDeque<Transit> spare = new ArrayDeque<>();
    private final ArrayDeque<Runnable> ready = new ArrayDeque<>();
    private final Runnable drain = this::drain;
    private boolean drainDeferred;

    /** What every loop of a node is built from. */
    public record Parts(
            RouterPlatform platform,
            Tables tables,
            FaultRules faults,
            Policies policies,
            HealthRules health,
            Upcalls upcalls) {}

    private RouterLoop(Parts parts, EventLoop events, List<RouterLoop> all) {
        this.events = events;
        this.tables = parts.tables();
        int index = events.index();
        numaNode = parts.platform().placement().ofLoop(index).numaNode();
        counters = new LoopCounters(events);
        observers = new LoopObservers(events);
        health = parts.health();
        upcalls = parts.upcalls();
        mistakes = new MistakeLog(events);
        pools = all.isEmpty() ? new BufferPools(parts, this, all) : all.getFirst().pools;
        for (BufferSize size : BufferSize.values()) {
            caches.put(size, new BufferCache(this, pools.get(size)));
        }
        watch = new LinkWatch(events, pools.patience);
        pathWatch = new PathWatch(events, tables, parts.upcalls());
        socketWatch = new SocketWatch(this);
        pipes = new PipePool(parts.platform().sockets(), events, tables);
        holding = new HoldingMemory(this, parts.platform().memory(), all.isEmpty() ? null : all.getFirst().holding);

        PathSelection paths = new PathSelection(
                parts.tables(),
                events,
                parts.policies().on(index),
                parts.platform().interfaces());
        outbound = new Outbound(parts, events, counters, paths, all);
        bursts = new Bursts(parts, this, all, paths.soleWay());
        inbound = new Inbound(parts, events, counters);
        forwarding = new Forwarding(tables, events, outbound);
    }

    /** One for each of the platform's loops. */
    public static List<RouterLoop> createAll(Parts parts) {
        List<RouterLoop> all = new ArrayList<>();
        for (EventLoop events : parts.platform().loops()) {
            all.add(new RouterLoop(parts, events, all));
        }
        return Collections.unmodifiableList(all);
    }

    /** Any thread may call. */
    public EventLoop events() {
        return events;
    }

    public LoopCounters counters() {
        return counters;
    }

    /** Counts the messages that TCP has had acknowledged since the last look. */
    public void settleCounts() {
        socketWatch.settleAll();
    }

    public LoopObservers observers() {
        return observers;
    }

    public BufferPools pools() {
        return pools;
    }

    /** A blank message. Give it a header, a path and an owner, and {@link #send} it. */
    public Transit newMessage() {
        Transit message = spare.pollLast();
        if (message == null) {
            message = new Transit(this);
        }
        message.reset();
        counters.messageTaken();
        return message;
    }

    public void send(Transit message) {
        outbound.dispatch(message);
    }

    /** The error with which a fault rule ends a message to this node itself, or 0. */
    public int faultOfLoopBack(Header header) {
        return outbound.faultOfLoopBack(header);
    }

    /** Gives the pools, and its part of the NIs and peers, the credits that are configured now. */
    public void resize() {
        pools.reviewSoon();
        forwarding.releaseLimited();
        tables.topology().nis().forEach(ni -> ni.resize(events.index()));
        tables.peers().resize(events.index());
    }

    /** Lets the arrivals go on whose delay rule is gone, and those that a limit holds. */
    public void releaseDelayed() {
        inbound.delayed().release();
        forwarding.releaseLimited();
    }

    /** Once its lanes have closed. */
    public void close() {
        holdReplies(false);
        bursts.close();
    }

    /** From now on the replies of Lustre's servers wait in the router, or go on again. */
    public void holdReplies(boolean hold) {
        forwarding.holdReplies(hold);
    }

    BufferCache cacheFor(Transit message) {
        return Objects.requireNonNull(caches.get(BufferSize.forPayload(message.header.payloadLength())));
    }

    public MistakeLog mistakes() {
        return mistakes;
    }

    void noteMistake(Mistakes.Kind kind, NidView culprit, NidView named) {
        mistakes.note(kind, culprit.toString(), named.toString());
    }

    Forwarding forwarding() {
        return forwarding;
    }

    Inbound inbound() {
        return inbound;
    }

    Outbound outbound() {
        return outbound;
    }

    /** Continues a message on a loop, which may be this one. */
    void pass(Transit message, RouterLoop next, Transit.Step step) {
        message.step = step;
        message.at = next;
        runOn(next, message);
    }

    /** Steps keep their order, whichever loop that is. */
    void runOn(RouterLoop next, Runnable step) {
        if (next == this) {
            schedule(step);
        } else {
            next.events.execute(step);
        }
    }

    /** Runs the step once the caller has returned, so that no lane is re-entered. */
    void schedule(Runnable step) {
        ready.addLast(step);
        deferDrain();
    }

    void advance(Transit message) {
        switch (message.step) {
            case SORT, AWAIT_PACE, TAKE_BUFFER_CREDIT, TAKE_BUFFER, RESUME -> inbound.resume(message);
            case TAKE_PEER_CREDIT -> outbound.takePeerCredit(message);
            case TAKE_NI_CREDIT -> outbound.takeNiCredit(message);
            case TRANSMIT -> outbound.transmit(message);
            case CONCLUDE_SEND -> outbound.conclude(message);
            case REROUTE -> outbound.reroute(message);
            case REQUEST_BUFFER -> {
                if (message.pool().take(message)) {
                    pass(message, message.home, Transit.Step.RESUME);
                }
            }
            case RETURN_BUFFER -> {
                message.pool().giveBack(message);
                pass(message, message.home, Transit.Step.RECYCLE);
            }
            case RECYCLE -> recycle(message);
        }
    }

    /** Ends a message whose home this is. Its memory is released now, or when the last hold goes. */
    void end(Transit message) {
        if (message.ended) {
            throw new BrokenInvariant(message.header + " ended twice");
        }
        message.ended = true;
        if (message.forwarded) {
            counters.transitEnded(1);
        }
        if (message.pacing != null) {
            message.pacing.ended(message.errno == 0);
        }
        if (message.holds.get() == 0) {
            release(message);
        }
    }

    /** Sends a message again that had ended in a socket, which holds it. It may be still on its way home. */
    void reopen(Transit message) {
        if (!message.ended) {
            events.execute(() -> reopen(message));
            return;
        }
        message.ended = false;
        message.inSocket = false;
        message.pacing = null;
        message.holds.decrementAndGet();
        message.errno = Errno.ENETRESET;
        message.status = HealthStatus.NONE;
        counters.transitResumed(1);
        outbound.resendOrFail(message);
    }

    void unhold(Transit message) {
        if (message.holds.decrementAndGet() == 0 && message.ended) {
            release(message);
        }
    }

    private void release(Transit message) {
        try {
            if (message.borrowedPipe != null) {
                pipes.giveBack(message.borrowedPipe);
            }
            if (message.owner != null) {
                message.owner.released(message);
            }
        } finally {
            if (message.buffer == null || cacheFor(message).giveBack(message, message.buffer)) {
                recycle(message);
            }
        }
    }

    private void recycle(Transit message) {
        message.owner = null;
        message.port = null;
        spare.addLast(message);
        counters.messageReturned(message.forwarded);
    }

    private void deferDrain() {
        if (!drainDeferred) {
            drainDeferred = true;
            events.defer(drain);
        }
    }

    private void drain() {
        try {
            for (Runnable step = ready.pollFirst(); step != null; step = ready.pollFirst()) {
                step.run();
            }
        } finally {
            // A step that throws must not strand the others.
            drainDeferred = false;
            if (!ready.isEmpty()) {
                deferDrain();
            }
        }
    }
}
