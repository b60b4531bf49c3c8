package io.lnet.router.platform;

import io.lnet.api.ErrnoException;
import io.lnet.api.LogLimiter;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.api.io.Watch;
import io.lnet.router.queue.RankedHeap;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jctools.queues.MpscChunkedArrayQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that takes turns. A turn makes one wait, and then runs events, timers, tasks and deferred tasks. */
final class NativeLoop implements EventLoop {
    private static final Logger LOG = LoggerFactory.getLogger(NativeLoop.class);
    private static final long CLOCK_ORIGIN_NS = System.nanoTime();
    private static final long NS_PER_MILLI = 1_000_000;
    private static final int QUEUE_CHUNK = 16_384;

    /** These two bound a turn, so that a flood of tasks cannot starve the sockets. */
    private static final int TASKS_PER_ROUND = 1024;

    private static final int ROUNDS_PER_TURN = 4;

    final Epoll epoll = new Epoll();
    final Polling polling = new Polling();

    private final int index;
    private final LoopThread thread;
    private final Queue<Runnable> tasks = new MpscChunkedArrayQueue<>(QUEUE_CHUNK, 1 << 30);
    private final Queue<Runnable> deferred = new ArrayDeque<>(1024);
    private final Queue<Interest> toRearm = new ArrayDeque<>(1024);
    private final RankedHeap<LoopTimer> timers = new RankedHeap<>();
    private final LogLimiter logLimiter = new LogLimiter();
    private final LoadMeter load = new LoadMeter();
    private final Runnable afterEvents = this::runTimersAndTasks;
    private long nowNs;
    private boolean clockRead;
    private volatile boolean stopping;
    private volatile Consumer<Throwable> failureListener = this::log;

    NativeLoop(String name, int index) {
        this.index = index;
        thread = new LoopThread(name, this::run);
    }

    @Override
    public int index() {
        return index;
    }

    @Override
    public boolean inLoop() {
        return thread.equals(Thread.currentThread());
    }

    @Override
    public long nowNs() {
        return inLoop() ? nowNs : System.nanoTime() - CLOCK_ORIGIN_NS;
    }

    @Override
    public int busyPercent() {
        return load.percent(nowNs());
    }

    @Override
    public void execute(Runnable task) {
        // Loops stop together and may still write to each other; anyone else would wait for an answer for ever.
        if (stopping && !(Thread.currentThread() instanceof LoopThread)) {
            throw new RejectedExecutionException(this + " has stopped");
        }
        tasks.add(task);
        epoll.wake();
    }

    @Override
    public void defer(Runnable task) {
        checkInLoop();
        deferred.add(task);
    }

    @Override
    public void pauseUntil(CompletableFuture<?> signal, Duration limit, Runnable first) {
        checkInLoop();
        try {
            signal.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            LOG.warn("{} goes on without its signal: {}", this, e.toString());
        }
        first.run();
    }

    @Override
    public Timer newTimer(Runnable task) {
        return new LoopTimer(task);
    }

    @Override
    public Watch watch(int descriptor, Runnable onReadable) {
        DescriptorWatch watch = new DescriptorWatch(this, descriptor, onReadable);
        watch.want(Interest.READ, true);
        return watch;
    }

    @Override
    public String toString() {
        return thread.getName();
    }

    void start() {
        thread.start();
    }

    /** Ends the loop after one more turn. */
    void stop() {
        stopping = true;
        epoll.wake();
    }

    boolean awaitStop(Duration limit) throws InterruptedException {
        return thread.join(limit);
    }

    void checkInLoop() {
        if (!inLoop()) {
            throw new IllegalStateException(Thread.currentThread().getName() + " used what belongs to " + this);
        }
    }

    void rearmLater(Interest interest) {
        toRearm.add(interest);
    }

    void readClockOnce() {
        if (!clockRead) {
            clockRead = true;
            load.woke();
            nowNs = System.nanoTime() - CLOCK_ORIGIN_NS;
        }
    }

    void onFailure(Consumer<Throwable> listener) {
        failureListener = listener;
    }

    void report(Throwable failure) {
        failureListener.accept(failure);
    }

    private void log(Throwable failure) {
        if (logLimiter.allows(nowNs)) {
            LOG.error("A task on {} failed{}", this, logLimiter.suppressedNote(), failure);
        }
    }

    private void run() {
        try {
            while (!stopping) {
                turn();
            }
            turn();
        } finally {
            epoll.close();
            tasks.clear();
        }
    }

    private void turn() {
        clockRead = false;
        epoll.dispatch(awaitEvents());
        readClockOnce();
        OutOfLine.run(afterEvents);
    }

    private int awaitEvents() {
        long turnEndNs = System.nanoTime() - CLOCK_ORIGIN_NS;
        load.worked(nowNs, turnEndNs);
        long pollNs = tasks.isEmpty() ? polling.nextPollNs() : 0;
        int events = pollNs == 0 ? 0 : poll(turnEndNs + pollNs);
        return events > 0 ? events : epoll.await(millisToWait(turnEndNs));
    }

    /** Looks for events and tasks until that time. Work that is there at once says nothing of whether polling pays. */
    private int poll(long untilNs) {
        int events = epoll.await(0);
        if (events == 0) {
            while (events == 0 && tasks.isEmpty() && System.nanoTime() - CLOCK_ORIGIN_NS < untilNs) {
                events = epoll.await(0);
            }
            polling.ended(events > 0 || !tasks.isEmpty());
        }
        return events;
    }

    private int millisToWait(long turnEndNs) {
        epoll.prepareToSleep();
        if (!tasks.isEmpty() || stopping) {
            return 0;
        }
        if (timers.isEmpty()) {
            return Epoll.NO_TIMEOUT;
        }
        long leftNs = timers.first().rank() - turnEndNs;
        return Math.clamp(Math.ceilDiv(leftNs, NS_PER_MILLI), 0, Integer.MAX_VALUE);
    }

    private void runTimersAndTasks() {
        long mark = timers.mark();
        for (LoopTimer due = timers.pollUpTo(nowNs, mark); due != null; due = timers.pollUpTo(nowNs, mark)) {
            runGuarded(due.task);
        }
        // Running what the deferred tasks handed back saves a wait that would return at once.
        int round = 0;
        do {
            drain(tasks, TASKS_PER_ROUND);
            drain(deferred, Integer.MAX_VALUE);
        } while (++round < ROUNDS_PER_TURN && !tasks.isEmpty());
        for (Interest interest = toRearm.poll(); interest != null; interest = toRearm.poll()) {
            rearm(interest);
        }
    }

    private void drain(Queue<Runnable> queue, int limit) {
        for (int i = 0; i < limit; i++) {
            Runnable task = queue.poll();
            if (task == null) {
                return;
            }
            runGuarded(task);
        }
    }

    private void rearm(Interest interest) {
        try {
            interest.rearm();
        } catch (ErrnoException e) {
            log(e);
            tasks.add(interest::onUnwatchable);
        }
    }

    private void runGuarded(Runnable task) {
        try {
            task.run();
        } catch (Throwable e) {
            report(e);
        }
    }

    private final class LoopTimer extends RankedHeap.Entry implements Timer {
        private final Runnable task;

        LoopTimer(Runnable task) {
            this.task = task;
        }

        @Override
        public void scheduleAt(long deadlineNs) {
            checkInLoop();
            // A deadline in the past queues behind the timers that are already due, so that it cannot starve them.
            timers.put(this, Math.max(deadlineNs, nowNs));
        }

        @Override
        public void cancel() {
            checkInLoop();
            timers.remove(this);
        }

        @Override
        public boolean isScheduled() {
            return isQueued();
        }
    }
}
