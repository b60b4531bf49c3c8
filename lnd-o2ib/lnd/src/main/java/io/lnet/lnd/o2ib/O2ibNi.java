package io.lnet.lnd.o2ib;

import io.lnet.api.config.NiConfig;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverKey;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.lnd.o2ib.connect.Adapter;
import io.lnet.lnd.o2ib.connect.ListeningNi;
import io.lnet.lnd.o2ib.state.LaneContext;
import io.lnet.lnd.o2ib.state.NiState;
import io.lnet.lnd.o2ib.state.Tunables;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.Device;
import io.lnet.verbs.EventChannel;
import io.lnet.verbs.LoopHandles;
import io.lnet.verbs.Teardown;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A started NI. Its lanes have their own copy of the tunables. */
final class O2ibNi implements NiDriver, ListeningNi, HandedOver {
    static final HandoverKey<Long> STAMP = new HandoverKey<>("stamp", Long.class);

    private final LocalNi local;
    private final Platform platform;
    private final Adapter adapter;
    private final NiState state;
    private final List<O2ibLane> lanes;
    private Tunables tunables;
    private boolean fatal;
    private boolean closed;

    O2ibNi(LocalNi local, Tunables tunables, Adapter adapter, long stamp, List<O2ibLane> lanes) {
        this.local = local;
        this.platform = tunables.host().platform();
        this.tunables = tunables;
        this.adapter = adapter;
        this.state = new NiState(local.nid(), stamp, platform.loops().size());
        this.lanes = lanes;
    }

    void start() throws NiUnavailableException {
        adapter.add(this);
        try {
            for (EventLoop loop : platform.loops()) {
                lanes.add(openLane(loop));
            }
        } catch (IOException e) {
            close();
            throw NiUnavailableException.hostNotReady("cannot make queues on "
                    + adapter.state().device().attributes().name() + " (" + e.getMessage()
                    + "); check the limits on locked memory and open files");
        } catch (RuntimeException | Error bug) {
            close();
            throw bug;
        }
    }

    private O2ibLane openLane(EventLoop loop) throws IOException {
        Device device = adapter.state().device();
        EventChannel channel = device.createEventChannel(loop);
        try {
            O2ibLane lane = newLane(loop.index(), channel, device.createCQ(loop));
            lane.attach();
            return lane;
        } catch (IOException e) {
            loop.execute(() -> Teardown.attempt("destroy an event channel", channel::destroyEventChannel));
            throw e;
        }
    }

    private O2ibLane newLane(int loopIndex, EventChannel channel, CompletionQueue completions) {
        LaneContext context = new LaneContext(state, adapter.state(), local.laneHost(loopIndex), tunables);
        return new O2ibLane(context, adapter, local.device().speedMbps(), channel, completions);
    }

    @Override
    public Lane inherit(int loopIndex, Handover handover) {
        HandoverFields saved =
                O2ibLane.FORMAT.read(platform.loops().get(loopIndex).nowNs(), handover);
        LoopHandles handles = saved.get(O2ibLane.HANDLES);
        O2ibLane lane = newLane(loopIndex, handles.channel(), handles.completions());
        lane.declare(saved);
        lanes.set(loopIndex, lane);
        return lane;
    }

    @Override
    public Handover suspend() {
        return O2ibLane.FORMAT.write(platform.control().nowNs(), this);
    }

    @Override
    public void declare(HandoverFields fields) {
        fields.fixed(STAMP, state.stamp());
        fatal = fields.value("fatal", fatal);
    }

    @Override
    public Map<String, Long> counters() {
        Map<String, Long> sums = new LinkedHashMap<>();
        adapter.addCountersTo(sums);
        state.addCountersTo(sums);
        sums.put("memory_windows", adapter.state().device().usesMemoryWindows() ? 1L : 0L);
        return sums;
    }

    @Override
    public O2ibLane lane(int loopIndex) {
        return lanes.get(loopIndex);
    }

    @Override
    public void commit() {
        // The listener is the driver's, and the connections are the lanes'.
    }

    @Override
    public Runnable prepareRetune(NiConfig changed) {
        Tunables next = tunables.changedTo(changed);
        return () -> {
            tunables = next;
            lanes.forEach(lane -> lane.loop().execute(() -> lane.retune(next)));
        };
    }

    @Override
    public Map<String, String> tunables() {
        return tunables.inForce();
    }

    @Override
    public Map<String, String> tunablesWith(NiConfig changed) {
        return Tunables.read(changed, tunables.host()).inForce();
    }

    @Override
    public void stopListening() {
        adapter.stopListening(this);
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        stopListening();

        if (lanes.size() == platform.loops().size() && lanes.stream().noneMatch(O2ibLane::isLive)) {
            adapter.release(this);
        } else {
            closeLanesFrom(0);
        }
    }

    /** Undoes a failed start. Each loop has a turn, since it alone may destroy what was made for it. */
    private void closeLanesFrom(int index) {
        if (index == platform.loops().size()) {
            platform.control().execute(() -> adapter.release(this));
            return;
        }
        Runnable next = () -> closeLanesFrom(index + 1);
        boolean isLive = index < lanes.size() && lanes.get(index).isLive();
        platform.loops().get(index).execute(isLive ? () -> lanes.get(index).close(next) : next);
    }

    @Override
    public void setFatal(boolean value) {
        if (fatal != value) {
            fatal = value;
            local.setFatal(value);
        }
    }

    @Override
    public NiState state() {
        return state;
    }

    @Override
    public Tunables tunablesInForce() {
        return tunables;
    }

    @Override
    public EventChannel channelOf(int loopIndex) {
        return lanes.get(loopIndex).channel();
    }

    @Override
    public void lost(String causeAndRemedy) {
        local.lost(causeAndRemedy);
    }
}
