package io.lnet.testkit.sim;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.HostInterfaces;
import io.lnet.api.io.Sockets;
import io.lnet.internal.host.RouterMemory;
import io.lnet.internal.host.RouterPlatform;
import java.lang.foreign.Arena;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One host of a {@link SimulatedNetwork}. Any loopback address works on it, as device {@code lo}. */
public final class SimulatedPlatform implements RouterPlatform {
    private static final long EPOCH_OFFSET_NS = TimeUnit.SECONDS.toNanos(1_750_000_000L);
    private static final int BACKGROUND_INDEX = -2;

    private final Scheduler scheduler;
    private final Fabric fabric;
    private final List<SimulatedLoop> loops = new ArrayList<>();
    private final List<EventLoop> loopsView = Collections.unmodifiableList(loops);
    private final SimulatedLoop control;
    private final SimulatedLoop background;
    private final RouterMemory memory;
    private final SimulatedInterfaces interfaces = new SimulatedInterfaces();
    private final SimulatedSockets sockets;
    private final Set<Integer> readableDescriptors = new HashSet<>();
    private boolean refusesPayloadMemory;
    private long payloadSlabsLeft = Long.MAX_VALUE;
    private Duration pollLimit = Duration.ZERO;

    SimulatedPlatform(String name, int loopCount, Scheduler scheduler, Fabric fabric, Supplier<Arena> arenas) {
        if (loopCount < 1) {
            throw new IllegalArgumentException("a host needs at least one loop, not " + loopCount);
        }
        this.scheduler = scheduler;
        this.fabric = fabric;
        for (int i = 0; i < loopCount; i++) {
            loops.add(new SimulatedLoop(name + "-loop-" + i, i, scheduler, readableDescriptors));
        }
        control = new SimulatedLoop(name + "-control", EventLoop.CONTROL_INDEX, scheduler, readableDescriptors);
        background = new SimulatedLoop(name + "-background", BACKGROUND_INDEX, scheduler, readableDescriptors);
        memory = new RouterMemory(background, () -> {
            if (background.inLoop() && (refusesPayloadMemory || payloadSlabsLeft-- <= 0)) {
                throw new OutOfMemoryError("the simulated host has no memory left");
            }
            return arenas.get();
        });
        sockets = new SimulatedSockets(fabric, interfaces);
    }

    @Override
    public List<EventLoop> loops() {
        return loopsView;
    }

    @Override
    public EventLoop control() {
        return control;
    }

    @Override
    public Executor background() {
        return background;
    }

    @Override
    public void onFailure(Consumer<Throwable> listener) {
        loops.forEach(loop -> loop.onFailure(listener));
        control.onFailure(listener);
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

    /** Follows the virtual clock, but never gives the same value twice, so that a restart gets a new stamp. */
    @Override
    public long wallClockNs() {
        return EPOCH_OFFSET_NS + scheduler.nowNs() + fabric.nextStamp();
    }

    /** Whether the host may bind ports below 1024. */
    public SimulatedPlatform privileged(boolean allowed) {
        sockets.privileged(allowed);
        return this;
    }

    /** Adds a device whose link is up. */
    public SimulatedPlatform addInterface(String name, String address) {
        return addInterface(new HostInterface(name, InetAddress.ofLiteral(address), true, 0, -1));
    }

    /** Adds a device, or replaces the one of that name. */
    public SimulatedPlatform addInterface(HostInterface device) {
        HostInterface replaced = interfaces.put(device);
        if (replaced != null) {
            fabric.link(replaced.address()).unplug();
        }
        fabric.link(device.address()).plug(device.linkUp());
        fabric.retryStalled();
        return this;
    }

    public void removeInterface(String name) {
        interfaces.remove(name).forEach(old -> fabric.link(old.address()).unplug());
    }

    /** While a link is down, its address is a black hole. */
    public void setLink(String name, boolean up) {
        for (HostInterface old : interfaces.remove(name)) {
            addInterface(new HostInterface(name, old.address(), up, old.speedMbps(), old.numaNode()));
        }
    }

    /** Sets what {@link EventLoop#watch} sees of a descriptor; the test picks the numbers. */
    public void setReadable(int descriptor, boolean readable) {
        if (readable) {
            readableDescriptors.add(descriptor);
            loops.forEach(SimulatedLoop::pollWatches);
            control.pollWatches();
        } else {
            readableDescriptors.remove(descriptor);
        }
    }

    /** Stream sockets that were dialled or accepted, and are not yet closed. */
    public int openSockets() {
        return sockets.openSockets();
    }

    public int openListeners() {
        return fabric.listenersOf(sockets);
    }

    /** How many connections it has ever accepted. */
    public int acceptedConnections() {
        return sockets.acceptedConnections();
    }

    /** While set, no pool can grow. */
    public void refusePayloadMemory(boolean refuses) {
        refusesPayloadMemory = refuses;
    }

    /** The pools together can grow by so many more slabs. */
    public void limitPayloadSlabs(long slabs) {
        payloadSlabsLeft = slabs;
    }

    /** Stops or continues the host's process. Its TCP goes on taking bytes until the buffers are full. */
    public void freeze(boolean frozen) {
        loops.forEach(loop -> loop.freeze(frozen));
        control.freeze(frozen);
    }

    /**
     * Ends the host's process at once; its memory stays until the network closes. A new host may then take its addresses.
     *
     * @param resets whether its peers get a reset now, as after a kill, or only when they next send, as after a power cut
     */
    public void crash(boolean resets) {
        loops.forEach(SimulatedLoop::stop);
        control.stop();
        fabric.crash(sockets, resets);
    }

    void stop() {
        loops.forEach(SimulatedLoop::stop);
        control.stop();
        background.execute(memory::freeAll);
    }

    @Override
    public void pollAtMost(Duration limit) {
        pollLimit = limit;
    }

    /** What it was last told. Its own loops never poll. */
    public Duration pollLimit() {
        return pollLimit;
    }
}
