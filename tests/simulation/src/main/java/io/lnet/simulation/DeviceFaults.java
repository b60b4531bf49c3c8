package io.lnet.simulation;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.testkit.faults.Call;
import io.lnet.testkit.faults.Fault;
import io.lnet.testkit.faults.FaultyProvider;
import io.lnet.testkit.faults.Work;
import io.lnet.testkit.sim.Dice;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What an RDMA device and its driver get wrong. Nothing happens to a node that has none. */
record DeviceFaults(Episode episode) {
    private static final List<Work> WORKS = List.of(Work.values());
    private static final List<Call> CALLS = List.of(Call.values());
    private static final List<Fault> REPEATS = List.of(Fault.DOUBLE, Fault.ECHO);
    private static final List<Fault> REPEATS_AND_DELAYS = List.of(Fault.DOUBLE, Fault.ECHO, Fault.DELAY, Fault.REORDER);
    private static final List<Fault> FAILURES = List.of(Fault.FAIL, Fault.FAIL_AND_HAPPEN);
    private static final List<Fault> LOSSES = List.of(Fault.FAIL, Fault.FAIL_AND_HAPPEN, Fault.DROP, Fault.DELAY);
    private static final List<EventType> LIFE_OF_AN_ID = List.of(
            EventType.RDMA_CM_EVENT_ADDR_RESOLVED,
            EventType.RDMA_CM_EVENT_ROUTE_RESOLVED,
            EventType.RDMA_CM_EVENT_CONNECT_REQUEST,
            EventType.RDMA_CM_EVENT_ESTABLISHED,
            EventType.RDMA_CM_EVENT_REJECTED,
            EventType.RDMA_CM_EVENT_DISCONNECTED);
    private static final List<EventType> MEANINGLESS = List.of(
            EventType.RDMA_CM_EVENT_ADDR_RESOLVED,
            EventType.RDMA_CM_EVENT_ROUTE_RESOLVED,
            EventType.RDMA_CM_EVENT_CONNECT_RESPONSE,
            EventType.RDMA_CM_EVENT_MULTICAST_JOIN,
            EventType.RDMA_CM_EVENT_MULTICAST_ERROR,
            EventType.RDMA_CM_EVENT_ADDR_CHANGE,
            EventType.RDMA_CM_EVENT_TIMEWAIT_EXIT);
    private static final List<EventType> ANY_BUT_A_REQUEST = Stream.of(EventType.values())
            .filter(type -> type != EventType.RDMA_CM_EVENT_CONNECT_REQUEST)
            .toList();
    private static final List<AsyncEvent> ASYNC_EVENTS = List.of(AsyncEvent.values());
    private static final long STRAYS_WITHIN_NS = 2_000_000;

    /** No device reorders the receives of a queue pair, so those are only repeated. */
    void repeatCompletions() {
        onADevice((rail, device) -> {
            for (Work work : WORKS) {
                device.completions(work).always(sometimes(work == Work.RECEIVE ? REPEATS : REPEATS_AND_DELAYS));
            }
            device.failedCompletions().always(sometimes(REPEATS_AND_DELAYS));
            clearAtEnd(device);
        });
    }

    void repeatCmEvents() {
        onADevice((rail, device) -> {
            LIFE_OF_AN_ID.forEach(type -> device.cmEvents(type).always(sometimes(REPEATS_AND_DELAYS)));
            clearAtEnd(device);
        });
    }

    void raiseStrayEvents() {
        onADevice((rail, device) -> {
            for (int i = episode.dice.between(1, 8); i > 0; i--) {
                episode.node.whileRunning(episode.dice.anyScale(STRAYS_WITHIN_NS), () -> raiseStray(device));
            }
        });
    }

    private void raiseStray(FaultyProvider device) {
        Dice dice = episode.dice;
        List<CmId> ids = dice.oneIn(8) ? device.listeners() : device.connections();
        if (ids.isEmpty()) {
            return;
        }
        if (dice.oneIn(4)) {
            device.inject(dice.pick(ids), dice.pick(ASYNC_EVENTS));
        } else {
            EventType type = dice.pick(episode.isLossless() ? MEANINGLESS : ANY_BUT_A_REQUEST);
            episode.world.journal().record("a stray " + type + " on " + episode.node);
            device.inject(dice.pick(ids), type, dice.among(0, CmEvent.REJECT_STALE_CONNECTION, -Errno.EIO));
        }
    }

    /** Either event may be lost, which leaves it to the LND to ask the device. */
    void killPort() {
        onADevice((rail, device) -> {
            device.portActive(false);
            episode.world.network().blackHole(rail.address());
            if (!episode.dice.oneIn(4)) {
                device.inject(episode.dice.oneIn(4) ? AsyncEvent.DEVICE_FATAL : AsyncEvent.PORT_ERR);
            }
            episode.atEnd(() -> {
                device.portActive(true);
                episode.site.mend(rail);
                if (!episode.dice.oneIn(4)) {
                    device.inject(AsyncEvent.PORT_ACTIVE);
                }
            });
        });
    }

    void remove() {
        onADevice((rail, device) -> {
            device.removeDevice();
            episode.atEnd(device::restoreDevice);
        });
    }

    void failWork() {
        onADevice((rail, device) -> {
            Dice dice = episode.dice;
            for (int i = dice.between(1, 3); i > 0; i--) {
                Work work = dice.pick(WORKS);
                switch (dice.between(0, 5)) {
                    case 0 ->
                        device.calls(dice.oneIn(3) ? Call.POLL : Call.OPEN_KEY).always(sometimes(List.of(Fault.FAIL)));
                    case 1 -> device.failedCompletions().always(sometimes(LOSSES));
                    case 2, 3 -> device.posts(work).always(sometimes(FAILURES));
                    default -> device.completions(work).always(sometimes(LOSSES));
                }
            }
            clearAtEnd(device);
        });
    }

    /** The device's connections break, so that there are handshakes to spoil. */
    void failHandshakes() {
        onADevice((rail, device) -> {
            Dice dice = episode.dice;
            for (int i = dice.between(1, 3); i > 0; i--) {
                if (dice.oneIn(2)) {
                    device.cmEvents(dice.pick(LIFE_OF_AN_ID)).always(sometimes(LOSSES));
                } else {
                    device.calls(dice.pick(CALLS))
                            .errno(dice.among(Errno.EIO, Errno.ENOMEM))
                            .always(sometimes(List.of(Fault.FAIL)));
                }
            }
            episode.world.network().resetConnections(rail.address());
            clearAtEnd(device);
        });
    }

    private void onADevice(BiConsumer<Rail, FaultyProvider> fault) {
        if (!episode.node.devices.isEmpty()) {
            Map.Entry<Rail, FaultyProvider> device = episode.dice.pick(List.copyOf(episode.node.devices.entrySet()));
            episode.begin(device.getKey().nid);
            fault.accept(device.getKey(), device.getValue());
        }
    }

    private Supplier<Fault> sometimes(List<Fault> faults) {
        Dice dice = episode.dice.split();
        int rarity = dice.among(1, 2, 4, 16);
        return () -> dice.oneIn(rarity) ? dice.pick(faults) : Fault.NONE;
    }

    private void clearAtEnd(FaultyProvider device) {
        episode.atEnd(() -> {
            device.clearFaults();
            device.releaseDelayed();
        });
    }
}
