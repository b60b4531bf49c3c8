package io.lnet.selftest.lst;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.internal.selftest.SelftestPlan;
import io.lnet.internal.selftest.SelftestStatus;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * This node's test of one target, as its console and its client. A kernel node posts buffers for test requests only when
 * a session has named it as a server, so each leg opens one, and removes it however the test ends.
 */
final class Leg implements Load.Observer {
    private static final String SESSION_NAME = "lnetctl";
    private static final long BATCH = 1;
    private static final long KEEP_ALIVE_NS = TimeUnit.SECONDS.toNanos(5);

    /** Completes when the session is gone, or is past removing. */
    final CompletableFuture<Boolean> sessionClosed = new CompletableFuture<>();

    private final Caller caller;
    private final EventLoop loop;
    private final SelftestPlan plan;
    private final Predicate<SessionId> isInUse;
    private final Destination target;
    private final @Nullable Bulk bulk;
    private final Load load;
    private final Timer endOfTime;
    private final Timer keepAlive;
    private SessionId session = SessionId.NONE;
    private SelftestStatus.State state = SelftestStatus.State.OPENING;
    private boolean stopped;
    private long startNs;
    private long lastRpcNs;
    private long rpcs;
    private long errors;
    private String failure = "";

    Leg(Caller caller, SelftestPlan plan, Nid node, Predicate<SessionId> isInUse) {
        this.isInUse = isInUse;
        this.caller = caller;
        this.loop = caller.transport.loop;
        this.plan = plan;
        target = new Destination(node, plan.source(), plan.timeout());
        bulk = plan.kind() == SelftestPlan.Kind.PING
                ? null
                : new Bulk(plan.kind() == SelftestPlan.Kind.READ, plan.size(), plan.check());
        load = new Load(caller, Wire.BULK_LEN, bulk, true, this);
        endOfTime = loop.newTimer(load::stop);
        keepAlive = loop.newTimer(this::checkSession);
    }

    void open(SessionId id) {
        session = id;
        if (stopped) {
            closed();
            return;
        }
        makeSession(plan.force());
    }

    private void makeSession(boolean force) {
        Frame request = request(Service.MAKE_SESSION)
                .putInt(Wire.MakeSession.FORCE, force ? 1 : 0)
                .putName(Wire.MakeSession.NAME, SESSION_NAME);
        caller.control(target, Service.MAKE_SESSION, request, (errno, reply) -> {
            if (!force && errno == Errno.EBUSY && reply != null && isLeftOver(reply)) {
                makeSession(true);
            } else {
                opened(errno, reply);
            }
        });
    }

    /** Whether the node's session is one that this router opened, and could not remove when its test ended. */
    private boolean isLeftOver(Frame refusal) {
        SessionId held = refusal.getSession(Wire.CURRENT_SESSION);
        return held.console() == session.console()
                && refusal.getName(Wire.MakeSession.REPLY_NAME).equals(SESSION_NAME)
                && !isInUse.test(held);
    }

    boolean hasSession(SessionId id) {
        return session.equals(id);
    }

    /** The RPCs in flight are left to end, since the target would count each one that was withdrawn as its error. */
    void stop() {
        stopped = true;
        load.stop();
        if (state == SelftestStatus.State.RUNNING) {
            close();
        }
    }

    void abandon() {
        fail("the router's selftest bundle has stopped");
        stop();
    }

    SelftestStatus status() {
        long endNs = load.activeUnits() > 0 ? loop.nowNs() : lastRpcNs;
        return new SelftestStatus(
                target.node(),
                state,
                Duration.ofNanos(endNs - startNs),
                rpcs,
                bulk == null ? 0 : rpcs * bulk.length(),
                errors,
                failure);
    }

    @Override
    public void rpcEnded(Nid server, int errno) {
        lastRpcNs = loop.nowNs();
        if (errno == 0) {
            rpcs++;
            return;
        }
        errors++;
        fail("an RPC failed: " + (errno == Errno.EBADMSG ? "the data was corrupt" : describe(errno)));
        load.stop();
    }

    @Override
    public void idle() {
        if (state == SelftestStatus.State.RUNNING) {
            close();
        }
    }

    private void opened(int errno, @Nullable Frame reply) {
        if (errno == 0 && stopped) {
            close();
        } else if (errno == 0) {
            caller.control(target, Service.TEST, serverTest(), (error, answer) -> prepared(error));
        } else if (reply == null) {
            fail("cannot open a session: " + describe(errno)
                    + (errno == Errno.ETIMEDOUT ? "; is lnet_selftest loaded there, or selftest set to 1?" : ""));
            // The request may have arrived even so.
            caller.control(target, Service.REMOVE_SESSION, request(Service.REMOVE_SESSION), (error, answer) -> {});
            closed();
        } else {
            fail(
                    errno == Errno.EBUSY
                            ? "the node is in the session '" + reply.getName(Wire.MakeSession.REPLY_NAME) + "' of "
                                    + new Nid(reply.getSession(Wire.CURRENT_SESSION)
                                            .console())
                                    + "; --force ends that"
                            : "the node refused a session: " + Errno.describe(errno));
            closed();
        }
    }

    /** For a server, the loop count says how many requests to expect at once. */
    private Frame serverTest() {
        Frame test = Frame.of(Service.TEST.requestType, Wire.BULK_LEN)
                .putSession(Wire.Test.SESSION, session)
                .putLong(Wire.Test.BATCH, BATCH)
                .putInt(Wire.Test.SERVICE, bulk == null ? Service.PING.id : Service.BRW.id)
                .putInt(Wire.Test.LOOP, plan.concurrency())
                .putInt(Wire.Test.CONCURRENCY, plan.concurrency());
        if (bulk != null) {
            bulk.intoTest(test);
        }
        return test;
    }

    private void prepared(int errno) {
        if (errno != 0) {
            fail("cannot add the test: " + describe(errno));
        }
        if (errno != 0 || stopped) {
            close();
            return;
        }
        int units = plan.concurrency();
        for (int i = 0; i < units; i++) {
            load.addUnit(target, plan.count() / units + (i < plan.count() % units ? 1 : 0));
        }
        state = SelftestStatus.State.RUNNING;
        startNs = loop.nowNs();
        lastRpcNs = startNs;
        endOfTime.scheduleAt(startNs + plan.duration().toNanos());
        keepAlive.scheduleAt(startNs + KEEP_ALIVE_NS);
        load.run();
    }

    /** Test traffic does not keep a session alive. */
    private void checkSession() {
        caller.control(target, Service.QUERY_STAT, request(Service.QUERY_STAT), (errno, reply) -> {
            if (state != SelftestStatus.State.RUNNING) {
                return;
            }
            if (errno != 0 && reply != null) {
                fail("the node has left the session; another console may have taken it");
                load.stop();
            } else {
                keepAlive.scheduleAt(loop.nowNs() + KEEP_ALIVE_NS);
            }
        });
    }

    /** Any reply will do, since each refusal means that the node is not in this session. */
    private void close() {
        state = SelftestStatus.State.CLOSING;
        endOfTime.cancel();
        keepAlive.cancel();
        caller.control(target, Service.REMOVE_SESSION, request(Service.REMOVE_SESSION), (errno, reply) -> {
            if (reply == null) {
                fail("cannot remove the session, which is left to expire: " + describe(errno));
            }
            closed();
        });
    }

    private void closed() {
        state = SelftestStatus.State.ENDED;
        sessionClosed.complete(true);
    }

    private Frame request(Service service) {
        return Frame.of(service.requestType, Wire.BULK_LEN).putSession(Wire.SESSION, session);
    }

    private String describe(int errno) {
        return errno == Errno.ETIMEDOUT ? "no answer in " + plan.timeout().toSeconds() + " s" : Errno.describe(errno);
    }

    private void fail(String why) {
        if (failure.isEmpty()) {
            failure = why;
        }
    }
}
