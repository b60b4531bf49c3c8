package io.lnet.testkit.traffic;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.memory.Slab;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Completion;
import io.lnet.internal.endpoint.Endpoint;
import io.lnet.internal.endpoint.Target;
import java.time.Duration;
import java.util.Collections;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** One run of a workload against a {@link TrafficServer}. Any thread may call. */
public final class TrafficClient {
    private static final int SIGNIFICANT_DIGITS = 3;
    private static final AtomicLong RUNS = new AtomicLong();

    private final Endpoint endpoint;
    private final LongSupplier clockNs;
    private final Nid server;
    private final Workload workload;
    private final long durationNs;
    private final int run;
    private final CompletableFuture<ClientReport> result = new CompletableFuture<>();
    private final ErrorLog errors = new ErrorLog();
    private final Histogram latencyNs = new Histogram(SIGNIFICANT_DIGITS);
    private @Nullable Slab slab;
    private boolean stopped;
    private int busyBuffers;
    private long nextSequence;
    private long startNs;
    private long lastNs;
    private long puts;
    private long gets;
    private long bytes;

    private TrafficClient(Endpoint endpoint, LongSupplier clockNs, Nid server, Workload workload) {
        this.endpoint = endpoint;
        this.clockNs = clockNs;
        this.server = server;
        this.workload = workload;
        durationNs = workload.duration().toNanos();
        run = (int) Payloads.scramble(Payloads.scramble(clockNs.getAsLong()) + RUNS.incrementAndGet());
    }

    /**
     * Starts to send, and returns at once.
     *
     * @param clockNs a monotonic clock that any thread may read, such as {@code System::nanoTime}
     */
    public static TrafficClient start(Endpoint endpoint, LongSupplier clockNs, Nid server, Workload workload) {
        TrafficClient client = new TrafficClient(endpoint, clockNs, server, workload);
        int bufferBytes = Math.max(1, Collections.max(workload.sizes()));
        endpoint.memory()
                .allocateForPayloads((long) bufferBytes * workload.concurrency())
                .thenAccept(slab -> client.begin(slab, bufferBytes))
                .exceptionally(failure -> {
                    client.result.completeExceptionally(failure);
                    return null;
                });
        return client;
    }

    /** Completes once the run has ended and nothing is in flight. Messages that went wrong do not make it fail. */
    public CompletableFuture<ClientReport> result() {
        return result.copy();
    }

    /** Sends no more, and returns the {@link #result}. */
    public CompletableFuture<ClientReport> stop() {
        sendNoMore();
        return result();
    }

    /** The results so far. */
    public synchronized ClientReport progress() {
        ClientReport.Latency latency = new ClientReport.Latency(
                latencyNs.getValueAtPercentile(50),
                latencyNs.getValueAtPercentile(90),
                latencyNs.getValueAtPercentile(99),
                latencyNs.getValueAtPercentile(99.9),
                latencyNs.getMaxValue());
        return new ClientReport(puts, gets, bytes, Duration.ofNanos(lastNs - startNs), latency, errors.snapshot());
    }

    private void begin(Slab allocated, int bufferBytes) {
        synchronized (this) {
            slab = allocated;
            busyBuffers = workload.concurrency();
            startNs = clockNs.getAsLong();
            lastNs = startNs;
        }
        for (int i = 0; i < workload.concurrency(); i++) {
            sendNext(allocated, (long) i * bufferBytes);
        }
    }

    private void sendNext(Slab memory, long offset) {
        long sequence = claimSequence();
        if (sequence < 0) {
            retireBuffer();
            return;
        }
        Buffer buffer = new Buffer(memory, offset, workload.sizeOf(sequence));
        new Transfer(Tag.of(workload.checked(), run, sequence), workload.isGet(sequence), buffer).send();
    }

    private synchronized void sendNoMore() {
        stopped = true;
    }

    private synchronized long claimSequence() {
        boolean over = stopped
                || nextSequence == workload.count()
                || lastNs - startNs >= durationNs
                || errors.total() >= workload.maxErrors();
        return over ? -1 : nextSequence++;
    }

    private void retireBuffer() {
        synchronized (this) {
            if (--busyBuffers > 0) {
                return;
            }
            endpoint.memory().free(Objects.requireNonNull(slab));
        }
        result.complete(progress());
    }

    private synchronized void record(Transfer transfer, boolean succeeded, long endNs) {
        if (endNs - lastNs > 0) {
            lastNs = endNs;
        }
        if (succeeded) {
            gets += transfer.get ? 1 : 0;
            puts += transfer.get ? 0 : 1;
            bytes += transfer.buffer.length();
            latencyNs.recordValue(Math.max(0, endNs - transfer.sentNs));
        }
    }

    /** One message. It is not reused, so that a second completion cannot pass for the next message's. */
    private final class Transfer implements Completion {
        private final long tag;
        private final boolean get;
        private final Buffer buffer;
        private final AtomicBoolean ended = new AtomicBoolean();
        private long sentNs;

        Transfer(long tag, boolean get, Buffer buffer) {
            this.tag = tag;
            this.get = get;
            this.buffer = buffer;
        }

        void send() {
            if (!get && workload.checked()) {
                Payloads.fill(buffer, buffer.length(), tag);
            }
            Target target = new Target(server, TrafficServer.PORTAL, tag, 0);
            sentNs = clockNs.getAsLong();
            try {
                if (get) {
                    endpoint.get(target, buffer, this);
                } else {
                    boolean acknowledged = workload.operation() != Operation.UNACKNOWLEDGED_PUT;
                    endpoint.put(target, Payloads.seal(tag, buffer.length()), buffer, acknowledged, this);
                }
            } catch (RuntimeException e) {
                sendNoMore();
                result.completeExceptionally(e);
                retireBuffer();
            }
        }

        @Override
        public void completed(int errno, int length) {
            long endNs = clockNs.getAsLong();
            if (ended.getAndSet(true)) {
                errors.add(Fault.DOUBLED, get, tag, "it completed twice");
                return;
            }
            record(this, isSound(errno, length), endNs);
            if (errno == Errno.ESHUTDOWN) {
                // A node that has stopped fails each further message on this very stack.
                sendNoMore();
            }
            sendNext(buffer.slab(), buffer.offset());
        }

        private boolean isSound(int errno, int length) {
            if (errno != 0) {
                errors.add(Fault.FAILED, get, tag, Errno.describe(errno));
                return false;
            }
            if (length != buffer.length() && workload.operation() != Operation.UNACKNOWLEDGED_PUT) {
                errors.add(Fault.WRONG_LENGTH, get, tag, length + " of " + buffer.length() + " bytes moved");
                return false;
            }
            return !get || !workload.checked() || errors.checkPayload(true, tag, buffer, length);
        }
    }
}
