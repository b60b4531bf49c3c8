package io.lnet.lnd.o2ib.state;

import io.lnet.api.config.GlobalSettings;
import io.lnet.api.io.EventLoop;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.lnd.support.LimitedLog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What surrounds the parts of one lane. It leads to none of them. Only the lane's loop may call. */
public final class LaneContext implements HandedOver {
    private static final Logger LOG = LoggerFactory.getLogger(LaneContext.class);

    private final NiState ni;
    private final AdapterState adapter;
    private final LaneHost host;
    private final EventLoop loop;
    private final EventCounters counters;
    private final LastHeard heard;
    private final WorkIds ids = new WorkIds();

    /** Two logs, so that a storm of failed handshakes does not hide what happens to traffic. */
    private final LimitedLog handshakeLog;

    private final LimitedLog log;
    private Tunables tunables;

    public LaneContext(NiState ni, AdapterState adapter, LaneHost host, Tunables tunables) {
        this.ni = ni;
        this.adapter = adapter;
        this.host = host;
        this.loop = host.loop();
        this.counters = ni.countersOf(loop.index());
        this.heard = ni.heardOn(loop.index());
        this.handshakeLog = new LimitedLog(LOG, loop, ni.nid());
        this.log = new LimitedLog(LOG, loop, ni.nid());
        this.tunables = tunables;
    }

    public NiState ni() {
        return ni;
    }

    public AdapterState adapter() {
        return adapter;
    }

    public LaneHost host() {
        return host;
    }

    public EventLoop loop() {
        return loop;
    }

    public EventCounters counters() {
        return counters;
    }

    public LastHeard heard() {
        return heard;
    }

    public WorkIds ids() {
        return ids;
    }

    public LimitedLog handshakeLog() {
        return handshakeLog;
    }

    public LimitedLog log() {
        return log;
    }

    public Tunables tunables() {
        return tunables;
    }

    public void retune(Tunables changed) {
        tunables = changed;
    }

    public GlobalSettings global() {
        return tunables.host().global();
    }

    public long nowNs() {
        return loop.nowNs();
    }

    public void count(Counter counter, int amount) {
        counters.add(counter, amount);
    }

    @Override
    public void declare(HandoverFields fields) {
        ids.declare(fields);
        fields.part("counters", counters);
        fields.part("lastHeard", heard);
        adapter.lowerDepthLimit(fields.value("depthLimit", adapter.depthLimit()));
    }
}
