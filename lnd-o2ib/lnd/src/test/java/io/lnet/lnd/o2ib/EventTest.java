package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.lnd.o2ib.connection.ConnectionState;
import io.lnet.testkit.faults.Call;
import io.lnet.testkit.faults.Fault;
import io.lnet.testkit.faults.Work;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CmId;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every event of the connection manager and of the device, in every state. */
class EventTest extends SceneFixture {
    private TestNode node;
    private TestNode other;
    private RecordedMessage put;

    /** Brings a connection of the node to that state and keeps it there, with a message in its care. */
    private CmId reach(ConnectionState state) {
        node = scene.node(1).start();
        other = scene.node(2).start();
        switch (state) {
            case RESOLVING_ADDRESS -> delay(EventType.RDMA_CM_EVENT_ADDR_RESOLVED);
            case RESOLVING_ROUTE -> delay(EventType.RDMA_CM_EVENT_ROUTE_RESOLVED);
            case ACTIVE_CONNECT -> delay(EventType.RDMA_CM_EVENT_ESTABLISHED);
            case PASSIVE_WAIT -> {
                delay(EventType.RDMA_CM_EVENT_ESTABLISHED);
                other.put(node.nid, 1);
            }
            case CLOSING -> node.faults.completions(Work.DRAIN).next(Fault.DELAY);
            case LISTENING, ESTABLISHED, DISCONNECTED ->
                other.faults.completions(Work.RECEIVE).next(Fault.DELAY);
        }
        put = node.put(other.nid, LARGE);
        CmId id = node.faults.connections().getFirst();
        if (state == ConnectionState.CLOSING || state == ConnectionState.DISCONNECTED) {
            scene.network.resetConnections("127.0.1.2");
            scene.network.runUntilIdle();
        }
        return state == ConnectionState.LISTENING ? node.faults.listeners().getFirst() : id;
    }

    private void delay(EventType type) {
        node.faults.cmEvents(type).next(Fault.DELAY);
    }

    private void goOn() {
        node.faults.releaseDelayed();
        other.faults.releaseDelayed();
        scene.network.runUntilIdle();
    }

    /** The error with which the event ends the message, or 0. */
    private static int errorOf(String event, ConnectionState state) {
        boolean resolving = state == ConnectionState.RESOLVING_ADDRESS || state == ConnectionState.RESOLVING_ROUTE;
        boolean active = state == ConnectionState.ACTIVE_CONNECT;
        boolean connecting = active || state == ConnectionState.PASSIVE_WAIT;
        return switch (event) {
            case "ADDR_ERROR", "ROUTE_ERROR" -> resolving ? Errno.EHOSTUNREACH : 0;
            case "UNREACHABLE" -> connecting ? Errno.ENETDOWN : 0;
            case "CONNECT_ERROR" -> connecting ? Errno.ENOTCONN : 0;
            case "REJECTED" -> active ? Errno.ECONNREFUSED : connecting ? Errno.ECONNRESET : 0;
            case "ESTABLISHED" -> active ? Errno.ECONNABORTED : 0;
            case "DISCONNECTED" ->
                connecting ? Errno.ECONNRESET : state == ConnectionState.ESTABLISHED ? Errno.ECONNABORTED : 0;
            default -> 0;
        };
    }

    @ParameterizedTest
    @MethodSource("cmEventsInStates")
    void aCmEventFailsTheAttemptOrIsCountedWhileTrafficGoesOn(EventType type, ConnectionState state) {
        CmId id = reach(state);
        String event = type.name().substring("RDMA_CM_EVENT_".length());
        String counter = "ignored_" + event.toLowerCase(Locale.ROOT);
        long before = node.counter(counter);

        node.faults.inject(id, type, 0);
        scene.network.runUntilIdle();

        boolean nextStep = Set.of(
                        "ADDR_RESOLVED RESOLVING_ADDRESS", "ROUTE_RESOLVED RESOLVING_ROUTE", "ESTABLISHED PASSIVE_WAIT")
                .contains(event + " " + state);
        boolean heard = state != ConnectionState.DISCONNECTED;
        boolean removal = event.equals("DEVICE_REMOVAL");
        int errno = errorOf(event, state);
        assertThat(node.counter(counter) - before).isEqualTo(heard && errno == 0 && !nextStep && !removal ? 1 : 0);
        assertThat(node.losses).hasSize(heard && removal ? 1 : 0);
        goOn();
        assertThat(put.ends).isOne();
        if (heard) {
            assertThat(put.errno).isEqualTo(errno);
        }
        node.put(other.nid, LARGE).assertOk();
    }

    static Stream<Arguments> cmEventsInStates() {
        return inEveryState(EventType.values());
    }

    static Stream<Arguments> asyncEventsInStates() {
        return inEveryState(AsyncEvent.values());
    }

    private static Stream<Arguments> inEveryState(Object[] events) {
        return Arrays.stream(events)
                .flatMap(event -> Arrays.stream(ConnectionState.values()).map(state -> Arguments.of(event, state)));
    }

    @ParameterizedTest
    @MethodSource("asyncEventsInStates")
    void anAsynchronousEventIsCountedAndAtMostSetsTheFatalFlag(AsyncEvent event, ConnectionState state) {
        CmId id = reach(state);

        node.faults.inject(id, event);
        node.faults.inject(event);
        scene.network.runUntilIdle();

        boolean heard = state != ConnectionState.DISCONNECTED;
        boolean connecting = state == ConnectionState.ACTIVE_CONNECT || state == ConnectionState.PASSIVE_WAIT;
        assertThat(node.counter("async_" + event.name().toLowerCase(Locale.ROOT)))
                .isEqualTo(heard ? 2 : 1);
        assertThat(node.fatal).isEqualTo(event == AsyncEvent.DEVICE_FATAL || event == AsyncEvent.PORT_ERR);
        assertThat(node.faults.calls(Call.NOTIFY_ESTABLISHED).seen())
                .isEqualTo(event == AsyncEvent.COMM_EST && connecting ? 1 : 0);
        goOn();
        if (heard) {
            put.assertOk();
        }
    }

    @Test
    void aLateConnectErrorIsLoggedWithTheState() {
        CmId id = reach(ConnectionState.ESTABLISHED);

        node.faults.inject(id, EventType.RDMA_CM_EVENT_CONNECT_ERROR, -Errno.EIO);
        scene.network.runUntilIdle();

        assertThat(scene.log()).singleElement().asString().contains("CONNECT_ERROR", "in state ESTABLISHED");
    }

    @ParameterizedTest
    @MethodSource("connectionStates")
    void eventsThatPileUpBehindADisconnectReleaseEverythingOnce(ConnectionState state) {
        CmId id = reach(state);

        for (String event : List.of("DISCONNECTED", "UNREACHABLE", "REJECTED", "CONNECT_ERROR", "DISCONNECTED")) {
            node.faults.inject(id, EventType.valueOf("RDMA_CM_EVENT_" + event), 0);
        }
        scene.network.runUntilIdle();
        goOn();

        assertThat(id.isOpen()).isFalse();
        assertThat(node.faults.doubleReleases()).isZero();
    }

    static List<ConnectionState> connectionStates() {
        return List.copyOf(EnumSet.range(ConnectionState.ACTIVE_CONNECT, ConnectionState.DISCONNECTED));
    }
}
