package io.lnet.selftest.lst;

import io.lnet.api.Errno;
import io.lnet.api.LogLimiter;
import io.lnet.api.Nid;
import io.lnet.api.io.Timer;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.Statistics;
import io.lnet.internal.endpoint.Buffer;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers a console, and holds the node's one session. */
final class ControlServer {
    private static final Logger LOG = LoggerFactory.getLogger(ControlServer.class);
    private static final int MAX_LISTS_IN_FLIGHT = 64;
    private static final int TIMEOUT_SECONDS = (int) Session.TIMEOUT.toSeconds();

    private final Transport transport;
    private final Caller caller;
    private final Administration router;
    private final Pool lists;
    private final Timer expiry;
    private final LogLimiter limiter = new LogLimiter();
    private @Nullable Session session;

    ControlServer(Caller caller, Administration router) {
        this.transport = caller.transport;
        this.caller = caller;
        this.router = router;
        lists = transport.newPool(Wire.PAGE_BYTES, MAX_LISTS_IN_FLIGHT);
        expiry = transport.loop.newTimer(() -> endSession("its console was silent for " + TIMEOUT_SECONDS + " s"));
    }

    void serve(Request request) {
        if (session != null) {
            keepAlive();
        }
        if (!featuresFit(request)) {
            answer(request, Errno.EPROTO);
            return;
        }
        switch (request.service()) {
            case MAKE_SESSION -> makeSession(request);
            case REMOVE_SESSION -> answer(request, removeSession(request.frame().getSession(Wire.SESSION)));
            case DEBUG -> debug(request);
            case QUERY_STAT -> queryStat(request);
            case TEST -> addTest(request);
            case BATCH -> controlBatch(request);
            case BRW, PING -> throw new IllegalArgumentException(request.service() + " is not a control service");
        }
    }

    void endSession(String why) {
        Session ended = session;
        if (ended == null) {
            return;
        }
        session = null;
        expiry.cancel();
        ended.abort();
        if (limiter.allows(transport.loop.nowNs())) {
            LOG.info("The selftest session '{}' has ended: {}{}", ended.name, why, limiter.suppressedNote());
        }
    }

    private void keepAlive() {
        expiry.scheduleAt(transport.loop.nowNs() + Session.TIMEOUT.toNanos());
    }

    private boolean featuresFit(Request request) {
        int features = request.frame().features();
        if (request.service() == Service.MAKE_SESSION || request.service() == Service.DEBUG) {
            return Wire.areKnown(features);
        }
        return session == null || features == session.features;
    }

    private void makeSession(Request request) {
        SessionId id = request.frame().getSession(Wire.SESSION);
        Session held = session;
        if (id.isNone()) {
            answer(request, Errno.EINVAL);
            return;
        }
        if (held != null && held.id.equals(id)) {
            held.references++;
        } else if (held != null && request.frame().getInt(Wire.MakeSession.FORCE) == 0) {
            request.answer(reply(request, Errno.EBUSY).putName(Wire.MakeSession.REPLY_NAME, held.name));
            return;
        } else {
            endSession(request.caller() + " replaced it");
            String name = request.frame().getName(Wire.MakeSession.NAME);
            session = new Session(id, name, request.frame().features(), caller);
            keepAlive();
            if (limiter.allows(transport.loop.nowNs())) {
                LOG.info("{} has opened the selftest session '{}'{}", request.caller(), name, limiter.suppressedNote());
            }
        }
        request.answer(reply(request, 0).putInt(Wire.MakeSession.REPLY_TIMEOUT, TIMEOUT_SECONDS));
    }

    private int removeSession(SessionId id) {
        Session held = session;
        if (id.isNone()) {
            return Errno.EINVAL;
        }
        if (held == null) {
            return Errno.ESRCH;
        }
        if (!held.id.equals(id)) {
            return Errno.EBUSY;
        }
        held.references--;
        if (held.references == 0) {
            endSession("its console removed it");
        }
        return 0;
    }

    private void debug(Request request) {
        Session held = session;
        if (held == null) {
            answer(request, Errno.ESRCH);
        } else {
            request.answer(reply(request, 0)
                    .putInt(Wire.Debug.REPLY_TIMEOUT, TIMEOUT_SECONDS)
                    .putName(Wire.Debug.REPLY_NAME, held.name));
        }
    }

    private void queryStat(Request request) {
        SessionId id = request.frame().getSession(Wire.SESSION);
        if (id.isNone()) {
            answer(request, Errno.EINVAL);
            return;
        }
        CompletableFuture<?> _ = router.statistics()
                .whenCompleteAsync((statistics, failure) -> answerStat(request, id, statistics), transport.loop);
    }

    private void answerStat(Request request, SessionId id, @Nullable Statistics lnet) {
        Session held = current(id);
        if (held == null || lnet == null) {
            answer(request, held == null ? Errno.ESRCH : Errno.EIO);
            return;
        }
        Frame reply = reply(request, 0);
        ByteBuffer counters = reply.from(Wire.Stat.REPLY_COUNTERS);
        held.writeCountersTo(counters);
        transport.counters.writeTo(counters);
        counters.putInt((int) lnet.messagesInUse())
                .putInt((int) lnet.messagesMax())
                .putInt((int) lnet.errors());
        List<Statistics.Volume> volumes = List.of(lnet.send(), lnet.receive(), lnet.route(), lnet.drop());
        volumes.forEach(volume -> counters.putInt((int) volume.count()));
        volumes.forEach(volume -> counters.putLong(volume.length()));
        request.answer(reply);
    }

    private void addTest(Request request) {
        TestOrder order = TestOrder.of(request.frame());
        if (order == null) {
            answer(request, Errno.EINVAL);
        } else if (order.servers() == 0 || refusalOf(order) != 0) {
            answer(request, add(order, List.of()));
        } else {
            lists.request(page -> fetchServers(request, order, page));
        }
    }

    private void fetchServers(Request request, TestOrder order, Buffer page) {
        Buffer list = new Buffer(page.slab(), page.offset(), order.listBytes());
        request.getBulk(list, (errno, length) -> {
            List<Nid> servers = length == list.length()
                    ? order.readList(list, request.frame().order())
                    : null;
            lists.giveBack(page);
            if (servers == null) {
                answer(request, errno == 0 ? Errno.EINVAL : errno);
            } else {
                answer(request, add(order, servers));
            }
        });
    }

    private int refusalOf(TestOrder order) {
        Session held = current(order.session());
        return held == null ? Errno.ENOENT : held.refusalOf(order);
    }

    /** The session may have changed while the list of servers was on its way. */
    private int add(TestOrder order, List<Nid> servers) {
        int refusal = refusalOf(order);
        if (refusal == 0) {
            Objects.requireNonNull(session).add(order, servers);
        }
        return refusal;
    }

    private void controlBatch(Request request) {
        Frame frame = request.frame();
        Session held = current(frame.getSession(Wire.SESSION));
        Batch batch = held == null ? null : held.batch(frame.getLong(Wire.Batch.ID));
        if (batch == null) {
            answer(request, held == null ? Errno.ESRCH : Errno.ENOENT);
            return;
        }
        switch (frame.getInt(Wire.Batch.OPERATION)) {
            case Wire.Batch.RUN -> {
                batch.run();
                answer(request, 0);
            }
            case Wire.Batch.STOP -> {
                if (frame.getInt(Wire.Batch.FORCE) == 0) {
                    batch.stop();
                } else {
                    batch.abort();
                }
                answer(request, 0);
            }
            case Wire.Batch.QUERY -> queryBatch(request, batch);
            default -> answer(request, Errno.EINVAL);
        }
    }

    private void queryBatch(Request request, Batch batch) {
        int place = request.frame().getInt(Wire.Batch.TEST_INDEX);
        Load test = batch.test(place);
        if (place != 0 && test == null) {
            answer(request, Errno.ENOENT);
        } else {
            int active = test == null ? batch.activeTests() : test.activeUnits();
            request.answer(reply(request, 0).putInt(Wire.Batch.REPLY_ACTIVE, active));
        }
    }

    private @Nullable Session current(SessionId id) {
        return session != null && session.id.equals(id) ? session : null;
    }

    private void answer(Request request, int status) {
        request.answer(reply(request, status));
    }

    private Frame reply(Request request, int status) {
        Session held = session;
        return request.newReply(status)
                .features(held == null ? Wire.BULK_LEN : held.features)
                .putSession(Wire.CURRENT_SESSION, held == null ? SessionId.NONE : held.id);
    }
}
