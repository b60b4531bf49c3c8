package io.lnet.rdmacore;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.RdmaCm;
import io.lnet.api.Errno;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.api.memory.Slab;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.ConnParam;
import io.lnet.verbs.EventHandler;
import io.lnet.verbs.QpInitAttr;
import io.lnet.verbs.QueuePair;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out whether an adapter's memory windows work, on connections from the device to itself. A window must take a write,
 * be invalidated, be bound again and take another; and each {@link Trespass} must be refused, which ends its connection.
 * It runs on the control loop and holds nothing up: until it has succeeded, keys are registrations. Only a window
 * that misbehaves ends it for good; after any other failure it is tried again, ever more rarely.
 */
final class WindowProbe {
    private static final Logger LOG = LoggerFactory.getLogger(WindowProbe.class);
    private static final int TIMEOUT_MS = 20_000;
    private static final long FIRST_PAUSE_NS = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_PAUSE_NS = TimeUnit.MINUTES.toNanos(10);
    private static final int BYTES = 64;
    private static final byte RETRIES = 2;

    // The slab holds the source, and the sink with a margin on each side.
    private static final int SOURCE = 0;
    private static final int SINK = 2 * BYTES;
    private static final int SLAB_BYTES = 4 * BYTES;

    // The work ids, in the order of a round.
    private static final long INVITED = 1;
    private static final long WRITTEN = 2;
    private static final long REVOKED = 3;
    private static final long REFUSED = 4;
    private static final long INVITATION = 5;
    private static final long OPENED = 6;

    enum Verdict {
        UNKNOWN,
        WORKING,
        BROKEN
    }

    private enum Trespass {
        BEFORE(-1, "a write that starts before its window is not refused"),
        BEYOND(1, "a write that ends beyond its window is not refused"),
        DEAD_KEY(0, "a write with a dead key is not refused");

        private final int shift;
        private final String finding;

        Trespass(int shift, String finding) {
            this.shift = shift;
            this.finding = finding;
        }
    }

    private final NativeDevice device;
    private @Nullable Run run;
    private final Timer retry;
    private long pauseNs = FIRST_PAUSE_NS;

    WindowProbe(NativeDevice device) {
        this.device = device;
        retry = device.platform().control().newTimer(this::startIfNeeded);
    }

    void startIfNeeded() {
        if (run == null && device.needsProbe() && device.isPortActive()) {
            start(List.of(Trespass.values()));
        }
    }

    void stop() {
        retry.cancel();
        if (run != null) {
            run.release();
            run = null;
        }
    }

    private void start(List<Trespass> untried) {
        stop();
        if (untried.isEmpty()) {
            conclude(Verdict.WORKING, "the probe passed");
            return;
        }
        try {
            run = new Run(untried);
            run.start();
        } catch (IOException e) {
            conclude(Verdict.UNKNOWN, e.toString());
        }
    }

    private void conclude(Verdict verdict, String why) {
        stop();
        String name = device.attributes().name();
        boolean isNews = device.needsProbe() && !why.equals(device.adapter.whyWindows());
        if (device.needsProbe()) {
            device.adapter.windows(verdict, why);
        }
        if (verdict == Verdict.UNKNOWN) {
            retry.scheduleAt(device.platform().control().nowNs() + pauseNs);
            pauseNs = Math.min(2 * pauseNs, LONGEST_PAUSE_NS);
        }
        if (!isNews) {
            return;
        }
        if (verdict == Verdict.WORKING) {
            LOG.info("Keys on {} are memory windows: {}", name, why);
        } else {
            LOG.warn("Keys on {} are registrations, which are slower than memory windows: {}", name, why);
        }
    }

    private final class Run implements EventHandler {
        private final EventLoop loop = device.platform().control();
        private final Timer deadline = loop.newTimer(() -> conclude(Verdict.UNKNOWN, "the probe timed out"));
        private final byte[] token = new byte[16];
        private final IbvWC[] polled = {new IbvWC()};
        private final IbvPd pd = device.allocPd();
        private final NativeChannel channel = (NativeChannel) device.createEventChannel(loop);
        private final Slab slab = device.platform().memory().allocate(SLAB_BYTES);
        private final List<Trespass> untried;
        private @Nullable NativeCompletionQueue queue;
        private @Nullable NativeQueuePair writer;
        private @Nullable NativeQueuePair owner;
        private int established;
        private int round;
        private int key;
        private long address;

        Run(List<Trespass> untried) throws IOException {
            this.untried = untried;
        }

        void start() throws IOException {
            ThreadLocalRandom.current().nextBytes(token);
            deadline.scheduleAt(loop.nowNs() + TimeUnit.MILLISECONDS.toNanos(TIMEOUT_MS));
            queue = (NativeCompletionQueue) device.createCQ(loop);
            queue.onReady(this::poll);
            channel.handler(this);
            CmId listener = channel.createId(RdmaCm.RDMA_PS_TCP);
            listener.bindAddr(new InetSocketAddress(device.address(), 0));
            listener.listen(1);
            channel.createId(RdmaCm.RDMA_PS_TCP).resolveAddr(null, listener.getSource(), TIMEOUT_MS);
        }

        void release() {
            deadline.cancel();
            channel.destroy();
            if (queue != null) {
                queue.destroy();
            }
            device.platform().memory().free(slab);
        }

        @Override
        public void onCmEvent(CmEvent event) {
            CmId id = event.id();
            try {
                switch (event.type()) {
                    case RDMA_CM_EVENT_ADDR_RESOLVED -> id.resolveRoute(TIMEOUT_MS);
                    case RDMA_CM_EVENT_ROUTE_RESOLVED -> {
                        // This end sends first, as iWARP requires.
                        owner = newQueuePair(id);
                        id.connect(parameters());
                    }
                    case RDMA_CM_EVENT_CONNECT_REQUEST -> answer(event);
                    case RDMA_CM_EVENT_ESTABLISHED -> {
                        if (++established == 2) {
                            invite();
                        }
                    }
                    case RDMA_CM_EVENT_DISCONNECTED -> {} // The completions tell why.
                    default -> conclude(Verdict.UNKNOWN, "the device cannot connect to itself: " + event);
                }
            } catch (IOException e) {
                conclude(Verdict.UNKNOWN, e.toString());
            }
        }

        @Override
        public void onQueuePairEvent(CmId id, AsyncEvent event) {}

        @Override
        public void onQueuePairRefused(CmId id, int errno) {
            conclude(Verdict.UNKNOWN, "the device refuses a queue pair: " + Errno.describe(errno));
        }

        private void answer(CmEvent request) throws IOException {
            if (writer == null && Arrays.equals(Arrays.copyOf(request.privateData(), token.length), token)) {
                writer = newQueuePair(request.id());
                request.id().accept(parameters());
            } else {
                request.id().destroyId();
            }
        }

        private NativeQueuePair newQueuePair(CmId id) throws IOException {
            return (NativeQueuePair) id.createQP(pd, new QpInitAttr(Objects.requireNonNull(queue), 2, 1, 1));
        }

        private ConnParam parameters() throws IOException {
            ConnParam parameters = new ConnParam(token);
            parameters.setRetry_count(RETRIES);
            return parameters;
        }

        private void invite() {
            long opened = Objects.requireNonNull(owner).openKey(OPENED, slab, SINK, BYTES, true);
            if (opened != QueuePair.KEY_PENDING) {
                invite(opened);
            }
        }

        private void invite(long opened) {
            NativeQueuePair sink = Objects.requireNonNull(owner);
            key = (int) opened;
            address = sink.keyAddress(key);
            require(
                    opened >= 0
                            && sink.isWindow(key)
                            && Objects.requireNonNull(writer).postRecv(INVITED, slab, 0, 0) == 0
                            && sink.postSend(INVITATION, slab, 0, 0, true) == 0,
                    "a window cannot be made");
        }

        private void poll() {
            if (Objects.requireNonNull(queue).poll(polled) != 1) {
                return;
            }
            long step = polled[0].getWr_id();
            int status = polled[0].getStatus();
            if (step == REFUSED) {
                if (status != CompletionQueue.STATUS_SUCCESS && sinkHolds(round)) {
                    WindowProbe.this.start(untried.subList(1, untried.size()));
                } else {
                    conclude(Verdict.BROKEN, untried.getFirst().finding);
                }
            } else if (status != CompletionQueue.STATUS_SUCCESS) {
                conclude(Verdict.UNKNOWN, "step " + step + " of the probe ended with status " + status);
            } else if (step == OPENED) {
                invite(Integer.toUnsignedLong(polled[0].getByte_len()));
            } else if (step == INVITED) {
                write(WRITTEN, ++round, 0);
            } else if (step == WRITTEN || step == REVOKED) {
                proceed(step);
            }
        }

        private void proceed(long step) {
            Trespass trespass = untried.getFirst();
            if (step == REVOKED && !sinkHolds(round)) {
                conclude(Verdict.BROKEN, "a write through a window was lost");
            } else if (round > 1 && (step == REVOKED || trespass != Trespass.DEAD_KEY)) {
                write(REFUSED, round + 1, trespass.shift);
            } else if (step == WRITTEN) {
                require(Objects.requireNonNull(owner).revokeKey(REVOKED, key) == 0, "a window cannot be invalidated");
            } else {
                invite();
            }
        }

        private void write(long step, int pattern, int shift) {
            slab.memory().asSlice(SOURCE, BYTES).fill((byte) pattern);
            require(
                    Objects.requireNonNull(writer).postWrite(step, slab, SOURCE, BYTES, address + shift, key, true)
                            == 0,
                    "a write cannot be posted");
        }

        private boolean sinkHolds(int pattern) {
            byte[] expected = new byte[3 * BYTES];
            Arrays.fill(expected, BYTES, 2 * BYTES, (byte) pattern);
            return Arrays.equals(slab.memory().asSlice(SINK - BYTES).toArray(JAVA_BYTE), expected);
        }

        private void require(boolean condition, String otherwise) {
            if (!condition) {
                conclude(Verdict.UNKNOWN, otherwise);
            }
        }
    }
}
