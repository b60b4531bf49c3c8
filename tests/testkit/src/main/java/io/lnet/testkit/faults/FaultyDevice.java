package io.lnet.testkit.faults;

import com.ibm.disni.verbs.IbvPd;
import io.lnet.api.io.EventLoop;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.Device;
import io.lnet.verbs.DeviceAttributes;
import io.lnet.verbs.EventChannel;
import io.lnet.verbs.PortCounters;
import java.io.IOException;
import java.net.Inet4Address;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Wraps each handle that the wrapped device makes, so that faults can reach it and a leak shows. */
final class FaultyDevice extends Device {
    final FaultyProvider faults;

    /** The wrapper of each of the wrapped device's ids, in an order that a seed can repeat. */
    final Map<CmId, FaultyId> ids = Collections.synchronizedMap(new LinkedHashMap<>());

    private final Device inner;
    private final Inet4Address address;
    private final Gate gate;
    private volatile boolean lostAddress;

    FaultyDevice(FaultyProvider faults, Device inner, Inet4Address address) throws IOException {
        super(inner.platform());
        this.address = address;
        this.faults = faults;
        this.inner = inner;
        gate = new Gate(faults, inner.platform().control());
        inner.listener(this::raise);
    }

    void raise(AsyncEvent event) {
        gate.pass(faults.asyncEvents(event).take(), () -> post(event), () -> {});
    }

    @Override
    public IbvPd allocPd() throws IOException {
        return faults.opened(new Domain(this, inner.allocPd()));
    }

    @Override
    public DeviceAttributes attributes() {
        DeviceAttributes real = inner.attributes();
        return faults.posesAsInfiniBand() ? new DeviceAttributes(real.name(), false, real.maxQueueDepth()) : real;
    }

    void loseAddress() {
        lostAddress = true;
    }

    @Override
    public boolean hasLostAddress() {
        return lostAddress;
    }

    @Override
    public boolean countsPlacedBytes() {
        return !faults.posesAsAdapter() && inner.countsPlacedBytes();
    }

    @Override
    public boolean isPortActive() {
        return faults.isPortActive() && inner.isPortActive();
    }

    @Override
    public @Nullable PortCounters portCounters() {
        return faults.portCounters(address);
    }

    @Override
    public EventChannel createEventChannel(EventLoop loop) throws IOException {
        faults.check(Call.CREATE_CHANNEL);
        return faults.opened(new FaultyChannel(this, inner.createEventChannel(loop)));
    }

    @Override
    public CompletionQueue createCQ(EventLoop loop) throws IOException {
        faults.check(Call.CREATE_CQ);
        return faults.opened(new FaultyCompletionQueue(this, inner.createCQ(loop)));
    }

    @Override
    protected void release() {
        inner.close();
        faults.released(this);
    }

    static final class Domain extends IbvPd {
        final IbvPd inner;

        private final FaultyProvider faults;

        Domain(FaultyDevice device, IbvPd inner) throws IOException {
            super(device);
            this.inner = inner;
            faults = device.faults;
        }

        @Override
        public int deallocPd() throws Exception {
            int result = inner.deallocPd();
            close();
            faults.released(this);
            return result;
        }
    }
}
