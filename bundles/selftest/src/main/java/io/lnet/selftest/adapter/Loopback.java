package io.lnet.selftest.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.api.io.EventLoop;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.ConnParam;
import io.lnet.verbs.Device;
import io.lnet.verbs.EventChannel;
import io.lnet.verbs.EventHandler;
import io.lnet.verbs.LoopHandles;
import io.lnet.verbs.QpInitAttr;
import io.lnet.verbs.QueuePair;
import io.lnet.verbs.Teardown;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Connections from a device to itself. They live on the control loop, so that the loops which move messages do not notice
 * them. The test's own thread calls, and waits.
 */
final class Loopback implements EventHandler, AutoCloseable {
    static final int DEPTH = 16;
    static final int MOST_WRITES = 256;

    private static final int PATIENCE_MS = 20_000;
    private static final int KEYS = 8;
    private static final byte RETRIES = 6;

    /** Both ends of a connection. The first has dialled, and must send first. */
    record Link(CmId firstId, QueuePair first, QueuePair second) {}

    /** A copy of a completion. */
    record Polled(long id, int status, int length) {}

    /** Work for the loop that has no result. */
    interface Step {
        void run() throws IOException;
    }

    /** The device did not do what the router needs. */
    static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1;

        Failure(String message) {
            super(message);
        }
    }

    private final EventLoop loop;
    private final Device device;
    private final IbvPd domain;
    private final EventChannel channel;
    private final CompletionQueue queue;
    private final IbvWC[] batch = Stream.generate(IbvWC::new).limit(DEPTH).toArray(IbvWC[]::new);
    private final Set<CmId> ids = new HashSet<>();
    private final BlockingQueue<CmEvent> events = new LinkedBlockingQueue<>();
    private final BlockingQueue<Polled> completions = new LinkedBlockingQueue<>();
    private final Map<Long, Polled> early = new HashMap<>();
    private final List<CmEvent> earlyEvents = new ArrayList<>();
    private Consumer<Polled> onCompletion = completions::add;

    /** On the device's control loop. */
    Loopback(Device device) throws IOException {
        this.device = device;
        loop = device.platform().control();
        domain = device.allocPd();
        channel = device.createEventChannel(loop);
        queue = device.createCQ(loop);
        channel.handler(this);
        queue.onReady(this::poll);
    }

    static <T> T call(EventLoop loop, Callable<T> task) {
        FutureTask<T> future = new FutureTask<>(task);
        loop.execute(future);
        return await(future);
    }

    static <T> T await(Future<T> future) {
        try {
            return future.get(PATIENCE_MS, TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw new Failure(
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()));
        } catch (TimeoutException e) {
            throw new Failure("the device did not answer in time");
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new Failure(otherwise);
        }
    }

    static void requireTaken(long result) {
        require(result >= 0, result >= 0 ? "" : "the device refused work: " + Errno.describe((int) -result));
    }

    <T> T call(Callable<T> task) {
        return call(loop, task);
    }

    void run(Step step) {
        call(() -> {
            step.run();
            return step;
        });
    }

    void post(Callable<Integer> post) {
        requireTaken(call(post));
    }

    /** On the loop: has that take the completions there, in place of {@link #completion}. */
    void onCompletion(Consumer<Polled> handler) {
        onCompletion = handler;
    }

    CmId listen(Inet4Address address) {
        return call(() -> {
            CmId id = newId();
            id.bindAddr(new InetSocketAddress(address, 0));
            id.listen(1);
            return id;
        });
    }

    /** It does not wait for the outcome. */
    CmId dial(InetSocketAddress target, byte[] privateData) {
        CmId id = call(() -> {
            CmId created = newId();
            created.resolveAddr(new InetSocketAddress(target.getAddress(), 0), target, PATIENCE_MS);
            return created;
        });
        event(id, EventType.RDMA_CM_EVENT_ADDR_RESOLVED);
        run(() -> id.resolveRoute(PATIENCE_MS));
        event(id, EventType.RDMA_CM_EVENT_ROUTE_RESOLVED);
        return call(() -> {
            createQueuePair(id);
            id.connect(parameters(privateData));
            return id;
        });
    }

    /** Dials a new listener, and returns the dialled id and that of its request. No other node's request is taken. */
    List<CmId> request(Inet4Address address) {
        CmId listener = listen(address);
        byte[] token = UUID.randomUUID().toString().getBytes(UTF_8);
        CmId dialled = dial((InetSocketAddress) call(listener::getSource), token);
        CmEvent request = event(each ->
                each.id().equals(dialled) || Arrays.equals(Arrays.copyOf(each.privateData(), token.length), token));
        require(request.getListenIdPriv() != null, "the request ended with " + request);
        return List.of(dialled, request.id());
    }

    Link connect(Inet4Address address) {
        List<CmId> ends = request(address);
        QueuePair second = call(() -> {
            QueuePair created = createQueuePair(ends.getLast());
            ends.getLast().accept(parameters(new byte[0]));
            return created;
        });
        ends.forEach(id -> event(id, EventType.RDMA_CM_EVENT_ESTABLISHED));
        return new Link(
                ends.getFirst(),
                call(() -> Objects.requireNonNull(ends.getFirst().getQp())),
                second);
    }

    /** The id's next event, which must be of that type. */
    CmEvent event(CmId id, EventType type) {
        CmEvent event = event(each -> each.id().equals(id));
        require(event.type() == type, "expected " + type + ", but got " + event);
        return event;
    }

    CmEvent event(Predicate<CmEvent> wanted) {
        while (earlyEvents.stream().noneMatch(wanted)) {
            earlyEvents.add(next(events, "event"));
        }
        CmEvent found = earlyEvents.stream().filter(wanted).findFirst().orElseThrow();
        earlyEvents.remove(found);
        return found;
    }

    Polled completion(long id) {
        while (!early.containsKey(id)) {
            Polled next = next(completions, "completion");
            early.put(next.id(), next);
        }
        return early.remove(id);
    }

    Polled success(long id) {
        Polled polled = completion(id);
        require(polled.status() == CompletionQueue.STATUS_SUCCESS, "work ended with status " + polled.status());
        return polled;
    }

    /** Ends every connection, so that the next check starts afresh. */
    void reset() {
        run(() -> {
            ids.forEach(Teardown::destroy);
            ids.clear();
            onCompletion = completions::add;
            events.clear();
            completions.clear();
        });
        early.clear();
        earlyEvents.clear();
    }

    @Override
    public void close() {
        loop.execute(() -> new LoopHandles(channel, queue, List.copyOf(ids)).abandon(() -> {
            Teardown.attempt("free a protection domain", domain::deallocPd);
            device.close();
        }));
    }

    @Override
    public void onCmEvent(CmEvent event) {
        ids.add(event.id());
        events.add(event);
    }

    /** The completions tell of these too. */
    @Override
    public void onQueuePairEvent(CmId id, AsyncEvent event) {}

    @Override
    public void onQueuePairRefused(CmId id, int errno) {
        events.add(CmEvent.of(EventType.RDMA_CM_EVENT_CONNECT_ERROR, id, -errno));
    }

    private CmId newId() throws IOException {
        CmId id = channel.createId(RdmaCm.RDMA_PS_TCP);
        ids.add(id);
        return id;
    }

    /** As the o2ib LND asks for it. */
    private QueuePair createQueuePair(CmId id) throws IOException {
        return id.createQP(domain, new QpInitAttr(queue, DEPTH + MOST_WRITES, DEPTH, KEYS).usually(DEPTH, KEYS));
    }

    private static ConnParam parameters(byte[] privateData) throws IOException {
        ConnParam parameters = new ConnParam(privateData);
        parameters.setRetry_count(RETRIES);
        parameters.setRnr_retry_count(RETRIES);
        return parameters;
    }

    private void poll() {
        int count = queue.poll(batch);
        for (int i = 0; i < count; i++) {
            onCompletion.accept(new Polled(batch[i].getWr_id(), batch[i].getStatus(), batch[i].getByte_len()));
        }
    }

    private static <T> T next(BlockingQueue<T> from, String what) {
        try {
            T item = from.poll(PATIENCE_MS, TimeUnit.MILLISECONDS);
            if (item == null) {
                throw new Failure("no " + what + " came within " + PATIENCE_MS / 1000 + " s");
            }
            return item;
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    private static Failure interrupted() {
        Thread.currentThread().interrupt();
        return new Failure("the test was interrupted");
    }
}
