package io.lnet.testkit.faults;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.Platform;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.Device;
import io.lnet.verbs.PortCounters;
import io.lnet.verbs.VerbsProvider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet4Address;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Wraps a provider under the same name. With no fault set it behaves as that one does. Any thread may call. */
public final class FaultyProvider implements VerbsProvider {
    private record Site(String stage, Enum<?> kind) {}

    private final VerbsProvider inner;
    private final Map<Site, FaultPoint> points = new ConcurrentHashMap<>();
    private final FaultPoint failedCompletions = new FaultPoint();
    private final Set<Gate> holding = new LinkedHashSet<>();
    private final Set<Object> open = new LinkedHashSet<>();
    private int doubleReleases;
    private volatile boolean present = true;
    private volatile boolean portActive = true;
    private volatile @Nullable Function<Inet4Address, PortCounters> portCounters;
    private volatile boolean infiniBand;
    private volatile boolean adapter;
    private volatile boolean diallerSpeaksFirst;
    private volatile int errnoBeyondMaxReceives;
    private volatile int maxReceives = Integer.MAX_VALUE;

    public FaultyProvider(VerbsProvider inner) {
        this.inner = inner;
    }

    @Override
    public String name() {
        return inner.name();
    }

    @Override
    public Device open(Platform platform, Inet4Address address) throws NiUnavailableException {
        if (!present) {
            throw NiUnavailableException.hostNotReady("no RDMA device has the address " + address.getHostAddress());
        }
        try {
            return opened(new FaultyDevice(this, inner.open(platform, address), address));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A drain has no result, so one that fails is dropped. */
    public FaultPoint posts(Work work) {
        return point("post", work);
    }

    /** The successful completions of that work. */
    public FaultPoint completions(Work work) {
        return point("completion", work);
    }

    /** The completions that the wrapped provider itself fails or flushes, whose kind no device tells. */
    public FaultPoint failedCompletions() {
        return failedCompletions;
    }

    public FaultPoint cmEvents(EventType type) {
        return point("event", type);
    }

    /** Both the wrapped provider's and the injected ones. One that fails is dropped. */
    public FaultPoint asyncEvents(AsyncEvent event) {
        return point("event", event);
    }

    public FaultPoint calls(Call call) {
        return point("call", call);
    }

    private FaultPoint point(String stage, Enum<?> kind) {
        return points.computeIfAbsent(new Site(stage, kind), site -> new FaultPoint());
    }

    /** Lets everything that was delayed happen, in order for each queue. */
    public synchronized void releaseDelayed() {
        holding.forEach(Gate::releaseSoon);
        holding.clear();
    }

    /** Forgets every planned fault. What is already delayed stays so. */
    public void clearFaults() {
        points.values().forEach(FaultPoint::clear);
        failedCompletions.clear();
    }

    /** The ids that are not destroyed and do not listen, oldest first. */
    public List<CmId> connections() {
        return ids(false);
    }

    public List<CmId> listeners() {
        return ids(true);
    }

    private List<CmId> ids(boolean listening) {
        return all(FaultyId.class).stream()
                .filter(id -> id.isListening() == listening)
                .map(CmId.class::cast)
                .toList();
    }

    /** Delivers an event that the device never raised. No fault applies to it. */
    public void inject(CmId id, EventType type, int status) {
        id.getCmChannel().post(CmEvent.of(type, id, status));
    }

    /** Raises an event of the id's queue pair. */
    public void inject(CmId id, AsyncEvent event) {
        FaultyChannel channel = (FaultyChannel) id.getCmChannel();
        channel.loop().execute(() -> channel.raise(id, event));
    }

    /** Raises an event on every open device. The port's state does not change. */
    public void inject(AsyncEvent event) {
        all(FaultyDevice.class).forEach(device -> device.platform().control().execute(() -> device.raise(event)));
    }

    /** While false, a device that is asked says that its port is down. No event is raised. */
    public void portActive(boolean active) {
        portActive = active;
    }

    /** Tells every id of DEVICE_REMOVAL, and refuses to open a device until it is {@linkplain #restoreDevice back}. */
    public void removeDevice() {
        present = false;
        all(FaultyId.class).forEach(id -> inject(id, EventType.RDMA_CM_EVENT_DEVICE_REMOVAL, 0));
    }

    public void restoreDevice() {
        present = true;
    }

    /** Makes the devices say that they are not iWARP, so that their user's other rules can be tested anywhere. */
    public FaultyProvider poseAsInfiniBand() {
        infiniBand = true;
        return this;
    }

    /** Makes the devices as an adapter is, which opens keys late and cannot tell how much a peer wrote through one. */
    public FaultyProvider poseAsAdapter() {
        adapter = true;
        return this;
    }

    /** Takes the address from the devices that are open now. No event is raised. */
    public void moveAddress() {
        all(FaultyDevice.class).forEach(FaultyDevice::loseAddress);
    }

    /** Starts each dialled connection with an empty WRITE, so that over iWARP too the acceptor may send first. */
    public FaultyProvider letAcceptorsSendFirst() {
        diallerSpeaksFirst = true;
        return this;
    }

    /** Refuses queue pairs with more receives, though the device's attributes allow them. */
    public void limitReceives(int most, int errno) {
        errnoBeyondMaxReceives = errno;
        maxReceives = most;
    }

    /** Names each device, domain, channel, queue, id and queue pair that has not been released. */
    public List<String> openHandles() {
        return all(Object.class).stream()
                .map(handle -> handle.getClass().getSimpleName())
                .toList();
    }

    /** How often a handle was released again. The verbs API forgives that, but the libraries under it do not. */
    public synchronized int doubleReleases() {
        return doubleReleases;
    }

    private synchronized <T> List<T> all(Class<T> type) {
        return open.stream().filter(type::isInstance).map(type::cast).toList();
    }

    synchronized <T> T opened(T handle) {
        open.add(handle);
        return handle;
    }

    synchronized void released(Object handle) {
        if (!open.remove(handle)) {
            doubleReleases++;
        }
    }

    synchronized void holding(Gate gate) {
        holding.add(gate);
    }

    /** Returns 0, or the negated error number with which the call fails. */
    int refusal(Call call) {
        FaultPoint point = calls(call);
        return point.take() == Fault.FAIL ? -point.errorNumber() : 0;
    }

    void check(Call call) throws ErrnoException {
        int refusal = refusal(call);
        if (refusal < 0) {
            throw new ErrnoException("injected failure of " + call, -refusal);
        }
    }

    boolean isPortActive() {
        return present && portActive;
    }

    /** Gives the ports counters, by their addresses. */
    public FaultyProvider countPorts(Function<Inet4Address, PortCounters> counters) {
        portCounters = counters;
        return this;
    }

    @Nullable
    PortCounters portCounters(Inet4Address address) {
        Function<Inet4Address, PortCounters> counters = portCounters;
        return counters == null ? null : counters.apply(address);
    }

    boolean posesAsInfiniBand() {
        return infiniBand;
    }

    boolean posesAsAdapter() {
        return adapter;
    }

    boolean diallerSpeaksFirst() {
        return diallerSpeaksFirst;
    }

    int errnoBeyondMaxReceives() {
        return errnoBeyondMaxReceives;
    }

    int maxReceives() {
        return maxReceives;
    }
}
