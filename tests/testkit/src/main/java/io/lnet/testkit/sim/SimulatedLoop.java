package io.lnet.testkit.sim;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.api.io.Watch;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A loop that takes one step at a time: a batch of events, timers and tasks, then what they deferred. */
final class SimulatedLoop implements EventLoop {
    private final String name;
    private final int index;
    private final Scheduler scheduler;
    private final Set<Integer> readableDescriptors;
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private final Queue<Runnable> batch = new ArrayDeque<>();
    private final Queue<Runnable> deferred = new ArrayDeque<>();
    private final Set<ReadySource> toPoll = new LinkedHashSet<>();
    private final List<SimulatedWatch> watches = new ArrayList<>();
    private @Nullable CompletableFuture<Runnable> pause;
    private @Nullable Consumer<Throwable> failureListener;
    private boolean stopped;
    private boolean frozen;

    SimulatedLoop(String name, int index, Scheduler scheduler, Set<Integer> readableDescriptors) {
        this.name = name;
        this.index = index;
        this.scheduler = scheduler;
        this.readableDescriptors = readableDescriptors;
    }

    @Override
    public int index() {
        return index;
    }

    @Override
    public boolean inLoop() {
        return equals(scheduler.current());
    }

    @Override
    public long nowNs() {
        if (scheduler.current() != null) {
            checkInLoop("the clock");
        }
        return scheduler.nowNs();
    }

    /** Work takes no time here, so the seed decides. */
    @Override
    public int busyPercent() {
        return scheduler.random().nextInt(101);
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
        scheduler.wake(this);
    }

    @Override
    public void defer(Runnable task) {
        checkInLoop("defer");
        deferred.add(task);
    }

    @Override
    public void pauseUntil(CompletableFuture<?> signal, Duration limit, Runnable first) {
        checkInLoop("a pause");
        CompletableFuture<Runnable> over = new CompletableFuture<>();
        Scheduler.Alarm alarm = scheduler.at(nowNs() + limit.toNanos(), () -> over.complete(first));
        pause = signal.handle((value, failure) -> first).applyToEither(over, task -> {
            scheduler.cancel(alarm);
            scheduler.wake(this);
            return task;
        });
    }

    @Override
    public Timer newTimer(Runnable task) {
        return new SimulatedTimer(task);
    }

    @Override
    public Watch watch(int descriptor, Runnable onReadable) {
        checkInLoop("watch");
        SimulatedWatch watch = new SimulatedWatch(descriptor, onReadable);
        watches.add(watch);
        poll(watch);
        return watch;
    }

    @Override
    public String toString() {
        return name;
    }

    void checkInLoop(String what) {
        if (!inLoop()) {
            SimulatedLoop caller = scheduler.current();
            throw scheduler.misuse(what + " of " + name + " was used from " + (caller == null ? "no loop" : caller));
        }
    }

    /** Looks at the source in the next batch. */
    void poll(ReadySource source) {
        toPoll.add(source);
        scheduler.wake(this);
    }

    void pollWatches() {
        watches.forEach(this::poll);
    }

    void stop() {
        stopped = true;
    }

    void freeze(boolean isFrozen) {
        frozen = isFrozen;
        scheduler.wake(this);
    }

    /** Returns false if there was nothing to do. */
    boolean step() {
        if (stopped || frozen || (pause != null && !pause.isDone())) {
            return false;
        }
        if (pause != null) {
            Runnable first = pause.join();
            pause = null;
            first.run();
            return true;
        }
        if (batch.isEmpty() && deferred.isEmpty()) {
            startBatch();
        }
        Runnable next = batch.isEmpty() ? deferred.poll() : batch.poll();
        if (next == null) {
            return false;
        }
        try {
            next.run();
        } catch (RuntimeException | Error bug) {
            report(bug);
        }
        return true;
    }

    void onFailure(Consumer<Throwable> listener) {
        failureListener = listener;
    }

    /** Only a planned failure is survived. Any other ends the test. */
    void report(Throwable bug) {
        if (bug instanceof PlannedBug && failureListener != null) {
            failureListener.accept(bug);
        } else if (bug instanceof Error error) {
            throw error;
        } else {
            throw (RuntimeException) bug;
        }
    }

    private void startBatch() {
        for (ReadySource source : toPoll) {
            batch.add(() -> {
                if (source.dispatch(this)) {
                    poll(source);
                }
            });
        }
        toPoll.clear();
        batch.addAll(tasks);
        tasks.clear();
    }

    private final class SimulatedTimer implements Timer {
        private final Runnable task;
        private Scheduler.@Nullable Alarm alarm;
        private long generation;

        SimulatedTimer(Runnable task) {
            this.task = task;
        }

        @Override
        public void scheduleAt(long deadlineNs) {
            cancel();
            long scheduled = generation;
            alarm = scheduler.at(deadlineNs, () -> execute(() -> fire(scheduled)));
        }

        @Override
        public void cancel() {
            checkInLoop("a timer");
            generation++;
            if (alarm != null) {
                scheduler.cancel(alarm);
                alarm = null;
            }
        }

        @Override
        public boolean isScheduled() {
            checkInLoop("a timer");
            return alarm != null;
        }

        private void fire(long scheduled) {
            if (scheduled == generation) {
                alarm = null;
                task.run();
            }
        }
    }

    private final class SimulatedWatch implements Watch, ReadySource {
        private final int descriptor;
        private final Runnable onReadable;

        SimulatedWatch(int descriptor, Runnable onReadable) {
            this.descriptor = descriptor;
            this.onReadable = onReadable;
        }

        @Override
        public void cancel() {
            checkInLoop("a watch");
            watches.remove(this);
        }

        @Override
        public boolean dispatch(SimulatedLoop loop) {
            if (!watches.contains(this) || !readableDescriptors.contains(descriptor)) {
                return false;
            }
            onReadable.run();
            return true;
        }
    }
}
