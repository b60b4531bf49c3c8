package io.lnet.rdmacore;

import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.LogLimiter;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Watch;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.EventChannel;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the connection events of one loop's ids. librdmacm works on an id while it reads its event, hence one each. */
final class NativeChannel extends EventChannel implements NativeDevice.Child {
    private static final Logger LOG = LoggerFactory.getLogger(NativeChannel.class);
    private static final int BATCH = 32;

    private final NativeDevice device;
    private final CmQueue queue;
    private final Map<Long, NativeId> ids = new ConcurrentHashMap<>();
    private final LogLimiter logLimiter = new LogLimiter();
    private @Nullable Watch watch;
    private volatile boolean destroyed;

    NativeChannel(NativeDevice device, EventLoop loop) throws IOException {
        super(device, loop);
        this.device = device;
        queue = new CmQueue(device.adapter.library);
    }

    void start() {
        if (!destroyed) {
            watch = loop().watch(queue.descriptor(), this::readEvents);
        }
    }

    NativeId newId(short portSpace) throws IOException {
        Loops.check(loop());
        if (destroyed) {
            throw new ErrnoException("create an id on a destroyed channel", Errno.EINVAL);
        } else if (portSpace != RdmaCm.RDMA_PS_TCP) {
            throw new ErrnoException("use a port space other than TCP", Errno.EOPNOTSUPP);
        }
        return wrap(queue.createId(), NativeId.State.IDLE);
    }

    /** Takes an id from another channel, on whose loop this runs. Returns false if this one has been destroyed. */
    synchronized boolean adopt(NativeId id, long pointer) throws ErrnoException {
        if (destroyed) {
            return false;
        }
        ids.put(pointer, id);
        try {
            queue.adopt(pointer);
            return true;
        } catch (ErrnoException e) {
            ids.remove(pointer);
            throw e;
        }
    }

    void announceRemoval() {
        ids.values().forEach(id -> id.heard(EventType.RDMA_CM_EVENT_DEVICE_REMOVAL, 0, new byte[0]));
    }

    void forget(long pointer) {
        ids.remove(pointer);
    }

    @Override
    public void destroy() {
        Loops.runOn(loop(), this::destroyHere);
    }

    private void destroyHere() {
        synchronized (this) {
            if (destroyed) {
                return;
            }
            destroyed = true;
        }
        if (watch != null) {
            watch.cancel();
        }
        List.copyOf(ids.values()).forEach(id -> id.release(this));
        close();
        queue.destroy();
        device.destroyed(this);
    }

    private NativeId wrap(long pointer, NativeId.State state) throws IOException {
        NativeId id = new NativeId(this, device, pointer, state);
        ids.put(pointer, id);
        return id;
    }

    private void readEvents() {
        try {
            for (int i = 0; i < BATCH; i++) {
                CmQueue.Event event = queue.next();
                if (event == null) {
                    return;
                }
                dispatch(event);
            }
        } catch (IOException e) {
            warn(e.toString());
        }
    }

    private void dispatch(CmQueue.Event event) throws IOException {
        EventType type = event.type();
        boolean request = type == EventType.RDMA_CM_EVENT_CONNECT_REQUEST;
        NativeId known = ids.get(request ? event.listener() : event.id());
        if (type == null || known == null) {
            warn("Ignored a connection event of an unknown type or id");
            if (request) {
                Native.call(device.adapter.library.destroyId, event.id());
            }
        } else if (request) {
            post(CmEvent.connectRequest(known, wrap(event.id(), NativeId.State.REQUESTED), event.privateData()));
        } else {
            known.heard(type, event.status(), event.privateData());
        }
    }

    private void warn(String problem) {
        if (logLimiter.allows(loop().nowNs())) {
            LOG.warn("{}: {}{}", device.attributes().name(), problem, logLimiter.suppressedNote());
        }
    }
}
