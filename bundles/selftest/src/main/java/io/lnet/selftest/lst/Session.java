package io.lnet.selftest.lst;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.lnd.support.LimitedLog;
import io.lnet.internal.selftest.SelftestPlan;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What a console has set up on this node. */
final class Session {
    /** How long it lasts with no control request. */
    static final Duration TIMEOUT = Duration.ofSeconds(100);

    static final Duration RPC_TIMEOUT = Duration.ofSeconds(64);

    private static final int MAX_TESTS = 1024;

    final SessionId id;
    final String name;
    final int features;

    /** How many more times it was made than removed. */
    int references = 1;

    private final Caller caller;
    private final long startNs;
    private final Map<Long, Batch> batches = new LinkedHashMap<>();
    private final LimitedLog log;
    private int tests;
    private int units;
    private int brwErrors;
    private int pingErrors;

    Session(SessionId id, String name, int features, Caller caller) {
        this.id = id;
        this.name = name;
        this.features = features;
        this.caller = caller;
        this.log = new LimitedLog(LoggerFactory.getLogger(Session.class), caller.transport.loop, null);
        this.startNs = caller.transport.loop.nowNs();
    }

    @Nullable
    Batch batch(long batchId) {
        return batches.get(batchId);
    }

    /** Why the test cannot be added now, or 0. */
    int refusalOf(TestOrder order) {
        Batch batch = batches.get(order.batch());
        if (batch != null && batch.activeTests() > 0) {
            return Errno.EBUSY;
        }
        return tests == MAX_TESTS || units + order.units() > SelftestPlan.MAX_UNITS ? Errno.ENOMEM : 0;
    }

    void add(TestOrder order, List<Nid> servers) {
        boolean isPing = order.bulk() == null;
        Load load = new Load(
                caller, features, order.bulk(), order.stopOnError(), (server, errno) -> count(isPing, server, errno));
        for (Nid server : servers) {
            Destination destination = new Destination(server, Nid.ANY, RPC_TIMEOUT);
            for (int i = 0; i < order.concurrency(); i++) {
                load.addUnit(destination, order.rpcsPerUnit());
            }
        }
        tests++;
        units += order.units();
        batches.computeIfAbsent(order.batch(), unknown -> new Batch()).add(load);
    }

    void abort() {
        batches.values().forEach(Batch::abort);
    }

    /** An ended session leaves nothing behind, so there are never zombies to report. */
    void writeCountersTo(ByteBuffer reply) {
        reply.putInt((int) TimeUnit.NANOSECONDS.toMillis(caller.transport.loop.nowNs() - startNs))
                .putInt((int) batches.values().stream()
                        .filter(batch -> batch.activeTests() > 0)
                        .count())
                .putInt(0)
                .putInt(brwErrors)
                .putInt(pingErrors);
    }

    private void count(boolean isPing, Nid server, int errno) {
        if (errno == 0) {
            return;
        }
        if (isPing) {
            pingErrors++;
        } else {
            brwErrors++;
        }
        log.warn("A selftest {} to {} failed: {}", isPing ? Service.PING : Service.BRW, server, Errno.describe(errno));
    }
}
