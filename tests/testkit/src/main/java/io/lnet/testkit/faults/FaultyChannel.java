package io.lnet.testkit.faults;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.memory.Slab;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.EventChannel;
import io.lnet.verbs.EventHandler;
import io.lnet.verbs.QueuePair;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** Passes the wrapped channel's events on, naming the wrappers of their ids. */
final class FaultyChannel extends EventChannel implements EventHandler {
    final FaultyDevice owner;
    final EventChannel inner;

    private final Gate gate;

    FaultyChannel(FaultyDevice owner, EventChannel inner) throws IOException {
        super(owner, inner.loop());
        this.owner = owner;
        this.inner = inner;
        gate = new Gate(owner.faults, inner.loop());
        inner.handler(this);
    }

    @Override
    public CmId createId(short portSpace) throws IOException {
        owner.faults.check(Call.CREATE_ID);
        FaultyId id = wrap(inner.createId(portSpace));
        id.announced();
        return id;
    }

    private FaultyId wrap(CmId id) throws IOException {
        FaultyId wrapper = owner.faults.opened(new FaultyId(this, id));
        owner.ids.put(id, wrapper);
        return wrapper;
    }

    @Override
    public void onCmEvent(CmEvent event) {
        FaultyId id = owner.ids.get(event.id());
        CmId innerListener = event.getListenIdPriv();
        if (innerListener == null && id != null) {
            speakFirst(event);
            CmEvent copy = CmEvent.of(event.type(), id, event.getStatus(), event.privateData());
            FaultPoint point = owner.faults.cmEvents(event.type());
            CmEvent error = CmEvent.of(errorFor(event.type()), id, -point.errorNumber());
            gate.pass(point.take(), () -> deliver(copy), () -> deliver(error));
        } else if (innerListener != null && id == null) {
            // A request that is known has been moved here, and its wrapper's move delivers it.
            request(Objects.requireNonNull(owner.ids.get(innerListener)), event);
        }
    }

    /** Only the dialler's ESTABLISHED has private data. */
    private void speakFirst(CmEvent event) {
        QueuePair queuePair = event.id().getQp();
        if (owner.faults.diallerSpeaksFirst()
                && event.type() == EventType.RDMA_CM_EVENT_ESTABLISHED
                && event.privateData().length > 0
                && queuePair != null) {
            queuePair.postWrite(Long.MAX_VALUE, Slab.EMPTY, 0, 0, 0, 0, false);
        }
    }

    /** A request that fails is refused. One that is dropped belongs to nobody, and goes with the channel. */
    private void request(FaultyId listener, CmEvent event) {
        try {
            FaultyId id = wrap(event.id());
            CmEvent copy = CmEvent.connectRequest(listener, id, event.privateData());
            Fault fault = owner.faults.cmEvents(event.type()).take();
            if (fault == Fault.FAIL) {
                id.destroyId();
                return;
            }
            gate.pass(fault, () -> deliver(copy), () -> {});
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void deliver(CmEvent event) {
        FaultyId id = (FaultyId) event.id();
        if (id.isOpen()) {
            if (event.type() == EventType.RDMA_CM_EVENT_CONNECT_REQUEST) {
                id.announced();
            }
            id.getCmChannel().post(event);
        }
    }

    private static EventType errorFor(EventType type) {
        return switch (type) {
            case RDMA_CM_EVENT_ADDR_RESOLVED -> EventType.RDMA_CM_EVENT_ADDR_ERROR;
            case RDMA_CM_EVENT_ROUTE_RESOLVED -> EventType.RDMA_CM_EVENT_ROUTE_ERROR;
            default -> EventType.RDMA_CM_EVENT_CONNECT_ERROR;
        };
    }

    @Override
    public void onQueuePairRefused(CmId innerId, int errno) {
        FaultyId id = owner.ids.get(innerId);
        if (id != null) {
            postRefusal(id, errno);
        }
    }

    @Override
    public void onQueuePairEvent(CmId innerId, AsyncEvent event) {
        FaultyId id = owner.ids.get(innerId);
        if (id != null) {
            raise(id, event);
        }
    }

    void raise(CmId id, AsyncEvent event) {
        gate.pass(
                owner.faults.asyncEvents(event).take(), () -> id.getCmChannel().post(id, event), () -> {});
    }

    @Override
    public int destroyEventChannel() throws IOException {
        for (FaultyId id : List.copyOf(owner.ids.values())) {
            if (id.getCmChannel().equals(this) && !id.isAnnounced()) {
                id.destroyId();
            }
        }
        close();
        int result = inner.destroyEventChannel();
        owner.faults.released(this);
        return result;
    }
}
