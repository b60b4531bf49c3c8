package io.lnet.testkit.verbs;

import com.ibm.disni.verbs.IbvPd;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import io.lnet.api.memory.Slab;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.support.Bytes;
import io.lnet.verbs.Device;
import io.lnet.verbs.VerbsProvider;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One open device on a platform with at least two loops. Closing it releases all that was made through it. */
public final class VerbsRig implements AutoCloseable {
    private static final long PATIENCE_SECONDS = 60;

    private final Platform platform;
    private final Consumer<CompletableFuture<?>> waiter;
    private final Runnable stopper;
    private final Inet4Address address;
    private final VerbsProvider provider;
    private final Device device;
    private final IbvPd pd;
    private final List<VerbsEnd> ends = new ArrayList<>();
    private final List<Slab> slabs = new ArrayList<>();

    private VerbsRig(
            VerbsProvider provider,
            Platform platform,
            Inet4Address address,
            Consumer<CompletableFuture<?>> waiter,
            Runnable stopper) {
        this.provider = provider;
        this.platform = platform;
        this.address = address;
        this.waiter = waiter;
        this.stopper = stopper;
        Device opened = call(platform.control(), () -> provider.open(platform, address));
        device = opened;
        pd = call(platform.control(), opened::allocPd);
    }

    /** On a new host of the network, which stays the caller's. */
    public static VerbsRig simulated(VerbsProvider provider, SimulatedNetwork network, String address) {
        return new VerbsRig(
                provider, network.addHost(2), SimulatedNetwork.ip(address), network::await, network::runUntilIdle);
    }

    /** On a platform with real threads, which the stopper closes at the end. */
    public static VerbsRig threaded(VerbsProvider provider, Platform platform, Inet4Address address, Runnable stopper) {
        return new VerbsRig(
                provider,
                platform,
                address,
                future -> future.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join(),
                stopper);
    }

    public VerbsProvider provider() {
        return provider;
    }

    public Platform platform() {
        return platform;
    }

    public Device device() {
        return device;
    }

    public InetSocketAddress address(int port) {
        return new InetSocketAddress(address, port);
    }

    /** A channel and a completion queue on the loop with that index, or on the control loop. */
    public VerbsEnd end(int loopIndex) {
        EventLoop loop = loopIndex == EventLoop.CONTROL_INDEX
                ? platform.control()
                : platform.loops().get(loopIndex);
        VerbsEnd end = new VerbsEnd(this, loop, pd);
        ends.add(end);
        return end;
    }

    /** Zeroed memory that the device learns of ahead of time. */
    public Slab slab(int bytes) {
        Slab slab = await(platform.memory().allocateForPayloads(bytes));
        slabs.add(slab);
        return slab;
    }

    /** Zeroed memory that the device learns of on first use. */
    public Slab unannouncedSlab(int bytes) {
        Slab slab = platform.memory().allocate(bytes);
        slabs.add(slab);
        return slab;
    }

    /** Seeded random memory that the device learns of ahead of time. */
    public Slab payload(int bytes) {
        Slab slab = slab(bytes);
        slab.memory().copyFrom(MemorySegment.ofArray(Bytes.pattern(bytes)));
        return slab;
    }

    public static byte[] bytes(Slab slab, long offset, int length) {
        return slab.memory().asSlice(offset, length).toArray(ValueLayout.JAVA_BYTE);
    }

    /** Runs the task on the loop. What it throws is the cause of a {@link java.util.concurrent.CompletionException}. */
    public <T> T call(EventLoop loop, Callable<T> task) {
        CompletableFuture<T> result = new CompletableFuture<>();
        loop.execute(() -> {
            try {
                result.complete(task.call());
            } catch (Exception | AssertionError e) {
                result.completeExceptionally(e);
            }
        });
        return await(result);
    }

    @Override
    public void close() {
        try {
            ends.forEach(VerbsEnd::close);
            call(platform.control(), () -> {
                pd.deallocPd();
                device.close();
                return true;
            });
            slabs.forEach(platform.memory()::free);
        } finally {
            stopper.run();
        }
    }

    <T> T await(CompletableFuture<T> future) {
        waiter.accept(future);
        return future.join();
    }
}
