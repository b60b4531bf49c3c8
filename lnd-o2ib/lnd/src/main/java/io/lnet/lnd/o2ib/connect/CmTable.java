package io.lnet.lnd.o2ib.connect;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.lnd.o2ib.connection.ConnectionState;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What each event of the connection manager does in each state. A missing row or cell stops the class from loading. */
final class CmTable {
    /** A cell of the table. */
    enum Action {
        /** Check the CONNREQ, and accept or reject it. */
        SCREEN,
        /** Set the type of service, and resolve the route. */
        ROUTE,
        /** Create the queue pair, post its receives, and send the CONNREQ. */
        CONNECT,
        /** Check the CONNACK, and establish. */
        CONNACK,
        /** Establish. */
        OPEN,
        /** Reconnect or fail, as the reject says. */
        REFUSED,
        /** Fail the attempt with EHOSTUNREACH. */
        NO_HOST,
        /** Fail the attempt with ENETDOWN. */
        NET_DOWN,
        /** Fail the attempt with ENOTCONN. */
        NOT_CONN,
        /** Fail the attempt with ECONNRESET. */
        RESET,
        /** Close without an error. */
        CLOSE,
        /** Release the device, and wait for its return. */
        REMOVE,
        /** Start again if the address is now on another device or port; otherwise as {@link #LOG}. */
        FOLLOW,
        /** Count it and log it with the state; nothing changes. */
        LOG,
        /** Only count it. */
        QUIET
    }

    private static final String TABLE = """
            event             listening  address  route    active    passive   established  closing  disconnected
            ADDR_RESOLVED     LOG        ROUTE    LOG      LOG       LOG       LOG          LOG      LOG
            ADDR_ERROR        LOG        NO_HOST  NO_HOST  LOG       LOG       LOG          LOG      LOG
            ROUTE_RESOLVED    LOG        LOG      CONNECT  LOG       LOG       LOG          LOG      LOG
            ROUTE_ERROR       LOG        NO_HOST  NO_HOST  LOG       LOG       LOG          LOG      LOG
            CONNECT_REQUEST   SCREEN     LOG      LOG      LOG       LOG       LOG          LOG      LOG
            CONNECT_RESPONSE  LOG        LOG      LOG      LOG       LOG       LOG          LOG      LOG
            CONNECT_ERROR     LOG        LOG      LOG      NOT_CONN  NOT_CONN  LOG          LOG      LOG
            UNREACHABLE       LOG        LOG      LOG      NET_DOWN  NET_DOWN  LOG          LOG      LOG
            REJECTED          LOG        LOG      LOG      REFUSED   RESET     LOG          LOG      LOG
            ESTABLISHED       LOG        LOG      LOG      CONNACK   OPEN      LOG          LOG      LOG
            DISCONNECTED      LOG        LOG      LOG      RESET     RESET     CLOSE        QUIET    QUIET
            DEVICE_REMOVAL    REMOVE     REMOVE   REMOVE   REMOVE    REMOVE    REMOVE       REMOVE   REMOVE
            MULTICAST_JOIN    LOG        LOG      LOG      LOG       LOG       LOG          LOG      LOG
            MULTICAST_ERROR   LOG        LOG      LOG      LOG       LOG       LOG          LOG      LOG
            ADDR_CHANGE       FOLLOW     LOG      LOG      LOG       LOG       LOG          LOG      LOG
            TIMEWAIT_EXIT     QUIET      QUIET    QUIET    QUIET     QUIET     QUIET        QUIET    QUIET
            """;

    private static final Map<EventType, Map<ConnectionState, Action>> ACTIONS = parse();

    private CmTable() {}

    static Action action(EventType event, ConnectionState state) {
        return Objects.requireNonNull(Objects.requireNonNull(ACTIONS.get(event)).get(state));
    }

    private static Map<EventType, Map<ConnectionState, Action>> parse() {
        Map<EventType, Map<ConnectionState, Action>> actions = new EnumMap<>(EventType.class);
        TABLE.lines().skip(1).forEach(line -> {
            Iterator<String> cells = List.of(line.split(" +", -1)).iterator();
            Map<ConnectionState, Action> row = new EnumMap<>(ConnectionState.class);
            actions.put(EventType.valueOf("RDMA_CM_EVENT_" + cells.next()), row);
            for (ConnectionState state : ConnectionState.values()) {
                row.put(state, Action.valueOf(cells.next()));
            }
        });
        if (actions.size() != EventType.values().length) {
            throw new IllegalStateException("the table lacks an event");
        }
        return actions;
    }
}
