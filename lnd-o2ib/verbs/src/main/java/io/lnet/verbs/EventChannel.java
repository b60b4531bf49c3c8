package io.lnet.verbs;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.RdmaEventChannel;
import io.lnet.api.io.EventLoop;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Delivers the events of its ids on one loop. Only that loop may call, except where a method says otherwise. Destroy its
 * ids before {@link #destroyEventChannel}, which itself destroys those whose connect request was never delivered.
 */
public abstract class EventChannel extends RdmaEventChannel {
    private static final Logger LOG = LoggerFactory.getLogger(EventChannel.class);

    private sealed interface Item {
        CmId id();
    }

    private record ConnectionItem(CmId id, CmEvent event) implements Item {}

    private record QueuePairItem(CmId id, AsyncEvent event) implements Item {}

    private record Refusal(CmId id, int errno) implements Item {}

    private final Device device;
    private final EventLoop loop;
    private final Mailbox<Item> items;

    protected EventChannel(Device device, EventLoop loop) throws IOException {
        super(-1);
        this.device = device;
        this.loop = loop;
        items = new Mailbox<>(loop, EventChannel::discard);
    }

    /** Any thread may call. */
    public final Device device() {
        return device;
    }

    /** Any thread may call. */
    public final EventLoop loop() {
        return loop;
    }

    /** Replaces the handler. Another loop may set the first one, before the channel has any id. */
    public final void handler(@Nullable EventHandler handler) {
        if (isOpen()) {
            items.receiver(handler == null ? null : item -> deliver(item, handler));
        }
    }

    @Override
    public abstract CmId createId(short portSpace) throws IOException;

    @Override
    public int destroyEventChannel() throws IOException {
        close();
        return 0;
    }

    /** For providers: queues an event for the handler. Any thread may call. */
    public final void post(CmEvent event) {
        if (event.type() == EventType.RDMA_CM_EVENT_CONNECT_REQUEST) {
            event.id().requested(event);
        }
        items.post(new ConnectionItem(event.id(), event));
    }

    /** For providers: queues an event of the id's queue pair. Any thread may call. */
    public final void post(CmId id, AsyncEvent event) {
        items.post(new QueuePairItem(id, event));
    }

    /** For providers: queues the news that the device has refused the id's queue pair. Any thread may call. */
    public final void postRefusal(CmId id, int errno) {
        items.post(new Refusal(id, errno));
    }

    /** For providers: the last step of {@link #destroyEventChannel}. */
    @Override
    public final void close() {
        super.close();
        items.close();
    }

    final void transfer(CmEvent request, EventChannel target) {
        List<Item> waiting = items.remove(item -> item.id().equals(request.id()));
        target.items.post(new ConnectionItem(request.id(), request));
        waiting.forEach(target.items::post);
    }

    private static void deliver(Item item, EventHandler handler) {
        if (!item.id().isOpen()) {
            return;
        }
        switch (item) {
            case QueuePairItem(CmId id, AsyncEvent event) -> handler.onQueuePairEvent(id, event);
            case Refusal(CmId id, int errno) -> handler.onQueuePairRefused(id, errno);
            case ConnectionItem(CmId id, CmEvent event) -> {
                RdmaCmId listener = event.getListenIdPriv();
                if (listener != null && !listener.isOpen() && !id.hasMoved()) {
                    discard(item);
                } else {
                    handler.onCmEvent(event);
                }
            }
        }
    }

    private static void discard(Item item) {
        if (item instanceof ConnectionItem(CmId id, CmEvent event)
                && event.type() == EventType.RDMA_CM_EVENT_CONNECT_REQUEST
                && id.isOpen()) {
            try {
                id.destroyId();
            } catch (IOException e) {
                LOG.warn("Cannot release a connect request that nobody takes: {}", e.getMessage());
            }
        }
    }
}
