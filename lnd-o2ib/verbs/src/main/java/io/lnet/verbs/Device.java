package io.lnet.verbs;

import com.ibm.disni.verbs.IbvContext;
import com.ibm.disni.verbs.IbvPd;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One port of an RDMA device, opened for one local address. Only the control loop may call, except where a method says
 * otherwise.
 *
 * <p>The provider registers each slab once for each device, with no remote access: a payload slab ahead of time, any
 * other on first use. Any loop may use the domain from {@link #allocPd}.
 */
public abstract class Device extends IbvContext {
    private final Platform platform;
    private final Mailbox<AsyncEvent> events;

    protected Device(Platform platform) throws IOException {
        super(-1, 1);
        this.platform = platform;
        events = new Mailbox<>(platform.control(), event -> {});
    }

    /** Any thread may call. */
    public final Platform platform() {
        return platform;
    }

    /** The result is only a token: what the provider protects lives as long as the device. Any loop may call. */
    @Override
    public IbvPd allocPd() throws IOException {
        return new IbvPd(this);
    }

    /** Any thread may call. */
    public abstract DeviceAttributes attributes();

    /** Asks the device whether the port is active now. A device that does not answer is not. */
    public abstract boolean isPortActive();

    /** Whether its address now belongs to another device or port. One that belongs to none has not moved. */
    public boolean hasLostAddress() {
        return false;
    }

    /** Whether a revoked key tells how much the peer wrote, as no adapter's does. Any thread may call. */
    public boolean countsPlacedBytes() {
        return false;
    }

    /** Whether new keys are memory windows. Any thread may call. */
    public boolean usesMemoryWindows() {
        return false;
    }

    /** Facts for a report on the device, by their names: its firmware, its limits, and what its keys are and why. */
    public Map<String, String> describe() {
        return Map.of();
    }

    /** Null if the device keeps none, or does not answer now. It may take a millisecond. */
    public @Nullable PortCounters portCounters() {
        return null;
    }

    /** A channel that belongs to that loop from now on. Any loop may call. */
    public abstract EventChannel createEventChannel(EventLoop loop) throws IOException;

    /** A queue that belongs to that loop from now on. Any loop may call. */
    public abstract CompletionQueue createCQ(EventLoop loop) throws IOException;

    /**
     * Replaces the listener that hears, on the control loop, of the device, this port and the completion queues. Events of
     * a queue pair go to its channel's {@link EventHandler} instead.
     */
    public final void listener(@Nullable Consumer<AsyncEvent> listener) {
        events.receiver(listener);
    }

    /** For providers: queues an event for the listener. Any thread may call. */
    public final void post(AsyncEvent event) {
        events.post(event);
    }

    /** Releases the device, after everything made from it has been destroyed. */
    @Override
    public final void close() {
        if (isOpen()) {
            super.close();
            events.close();
            release();
        }
    }

    /** Called once, by {@link #close}. */
    protected abstract void release();
}
