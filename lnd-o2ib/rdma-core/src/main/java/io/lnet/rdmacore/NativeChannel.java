package io.lnet.rdmacore;

import com.ibm.disni.verbs.RdmaCm;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.EventLoop;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.EventChannel;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One loop's ids. Their events come from the device's {@link CmReader}. */
final class NativeChannel extends EventChannel implements NativeDevice.Child {
    private final NativeDevice device;
    private final Set<NativeId> ids = new HashSet<>();
    private boolean destroyed;

    NativeChannel(NativeDevice device, EventLoop loop) throws IOException {
        super(device, loop);
        this.device = device;
    }

    @Override
    public NativeId createId(short portSpace) throws IOException {
        Loops.check(loop());
        if (isDestroyed()) {
            throw new ErrnoException("create an id on a destroyed channel", Errno.EINVAL);
        } else if (portSpace != RdmaCm.RDMA_PS_TCP) {
            throw new ErrnoException("use a port space other than TCP", Errno.EOPNOTSUPP);
        }
        NativeId id = new NativeId(this, device, device.events.createId(), NativeId.State.IDLE);
        adopt(id);
        return id;
    }

    void requested(CmEvent request) {
        NativeId id = (NativeId) request.id();
        if (adopt(id)) {
            post(request);
        } else {
            id.release();
        }
    }

    /** Returns false if it has been destroyed. Any loop may call. */
    synchronized boolean adopt(NativeId id) {
        return !destroyed && ids.add(id);
    }

    synchronized void forget(NativeId id) {
        ids.remove(id);
    }

    @Override
    public void destroy() {
        Loops.runOn(loop(), this::destroyHere);
    }

    @Override
    public int destroyEventChannel() {
        destroy();
        return 0;
    }

    private synchronized boolean isDestroyed() {
        return destroyed;
    }

    private void destroyHere() {
        List<NativeId> left;
        synchronized (this) {
            if (destroyed) {
                return;
            }
            destroyed = true;
            left = List.copyOf(ids);
        }
        left.forEach(NativeId::release);
        close();
        device.destroyed(this);
    }
}
