package io.lnet.lnd.o2ib.state;

import com.ibm.disni.verbs.IbvPd;
import io.lnet.verbs.Device;

/** What the lanes know of their adapter. Any loop may call. */
public final class AdapterState {
    private final Device device;
    private final IbvPd domain;
    private final PortLoss portLoss;

    /** The deepest queue that the device is known not to refuse. */
    private volatile int depthLimit;

    public AdapterState(Device device, IbvPd domain) {
        this.device = device;
        this.domain = domain;
        this.portLoss = new PortLoss(device, device.platform().control());
        this.depthLimit = Math.max(1, (device.attributes().maxQueueDepth() - 2) / 2);
    }

    public Device device() {
        return device;
    }

    public IbvPd domain() {
        return domain;
    }

    public PortLoss portLoss() {
        return portLoss;
    }

    public boolean isIwarp() {
        return device.attributes().iwarp();
    }

    public int depthLimit() {
        return depthLimit;
    }

    public synchronized void lowerDepthLimit(int depth) {
        depthLimit = Math.min(depthLimit, depth);
    }
}
