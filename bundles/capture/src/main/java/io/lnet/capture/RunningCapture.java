package io.lnet.capture;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Header;
import io.lnet.internal.observe.Captures;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** One capture's recorders, and the turning of their records into blocks. That is done off the loops. */
final class RunningCapture implements Captures.Capture {
    /** For all loops together, and twice over. */
    private static final long ROOM_BYTES = 16 << 20;

    private static final long ROOM_WITH_DATA_BYTES = 64 << 20;
    private static final long LEAST_ROOM_BYTES = 2L * Header.MTU;

    private final Platform platform;
    private final List<Part> parts = new ArrayList<>();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final TcpWrapping wrapping = new TcpWrapping();
    private volatile long lostMessages;

    /** What turns the loops' clock into the time of day. */
    private volatile long epochOffsetNs;

    private record Part(EventLoop loop, Recorders installed, Recorder recorder, Slab slab) {}

    RunningCapture(Platform platform, List<Recorders> loops, Captures.Filter wanted, boolean withData) {
        this.platform = platform;
        MessageFilter filter = new MessageFilter(wanted);
        long room = Math.max(LEAST_ROOM_BYTES, (withData ? ROOM_WITH_DATA_BYTES : ROOM_BYTES) / loops.size());
        for (EventLoop loop : platform.loops()) {
            Slab slab = platform.memory().allocate(2 * room);
            Part part =
                    new Part(loop, loops.get(loop.index()), new Recorder(loop, filter, withData, slab.memory()), slab);
            parts.add(part);
            loop.execute(() -> {
                epochOffsetNs = platform.wallClockNs() - loop.nowNs();
                part.installed.all.add(part.recorder);
            });
        }
    }

    @Override
    public byte[] header() {
        return Pcapng.header();
    }

    @Override
    public CompletableFuture<Supplier<List<byte[]>>> take() {
        if (isClosed()) {
            return CompletableFuture.failedFuture(new IllegalArgumentException("the capture bundle has stopped"));
        }
        List<CompletableFuture<Recorder.Filled>> halves = parts.stream()
                .map(part -> CompletableFuture.supplyAsync(part.recorder::swap, part.loop))
                .toList();
        return CompletableFuture.allOf(halves.toArray(CompletableFuture<?>[]::new))
                .thenApply(
                        swapped -> halves.stream().map(CompletableFuture::join).toList())
                .thenApply(filled -> () -> blocksOf(filled));
    }

    private List<byte[]> blocksOf(List<Recorder.Filled> halves) {
        lostMessages = halves.stream().mapToLong(Recorder.Filled::lostMessages).sum();
        return halves.stream()
                .flatMap(half -> half.read().stream())
                .sorted(Comparator.comparingLong(Recorder.Recorded::leftNs))
                .map(message -> wrapping.blocksOf(message, message.leftNs() + epochOffsetNs))
                .toList();
    }

    @Override
    public long lostMessages() {
        return lostMessages;
    }

    @Override
    public byte[] trailer() {
        return Pcapng.statistics(platform.wallClockNs(), lostMessages);
    }

    boolean isClosed() {
        return closed.get();
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            parts.forEach(part -> part.loop.execute(() -> {
                part.installed.all.remove(part.recorder);
                platform.memory().free(part.slab);
            }));
        }
    }
}
