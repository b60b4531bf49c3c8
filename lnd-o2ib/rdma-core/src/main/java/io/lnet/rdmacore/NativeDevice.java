package io.lnet.rdmacore;

import com.ibm.disni.verbs.IbvPd;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import io.lnet.api.io.Timer;
import io.lnet.api.io.Watch;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.Device;
import io.lnet.verbs.DeviceAttributes;
import io.lnet.verbs.EventChannel;
import io.lnet.verbs.PortCounters;
import java.io.IOException;
import java.net.Inet4Address;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One port of an adapter, opened for one address. */
final class NativeDevice extends Device {
    private static final Logger LOG = LoggerFactory.getLogger(NativeDevice.class);
    private static final long REMOVAL_CHECK_NS = TimeUnit.SECONDS.toNanos(1);

    /** What a device cannot be released before. */
    interface Child {
        /** Destroys it on its own loop, with whatever is left on it. Any thread may call, any number of times. */
        void destroy();
    }

    private interface Maker<T> {
        T make() throws IOException;
    }

    final Adapter adapter;
    final Domain domain;

    final Workers workers;
    final CmReader events;

    /** Itself, its ids and its completion queues. */
    final Users users;

    private final WindowUse windows;
    private final Inet4Address address;
    private final int port;
    private final int eventDescriptor;
    private final Watch eventWatch;
    private final Timer removalCheck;
    private final WindowProbe probe;
    private final List<Child> children = new ArrayList<>();
    private boolean closing;

    private NativeDevice(Platform platform, Domain domain, Inet4Address address, int port, WindowUse windows)
            throws IOException {
        super(platform);
        this.windows = windows;
        this.domain = domain;
        this.address = address;
        this.port = port;
        adapter = domain.adapter;
        workers = new Workers(adapter.attributes.name());
        users = new Users(workers.connections, this::releaseNative);
        events = new CmReader(this);
        // A copy, because another device on this adapter may have the same loop watch the descriptor.
        try {
            eventDescriptor = Descriptors.duplicate(adapter.eventDescriptor());
        } catch (ErrnoException e) {
            events.destroy();
            throw e;
        }
        eventWatch = platform.control().watch(eventDescriptor, this::readEvents);
        removalCheck = platform.control().newTimer(this::checkForRemoval);
        probe = new WindowProbe(this);
    }

    /** Takes over the caller's hold on the adapter, even if it throws. */
    static NativeDevice open(Platform platform, Adapter adapter, Inet4Address address, int port, WindowUse windows)
            throws IOException, NiUnavailableException {
        Domain domain = null;
        NativeDevice device;
        try {
            domain = Domain.acquire(adapter, platform.memory(), windows != WindowUse.NEVER);
            device = new NativeDevice(platform, domain, address, port, windows);
        } catch (IOException | NiUnavailableException | RuntimeException e) {
            if (domain != null) {
                domain.release();
            }
            adapter.release();
            throw e;
        }
        adapter.add(device);
        LOG.info("{} is on port {} of {}", address.getHostAddress(), port, adapter.attributes.name());
        device.events.watch();
        device.checkForRemoval();
        device.probe.startIfNeeded();
        return device;
    }

    @Override
    public IbvPd allocPd() throws IOException {
        if (!isOpen()) {
            throw new ErrnoException("use a closed device", Errno.ENODEV);
        }
        return super.allocPd();
    }

    @Override
    public DeviceAttributes attributes() {
        return adapter.attributes;
    }

    @Override
    public synchronized boolean isPortActive() {
        return !closing && adapter.isPortActive(port);
    }

    @Override
    public boolean hasLostAddress() {
        try {
            AddressBinding anchor = AddressBinding.create(adapter.library);
            try {
                anchor.bind(address);
                return anchor.context() != adapter.context || anchor.port() != port;
            } finally {
                anchor.destroy();
            }
        } catch (NiUnavailableException | ErrnoException nowhere) {
            return false;
        }
    }

    @Override
    public boolean usesMemoryWindows() {
        return domain.bindable && (windows == WindowUse.FORCED || adapter.windows() == WindowProbe.Verdict.WORKING);
    }

    @Override
    public Map<String, String> describe() {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("port", Integer.toString(port));
        for (String file : List.of(
                "fw_ver",
                "board_id",
                "device/vendor",
                "device/device",
                "device/numa_node",
                "ports/" + port + "/link_layer",
                "ports/" + port + "/rate")) {
            try {
                facts.put(
                        file.replaceFirst("^ports/[0-9]+/", "").replace('/', '_'),
                        Files.readString(inSysfs().resolve(file)).strip());
            } catch (IOException expected) {
                // Each driver offers its own choice of these.
            }
        }
        facts.put("max_cqe", Integer.toString(adapter.maxCompletions));
        facts.put("completion_vectors", Integer.toString(adapter.completionVectors()));
        facts.put("relaxed_ordering", adapter.library.relaxesOrdering ? "asked for" : "needs rdma-core 28");
        facts.put("memlock", Memlock.OF_THIS_PROCESS.describe());
        facts.put("keys", (usesMemoryWindows() ? "memory windows: " : "registrations: ") + whyTheseKeys());
        return facts;
    }

    private String whyTheseKeys() {
        if (!adapter.listsWindows) {
            return "the adapter has no type 2 windows";
        }
        return windows == WindowUse.IF_PROBED ? adapter.whyWindows() : "lnet.rdma.windows says so";
    }

    boolean needsProbe() {
        return windows == WindowUse.IF_PROBED && domain.bindable && adapter.windows() == WindowProbe.Verdict.UNKNOWN;
    }

    /** It reads files, so it is not for a loop. */
    int completionVectorOf(int loopIndex) {
        return CompletionVectors.choose(
                Path.of("/"),
                adapter.attributes.name(),
                adapter.completionVectors(),
                platform().placement(),
                loopIndex);
    }

    @Override
    public @Nullable PortCounters portCounters() {
        return PortCounterFiles.read(inSysfs(), port);
    }

    private Path inSysfs() {
        return Path.of("/sys/class/infiniband", adapter.attributes.name());
    }

    @Override
    public EventChannel createEventChannel(EventLoop loop) throws IOException {
        return adopt(() -> new NativeChannel(this, loop));
    }

    @Override
    public CompletionQueue createCQ(EventLoop loop) throws IOException {
        NativeCompletionQueue queue = adopt(() -> new NativeCompletionQueue(this, loop));
        Loops.runOn(loop, queue::start);
        return queue;
    }

    Inet4Address address() {
        return address;
    }

    int port() {
        return port;
    }

    /** Any thread may call. */
    void heard(AsyncEvent event) {
        post(event);
        if (event == AsyncEvent.PORT_ACTIVE || event == AsyncEvent.GID_CHANGE) {
            platform().control().execute(probe::startIfNeeded);
        }
    }

    /** A child calls this once, as the last step of its destruction. */
    synchronized void destroyed(Child child) {
        children.remove(child);
        releaseIfUnused();
    }

    @Override
    protected void release() {
        Loops.runOn(platform().control(), () -> {
            if (isClosing()) {
                return;
            }
            adapter.remove(this);
            probe.stop();
            events.stop();
            removalCheck.cancel();
            eventWatch.cancel();
            Descriptors.close(eventDescriptor);
            beginClosing().forEach(Child::destroy);
        });
    }

    private synchronized boolean isClosing() {
        return closing;
    }

    private synchronized List<Child> beginClosing() {
        closing = true;
        releaseIfUnused();
        return List.copyOf(children);
    }

    private void releaseIfUnused() {
        if (closing && children.isEmpty()) {
            users.leave();
        }
    }

    private void releaseNative() {
        events.destroy();
        domain.release();
        adapter.release();
    }

    private synchronized <T extends Child> T adopt(Maker<T> maker) throws IOException {
        if (closing) {
            throw new ErrnoException("use a closed device", Errno.ENODEV);
        }
        T child = maker.make();
        children.add(child);
        return child;
    }

    private void checkForRemoval() {
        if (adapter.checkRemoved()) {
            events.announceRemoval();
        }
        removalCheck.scheduleAt(platform().control().nowNs() + REMOVAL_CHECK_NS);
    }

    private void readEvents() {
        if (!adapter.readEvents()) {
            eventWatch.cancel();
        }
    }
}
