package io.lnet.testkit.sim;

import io.lnet.api.io.EventLoop;
import java.lang.foreign.Arena;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Hosts joined by in-memory TCP. Nothing happens until the test calls a method that runs the network, and time passes
 * only when nothing else can happen. Whatever a task throws, and any call from the wrong loop, comes out of that method
 * as an {@link AssertionError}. Addresses are literals such as {@code "127.0.1.1"}.
 */
public final class SimulatedNetwork implements AutoCloseable {
    static final Duration AWAIT_LIMIT = Duration.ofHours(1);

    private final Scheduler scheduler;
    private final Fabric fabric;
    private final Supplier<Arena> arenas;
    private final List<SimulatedPlatform> hosts = new ArrayList<>();
    private final SimulatedPlatform rawHost;

    @SuppressWarnings("MustBeClosedChecker") // Each slab owns its arena.
    public SimulatedNetwork(long seed) {
        this(seed, Arena::ofShared);
    }

    /** The hosts' slabs come from these arenas, such as those of a {@link RecycledMemory}. */
    public SimulatedNetwork(long seed, Supplier<Arena> arenas) {
        this.arenas = arenas;
        scheduler = new Scheduler(seed);
        fabric = new Fabric(scheduler);
        rawHost = new SimulatedPlatform("raw", 1, scheduler, fabric, arenas);
    }

    /** A host that may bind ports below 1024 until told otherwise. */
    public SimulatedPlatform addHost(int loops) {
        SimulatedPlatform host = new SimulatedPlatform("host" + hosts.size(), loops, scheduler, fabric, arenas);
        hosts.add(host);
        return host;
    }

    public long nowNs() {
        return scheduler.nowNs();
    }

    /** Runs everything that can happen without time passing. */
    public void runUntilIdle() {
        advance(Duration.ZERO);
    }

    /** Lets exactly this much time pass, running everything that falls due. */
    public void advance(Duration duration) {
        scheduler.run(() -> false, nowNs() + duration.toNanos());
    }

    /** Takes that many steps, or fewer if the limit passes first. It may stop in the middle of an instant. */
    public void step(int steps, Duration limit) {
        long last = scheduler.steps() + steps;
        scheduler.run(() -> scheduler.steps() >= last, nowNs() + limit.toNanos());
    }

    /** How many steps the loops have taken. */
    public long steps() {
        return scheduler.steps();
    }

    /** Stops at the first step after which the condition holds, and fails the test if the limit passes first. */
    public void runUntil(BooleanSupplier condition, Duration limit) {
        if (!scheduler.run(condition, nowNs() + limit.toNanos())) {
            throw scheduler.failure("the condition did not hold within " + limit + " of simulated time", null);
        }
    }

    /** Runs until the future is done, for at most a simulated hour, and then acts as {@link CompletableFuture#join}. */
    public <T> T await(CompletableFuture<T> future) {
        runUntil(future::isDone, AWAIT_LIMIT);
        return future.join();
    }

    /** Runs the task on the loop and returns its result. What it throws is the cause of a {@link CompletionException}. */
    public <T> T call(EventLoop loop, Callable<T> task) {
        CompletableFuture<T> result = new CompletableFuture<>();
        loop.execute(() -> {
            try {
                result.complete(task.call());
            } catch (Exception e) {
                result.completeExceptionally(e);
            }
        });
        return await(result);
    }

    /** Runs the task on the loop, and then runs until idle. */
    public void run(EventLoop loop, Runnable task) {
        loop.execute(task);
        runUntilIdle();
    }

    /**
     * Holds back all traffic to and from the address until it is {@linkplain #restore restored}. A connect fails with
     * ETIMEDOUT after 127 s, as on Linux; an established connection waits for ever.
     */
    public void blackHole(String address) {
        fabric.link(InetAddress.ofLiteral(address)).blackHole();
    }

    /** Like a black hole, between these two addresses only, until the first is restored. */
    public void separate(String one, String other) {
        fabric.link(InetAddress.ofLiteral(one)).separateFrom(fabric.link(InetAddress.ofLiteral(other)));
    }

    /** Adds this much one-way latency to traffic to and from the address. */
    public void delay(String address, Duration delay) {
        fabric.link(InetAddress.ofLiteral(address)).delay(delay.toNanos());
    }

    /** Limits the traffic to and from the address, taken together. */
    public void throttle(String address, long bytesPerSecond) {
        fabric.link(InetAddress.ofLiteral(address)).throttle(bytesPerSecond);
    }

    /** Loses this many in a hundred of the segments to and from the address. Each comes again 200 ms later. */
    public void lose(String address, int percent) {
        fabric.link(InetAddress.ofLiteral(address)).lose(percent);
    }

    /** Ends the address's black hole, delay, throttle and loss. */
    public void restore(String address) {
        fabric.link(InetAddress.ofLiteral(address)).restore();
        fabric.retryStalled();
    }

    /** Breaks every connection of the address; both ends get ECONNRESET. */
    public void resetConnections(String address) {
        fabric.resetConnections(InetAddress.ofLiteral(address));
    }

    /** Sets the size of every send buffer and every receive buffer; the default is 256 KiB. */
    public void socketBufferBytes(int bytes) {
        fabric.bufferBytes(bytes);
    }

    /** Whether reads and writes are sometimes cut short, as they are by default. */
    public void shortTransfers(boolean enabled) {
        fabric.shortTransfers(enabled);
    }

    /** The hosts' stream sockets that are not yet closed. Those of {@link RawPeer}s do not count. */
    public int openSockets() {
        return hosts.stream().mapToInt(SimulatedPlatform::openSockets).sum();
    }

    public int openListeners() {
        return hosts.stream().mapToInt(SimulatedPlatform::openListeners).sum();
    }

    /** How many connections the hosts have ever accepted. */
    public int acceptedConnections() {
        return hosts.stream().mapToInt(SimulatedPlatform::acceptedConnections).sum();
    }

    /** Stops every loop and frees the hosts' memory. */
    @Override
    public void close() {
        hosts.forEach(SimulatedPlatform::stop);
        rawHost.stop();
        runUntilIdle();
    }

    public static Inet4Address ip(String address) {
        return Inet4Address.ofLiteral(address);
    }

    public static InetSocketAddress address(String address, int port) {
        return new InetSocketAddress(InetAddress.ofLiteral(address), port);
    }

    SimulatedPlatform rawHost() {
        return rawHost;
    }
}
