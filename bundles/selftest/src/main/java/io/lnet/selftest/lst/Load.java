package io.lnet.selftest.lst;

import io.lnet.api.Nid;
import io.lnet.api.io.Timer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The client side of one test: units, each of which sends one RPC after another to its server. */
final class Load {
    /** A send with no route fails at once, and a unit that went straight on would spin. */
    private static final long PAUSE_AFTER_FAILURE_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Caller caller;
    private final int features;
    private final @Nullable Bulk bulk;
    private final boolean stopOnError;
    private final Observer observer;
    private final List<Unit> units = new ArrayList<>();
    private int active;
    private boolean stopping;

    /** Hears how a load fares. */
    interface Observer {
        /** An RPC has ended. Those that are aborted are not reported. */
        void rpcEnded(Nid server, int errno);

        /** The last unit has ended. */
        default void idle() {}
    }

    /** With no bulk it pings. */
    Load(Caller caller, int features, @Nullable Bulk bulk, boolean stopOnError, Observer observer) {
        this.caller = caller;
        this.features = features;
        this.bulk = bulk;
        this.stopOnError = stopOnError;
        this.observer = observer;
    }

    void addUnit(Destination server, long rpcs) {
        units.add(new Unit(server, rpcs));
    }

    int activeUnits() {
        return active;
    }

    /** Starts from the beginning; no unit may be active. */
    void run() {
        stopping = false;
        active = units.size();
        units.forEach(Unit::begin);
    }

    /** Sends no more, and lets the RPCs in flight end. */
    void stop() {
        stopping = true;
    }

    void abort() {
        stopping = true;
        // From the last, or each buffer that comes free would start the next waiting call only for it to be aborted.
        units.reversed().forEach(Unit::abort);
    }

    private final class Unit {
        private final Destination server;
        private final long rpcs;
        private final Timer pause = caller.transport.loop.newTimer(this::next);
        private long remaining;
        private @Nullable Call call;

        Unit(Destination server, long rpcs) {
            this.server = server;
            this.rpcs = rpcs;
        }

        void begin() {
            remaining = rpcs;
            next();
        }

        void abort() {
            if (call != null) {
                call.abort();
                call = null;
                finish();
            } else if (pause.isScheduled()) {
                pause.cancel();
                finish();
            }
        }

        private void next() {
            if (stopping || remaining == 0) {
                finish();
                return;
            }
            remaining--;
            call = bulk == null
                    ? caller.ping(server, features, this::ended)
                    : caller.brw(server, features, bulk, this::ended);
        }

        private void ended(int errno, @Nullable Frame reply) {
            call = null;
            observer.rpcEnded(server.node(), errno);
            if (errno != 0 && stopOnError) {
                finish();
            } else if (errno != 0 && reply == null && remaining > 0) {
                pause.scheduleAt(caller.transport.loop.nowNs() + PAUSE_AFTER_FAILURE_NS);
            } else {
                next();
            }
        }

        private void finish() {
            active--;
            if (active == 0) {
                observer.idle();
            }
        }
    }
}
