package io.lnet.router.platform;

import io.lnet.api.ErrnoException;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.HostInterfaces;
import io.lnet.api.io.Placement;
import io.lnet.api.io.Sockets;
import io.lnet.api.memory.Slab;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.host.HostRouting;
import io.lnet.internal.host.RouterMemory;
import io.lnet.internal.host.RouterPlatform;
import java.lang.foreign.Arena;
import java.net.StandardProtocolFamily;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The platform of a real node: a thread for each loop, one for control and one for slow work. */
public final class NativePlatform implements RouterPlatform, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NativePlatform.class);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(10);

    private final String name;
    private final List<NativeLoop> all;
    private final List<EventLoop> loops;
    private final Placement placement;
    private final ExecutorService backgroundThread;
    private final Executor background;
    private final RouterMemory memory;
    private final NativeSockets sockets = new NativeSockets(Path.of("/sys/module"));
    private final Netlink netlink;
    private final HostInterfaces interfaces;
    private final NativeRouting routing = new NativeRouting();
    private final AtomicBoolean closed = new AtomicBoolean();

    @SuppressWarnings("MustBeClosedChecker") // Each slab owns its arena.
    private NativePlatform(
            String name, List<NativeLoop> all, Placement placement, Netlink netlink, HostInterfaces interfaces) {
        this.placement = placement;
        this.netlink = netlink;
        this.interfaces = interfaces;
        this.name = name;
        this.all = all;
        loops = List.copyOf(all.subList(1, all.size()));
        backgroundThread = Executors.newSingleThreadExecutor(
                body -> LoopThread.detachFromCreator(new Thread(null, body, name + "-background", 0, false)));
        background = task -> backgroundThread.execute(() -> runGuarded(task));
        memory = new RouterMemory(background, Arena::ofShared, this::allocateOn);
    }

    /**
     * Starts the threads, whose names begin with this name.
     *
     * @throws IllegalStateException if this host is not one whose system calls we know, or its interfaces cannot be
     *     listed
     */
    public static NativePlatform start(String name, int loops) {
        if (loops < 1) {
            throw new IllegalArgumentException("a node needs at least one loop, not " + loops);
        }
        return start(name, host -> new Placement(Collections.nCopies(loops, Placement.Loop.ANYWHERE), Map.of()));
    }

    /** The same, with as many loops as those NIs need, each near the NIs that it serves. */
    public static NativePlatform start(String name, RouterConfig config) {
        return start(name, host -> place(config, host));
    }

    private static Placement place(RouterConfig config, HostInterfaces host) {
        LoopPlanner planner = new LoopPlanner(
                new NumaNodes(Path.of("/sys")).cpusByNodeWithin(CpuAffinity.get()),
                Runtime.getRuntime().availableProcessors());
        for (NiConfig ni : config.nis()) {
            Nid nid = ni.nid();
            String device = Objects.requireNonNullElse(ni.interfaceName(), "");
            Optional<HostInterface> found = nid != null && nid.hasIpAddress()
                    ? host.byAddress(nid.ipAddress())
                    : host.byName(device, StandardProtocolFamily.INET)
                            .or(() -> host.byName(device, StandardProtocolFamily.INET6));
            planner.add(ni, found.orElse(null));
        }
        Placement placement = planner.plan(config.global().get(GlobalKey.EVENT_LOOPS));
        if (placement.ofLoop(0).numaNode() >= 0) {
            LOG.info(
                    "The event loops are on the NUMA nodes {}. The nets that have loops of their own are {}",
                    placement.loops().stream().map(Placement.Loop::numaNode).toList(),
                    placement.loopsByNet());
        }
        return placement;
    }

    /** Linux takes a page from the node of the thread that first touches it, and a slab is zeroed as it is made. */
    private Slab allocateOn(int numaNode, Supplier<Slab> allocation) {
        Optional<Placement.Loop> near = placement.loops().stream()
                .filter(loop -> numaNode >= 0 && loop.numaNode() == numaNode)
                .findFirst();
        if (near.isEmpty()) {
            return allocation.get();
        }
        List<Integer> before = CpuAffinity.get();
        CpuAffinity.set(near.get().cpus());
        try {
            return allocation.get();
        } finally {
            CpuAffinity.set(before);
        }
    }

    private static NativePlatform start(String name, Function<HostInterfaces, Placement> planner) {
        String host = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
        if (!Set.of("Linux on amd64", "Linux on aarch64").contains(host)) {
            throw new IllegalStateException("the router needs Linux on x86-64 or AArch64, not " + host);
        }
        List<NativeLoop> all = new ArrayList<>();
        Netlink netlink = new Netlink();
        try {
            HostInterfaces interfaces = new NativeInterfaces(netlink);
            Placement placement = planner.apply(interfaces);
            for (int index = EventLoop.CONTROL_INDEX; index < placement.loops().size(); index++) {
                NativeLoop loop = new NativeLoop(name + (index < 0 ? "-control" : "-loop-" + index), index);
                loop.start();
                all.add(loop);
                List<Integer> cpus = placement.ofLoop(index).cpus();
                if (!cpus.isEmpty()) {
                    loop.execute(() -> CpuAffinity.set(cpus));
                }
            }
            return new NativePlatform(name, all, placement, netlink, interfaces);
        } catch (ErrnoException e) {
            netlink.close();
            throw new IllegalStateException("the router needs a netlink socket, and cannot " + e.getMessage(), e);
        } catch (RuntimeException | Error e) {
            all.forEach(NativeLoop::stop);
            netlink.close();
            throw e;
        }
    }

    @Override
    public List<EventLoop> loops() {
        return loops;
    }

    @Override
    public Placement placement() {
        return placement;
    }

    @Override
    public EventLoop control() {
        return all.getFirst();
    }

    @Override
    public void onFailure(Consumer<Throwable> listener) {
        all.forEach(loop -> loop.onFailure(listener));
    }

    @Override
    public void pollAtMost(Duration limit) {
        for (NativeLoop loop : all.subList(1, all.size())) {
            loop.execute(() -> loop.polling.limit(limit.toNanos()));
        }
    }

    @Override
    public Executor background() {
        return background;
    }

    @Override
    public RouterMemory memory() {
        return memory;
    }

    @Override
    public Sockets sockets() {
        return sockets;
    }

    @Override
    public HostInterfaces interfaces() {
        return interfaces;
    }

    @Override
    public HostRouting routing() {
        return routing;
    }

    @Override
    public long wallClockNs() {
        return Duration.between(Instant.EPOCH, Instant.now()).toNanos();
    }

    @Override
    public long stopwatchNs() {
        return System.nanoTime();
    }

    @Override
    public Runnable runApart(Runnable task) {
        Thread thread =
                LoopThread.detachFromCreator(new Thread(null, () -> runGuarded(task), name + "-apart", 0, false));
        thread.start();
        return thread::interrupt;
    }

    /**
     * Stops the threads, closes every socket that is still open and frees all memory. It waits for that, so none of the
     * platform's own threads may call. Closing twice does nothing.
     */
    @Override
    public void close() {
        if (all.stream().anyMatch(NativeLoop::inLoop)) {
            throw new IllegalStateException("a loop cannot wait for its own platform to close");
        }
        if (closed.getAndSet(true)) {
            return;
        }
        boolean interrupted = Thread.interrupted();
        all.forEach(NativeLoop::stop);
        try {
            release();
        } catch (InterruptedException e) {
            interrupted = true;
            LOG.warn("Interrupted while {} was closing; its sockets or memory may be left", name);
        } catch (ExecutionException | TimeoutException e) {
            LOG.error("The memory of {} was not freed", name, e);
        } finally {
            routing.close();
            netlink.close();
            backgroundThread.shutdown();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void release() throws InterruptedException, ExecutionException, TimeoutException {
        for (NativeLoop loop : all) {
            if (!loop.awaitStop(STOP_LIMIT)) {
                LOG.error("{} is stuck in a task, so the sockets and memory that it may use are left alone", loop);
                return;
            }
        }
        sockets.closeAll();
        // On the background thread, so that it comes after any allocation that is under way.
        CompletableFuture.runAsync(memory::freeAll, background).get(STOP_LIMIT.toSeconds(), TimeUnit.SECONDS);
        backgroundThread.shutdown();
        if (!backgroundThread.awaitTermination(STOP_LIMIT.toSeconds(), TimeUnit.SECONDS)) {
            throw new TimeoutException("the background thread is stuck in a task");
        }
    }

    private static void runGuarded(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            LOG.error("A background task failed", e);
        }
    }
}
