package io.lnet.iwarp;

import com.ibm.disni.verbs.RdmaCm;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.Platform;
import io.lnet.verbs.CmId;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.Device;
import io.lnet.verbs.DeviceAttributes;
import io.lnet.verbs.EventChannel;
import java.io.IOException;
import java.net.Inet4Address;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** One local address. Slabs need no registration, since the sockets read and write them directly. */
final class IwarpDevice extends Device {
    static final int MAX_QUEUE_DEPTH = 1 << 17;

    private final Inet4Address address;
    private final Supplier<IwarpSettings> settings;
    private final DeviceAttributes attributes;
    private final AtomicInteger lastQpNumber = new AtomicInteger();
    private final Map<EventLoop, Workspace> workspaces = new ConcurrentHashMap<>();

    IwarpDevice(Platform platform, HostInterface device, Supplier<IwarpSettings> settings) throws IOException {
        super(platform);
        this.settings = settings;
        address = (Inet4Address) device.address();
        attributes = new DeviceAttributes("iwarp-" + device.name(), true, MAX_QUEUE_DEPTH);
    }

    @Override
    public boolean countsPlacedBytes() {
        return true;
    }

    @Override
    public DeviceAttributes attributes() {
        return attributes;
    }

    @Override
    public boolean isPortActive() {
        return platform()
                .interfaces()
                .byAddress(address)
                .map(HostInterface::linkUp)
                .orElse(false);
    }

    @Override
    public EventChannel createEventChannel(EventLoop loop) throws IOException {
        return new EventChannel(this, loop) {
            @Override
            public CmId createId(short portSpace) throws IOException {
                if (portSpace != RdmaCm.RDMA_PS_TCP || !isOpen()) {
                    throw new ErrnoException(
                            "create an id outside the TCP port space or on a closed channel", Errno.EINVAL);
                }
                return new IwarpId(this);
            }
        };
    }

    @Override
    public CompletionQueue createCQ(EventLoop loop) throws IOException {
        return new IwarpCompletionQueue(this, loop);
    }

    @Override
    protected void release() {
        workspaces.clear();
    }

    Inet4Address address() {
        return address;
    }

    /** Those for a new connection. They may change at any moment. */
    IwarpSettings settings() {
        return settings.get();
    }

    int nextQpNumber() {
        return lastQpNumber.updateAndGet(last -> last == Integer.MAX_VALUE ? 1 : last + 1);
    }

    Workspace workspace(EventLoop loop) {
        return workspaces.computeIfAbsent(loop, Workspace::new);
    }
}
