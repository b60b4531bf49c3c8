package io.lnet.testkit.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.io.EventLoop;
import io.lnet.api.memory.Slab;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.ConnParam;
import io.lnet.verbs.EventChannel;
import io.lnet.verbs.EventHandler;
import io.lnet.verbs.QpInitAttr;
import io.lnet.verbs.QueuePair;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;

/** A channel and a completion queue on one loop, with what they have delivered. A test's own thread calls. */
public final class VerbsEnd {
    public static final int DEPTH = 32;
    public static final int KEYS = 4;

    private static final long OPENING = 988_988;
    private static final int RESOLVE_TIMEOUT_MS = 5000;
    private static final byte RETRIES = 6;

    /** A copy of a polled completion. */
    public record Polled(long wrId, int status, int opcode, int length, int qpNumber) {}

    /** Something to do on the loop. */
    public interface Action {
        void run() throws Exception;
    }

    public final Inbox<CmEvent> events;
    public final Inbox<AsyncEvent> queuePairEvents;
    public final Inbox<Integer> refusals;
    public final Inbox<Polled> completions;
    public final EventChannel channel;
    public final CompletionQueue cq;

    private final VerbsRig rig;
    private final EventLoop loop;
    private final IbvPd pd;
    private final Set<CmId> ids = new LinkedHashSet<>();
    private final IbvWC[] batch = {new IbvWC(), new IbvWC(), new IbvWC()};

    VerbsEnd(VerbsRig rig, EventLoop loop, IbvPd pd) {
        this.rig = rig;
        this.loop = loop;
        this.pd = pd;
        events = new Inbox<>(rig);
        queuePairEvents = new Inbox<>(rig);
        refusals = new Inbox<>(rig);
        completions = new Inbox<>(rig);
        channel = rig.call(loop, () -> rig.device().createEventChannel(loop));
        cq = rig.call(loop, () -> rig.device().createCQ(loop));
        attend();
    }

    public <T> T call(Callable<T> task) {
        return rig.call(loop, task);
    }

    public void run(Action action) {
        call(() -> {
            action.run();
            return true;
        });
    }

    /** Posts on the loop, and fails the test if the post is refused. */
    public void post(Callable<Integer> post) {
        assertThat(call(post)).as("the result of a post").isZero();
    }

    /** Sets new handlers. */
    public void attend() {
        run(() -> {
            channel.handler(new Recorder());
            cq.onReady(this::poll);
        });
    }

    /** Takes the handlers away, as an LND does when it is replaced. */
    public void leave() {
        run(() -> {
            channel.handler(null);
            cq.onReady(null);
        });
    }

    /** The next event, which must be of this type. */
    public CmEvent expect(EventType type) {
        CmEvent event = events.next();
        assertThat(event.type()).as("%s", event).isEqualTo(type);
        return event;
    }

    public CmId newId() {
        return call(() -> {
            CmId id = channel.createId(RdmaCm.RDMA_PS_TCP);
            ids.add(id);
            return id;
        });
    }

    /** Port 0 picks any. */
    public CmId listen(int port) {
        CmId id = newId();
        run(() -> {
            id.bindAddr(rig.address(port));
            id.listen(DEPTH);
        });
        return id;
    }

    public InetSocketAddress sourceOf(CmId id) {
        return (InetSocketAddress) call(id::getSource);
    }

    /** Takes a new id as far as ROUTE_RESOLVED. */
    public CmId resolve(int sourcePort, InetSocketAddress target) {
        CmId id = newId();
        run(() -> id.resolveAddr(rig.address(sourcePort), target, RESOLVE_TIMEOUT_MS));
        expect(EventType.RDMA_CM_EVENT_ADDR_RESOLVED);
        run(() -> {
            id.typeOfService(0x20);
            id.resolveRoute(RESOLVE_TIMEOUT_MS);
        });
        expect(EventType.RDMA_CM_EVENT_ROUTE_RESOLVED);
        return id;
    }

    /** Resolves, creates a queue pair and connects, without waiting for the outcome. */
    public CmId dial(InetSocketAddress target, byte[] privateData) {
        CmId id = resolve(0, target);
        createQueuePair(id, DEPTH);
        run(() -> id.connect(param(privateData)));
        return id;
    }

    /** Creates a queue pair and accepts, without waiting for the outcome. */
    public QueuePair accept(CmId id, byte[] privateData) {
        QueuePair qp = createQueuePair(id, DEPTH);
        run(() -> id.accept(param(privateData)));
        return qp;
    }

    public QueuePair createQueuePair(CmId id, int depth) {
        return createQueuePair(id, depth, UnaryOperator.identity());
    }

    public QueuePair createQueuePair(CmId id, int depth, UnaryOperator<QpInitAttr> change) {
        return call(() -> id.createQP(pd, change.apply(new QpInitAttr(cq, depth, depth, KEYS))));
    }

    public QueuePair queuePairOf(CmId id) {
        return call(() -> Objects.requireNonNull(id.getQp()));
    }

    /** Opens a key, and fails the test if that is refused. */
    public int openKey(QueuePair qp, Slab slab, long offset, int length) {
        long key = call(() -> qp.openKey(OPENING, slab, offset, length));
        if (key == QueuePair.KEY_PENDING) {
            Polled opened = completions.next();
            assertThat(List.of(opened.wrId(), opened.status(), opened.opcode()))
                    .isEqualTo(List.of(OPENING, CompletionQueue.STATUS_SUCCESS, CompletionQueue.OPCODE_KEY_OPENED));
            return opened.length();
        }
        assertThat(key).isBetween(0L, 0xffffffffL);
        return (int) key;
    }

    /** Drains the queue pair, and returns the completions that were still to come before DRAINED. */
    public List<Polled> drain(QueuePair qp) {
        run(() -> qp.drain(Long.MAX_VALUE));
        List<Polled> before = new ArrayList<>();
        Polled next = completions.next();
        for (; next.wrId() != Long.MAX_VALUE; next = completions.next()) {
            before.add(next);
        }
        assertThat(next.status()).isEqualTo(CompletionQueue.STATUS_SUCCESS);
        assertThat(next.opcode()).isEqualTo(CompletionQueue.OPCODE_DRAINED);
        assertThat(next.qpNumber()).isEqualTo(qp.getQp_num());
        return before;
    }

    public static ConnParam param(byte[] privateData) throws IOException {
        ConnParam param = new ConnParam(privateData);
        param.setRetry_count(RETRIES);
        param.setRnr_retry_count(RETRIES);
        return param;
    }

    void close() {
        run(() -> {
            for (CmId id : ids) {
                if (id.getCmChannel().equals(channel)) {
                    id.destroyQP();
                    id.destroyId();
                }
            }
            cq.destroyCQ();
            channel.destroyEventChannel();
        });
    }

    private void poll() {
        int count = cq.poll(batch);
        for (int i = 0; i < count; i++) {
            IbvWC wc = batch[i];
            completions.add(
                    new Polled(wc.getWr_id(), wc.getStatus(), wc.getOpcode(), wc.getByte_len(), wc.getQp_num()));
        }
    }

    private final class Recorder implements EventHandler {
        @Override
        public void onCmEvent(CmEvent event) {
            // An event on the wrong loop is left out, so that the test which waits for it fails.
            if (loop.inLoop() && event.type() != EventType.RDMA_CM_EVENT_TIMEWAIT_EXIT) {
                ids.add(event.id());
                events.add(event);
            }
        }

        @Override
        public void onQueuePairEvent(CmId id, AsyncEvent event) {
            queuePairEvents.add(event);
        }

        @Override
        public void onQueuePairRefused(CmId id, int errno) {
            refusals.add(errno);
        }
    }
}
