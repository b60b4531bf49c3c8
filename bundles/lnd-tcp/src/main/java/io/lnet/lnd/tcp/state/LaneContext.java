package io.lnet.lnd.tcp.state;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.EventLoop;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.support.Counters;
import io.lnet.api.lnd.support.LimitedLog;
import io.lnet.lnd.tcp.wire.ConnectionType;
import io.lnet.lnd.tcp.wire.Hello;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What surrounds the parts of one lane. It leads to none of them. Only the lane's loop may call. */
public final class LaneContext {
    private static final Logger LOG = LoggerFactory.getLogger(LaneContext.class);

    private final LndHost router;
    private final LaneHost host;
    private final EventLoop loop;
    private final Nid nid;
    private final long incarnation;
    private final Counters<Counter> counters = new Counters<>(Counter.values());
    private final LimitedLog log;
    private Tunables tunables;

    public LaneContext(LndHost router, LaneHost host, Nid nid, long incarnation, Tunables tunables) {
        this.router = router;
        this.host = host;
        this.loop = host.loop();
        this.nid = nid;
        this.incarnation = incarnation;
        this.tunables = tunables;
        this.log = new LimitedLog(LOG, loop, nid);
    }

    public LndHost router() {
        return router;
    }

    public LaneHost host() {
        return host;
    }

    public EventLoop loop() {
        return loop;
    }

    public Nid nid() {
        return nid;
    }

    public Counters<Counter> counters() {
        return counters;
    }

    public Tunables tunables() {
        return tunables;
    }

    public void retune(Tunables changed) {
        tunables = changed;
    }

    public long nowNs() {
        return loop.nowNs();
    }

    public long timeoutNs() {
        long ownNs = tunables.timeoutNs();
        return ownNs != 0 ? ownNs : TimeUnit.SECONDS.toNanos(router.global().lndTimeoutSeconds());
    }

    /** How long past the timeout a message may take while it makes progress. After that nobody still wants it. */
    public long trickleAllowanceNs() {
        return TimeUnit.SECONDS.toNanos(router.global().get(GlobalKey.TRANSACTION_TIMEOUT));
    }

    /** The version that this end would choose. */
    public int ownVersion() {
        return nid.isLarge() || tunables.largeNids() ? Hello.V4 : Hello.V3;
    }

    public Hello hello(int version, Nid peer, ConnectionType type) {
        return Hello.of(version, nid, peer, incarnation, type);
    }

    public void count(Counter counter) {
        counters.add(counter, 1);
    }

    public void count(Counter counter, long amount) {
        counters.add(counter, amount);
    }

    /** Logs what happened with a peer, within the lane's rate limit. */
    public void warn(String what, Nid peer, @Nullable String cause) {
        log.warn("{} {}: {}", what, peer, cause);
    }
}
