package io.lnet.rdmacore;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.ErrnoException;
import io.lnet.api.LogLimiter;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Watch;
import io.lnet.verbs.CmEvent;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the connection events of one device's ids. A worker does so, since librdmacm changes a queue pair's state as it
 * reads its event. Any thread may call, except where a method says otherwise.
 */
final class CmReader {
    private static final Logger LOG = LoggerFactory.getLogger(CmReader.class);
    private static final int BATCH = 32;

    private final NativeDevice device;
    private final EventLoop control;
    private final CmQueue queue;
    private final Map<Long, NativeId> ids = new ConcurrentHashMap<>();
    private final ReadWriteLock reading = new ReentrantReadWriteLock(true);
    private final LogLimiter logLimiter = new LogLimiter();
    private @Nullable Watch watch;
    private boolean stopped;

    CmReader(NativeDevice device) throws ErrnoException {
        this.device = device;
        control = device.platform().control();
        queue = new CmQueue(device.adapter.library);
    }

    /** On the control loop. */
    void watch() {
        if (!stopped) {
            watch = control.watch(queue.descriptor(), this::readSoon);
        }
    }

    /** On the control loop. */
    void stop() {
        stopped = true;
        cancelWatch();
    }

    long createId() throws ErrnoException {
        return queue.createId();
    }

    void follow(long pointer, NativeId id) {
        ids.put(pointer, id);
    }

    void announceRemoval() {
        ids.values().forEach(id -> id.deliver(EventType.RDMA_CM_EVENT_DEVICE_REMOVAL, 0, new byte[0]));
    }

    /** Makes a call that must not meet the reading of an event, such as one that frees what that would touch. */
    void betweenEvents(Runnable call) {
        reading.readLock().lock();
        try {
            call.run();
        } finally {
            reading.readLock().unlock();
        }
    }

    void destroyId(long pointer) {
        betweenEvents(() -> {
            ids.remove(pointer);
            Native.call(device.adapter.library.destroyId, pointer);
        });
    }

    /** After its last id. */
    void destroy() {
        queue.destroy();
    }

    private void cancelWatch() {
        if (watch != null) {
            watch.cancel();
            watch = null;
        }
    }

    private void readSoon() {
        cancelWatch();
        device.users.join();
        // Not behind the calls of a storm of connections.
        device.workers.keys.execute(() -> Workers.runGuarded(this::readBatch));
    }

    private void readBatch() {
        reading.writeLock().lock();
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
        } finally {
            reading.writeLock().unlock();
            Loops.tell(control, this::watch);
            device.users.leave();
        }
    }

    private void dispatch(CmQueue.Event event) throws IOException {
        EventType type = event.type();
        boolean request = type == EventType.RDMA_CM_EVENT_CONNECT_REQUEST;
        NativeId known = ids.get(request ? event.listener() : event.id());
        if (type == null || known == null) {
            warn("Ignored a connection event of an unknown type or id");
            if (request) {
                destroyId(event.id());
            }
        } else if (request) {
            NativeChannel channel = (NativeChannel) known.getCmChannel();
            NativeId id = new NativeId(channel, device, event.id(), NativeId.State.REQUESTED);
            Loops.tell(channel.loop(), () -> channel.requested(CmEvent.connectRequest(known, id, event.privateData())));
        } else {
            known.deliver(type, event.status(), event.privateData());
        }
    }

    private void warn(String problem) {
        if (logLimiter.allows(System.nanoTime())) {
            LOG.warn("{}: {}{}", device.attributes().name(), problem, logLimiter.suppressedNote());
        }
    }
}
