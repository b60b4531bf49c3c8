package io.lnet.lnd.o2ib.connect;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.lnd.o2ib.connection.Closer;
import io.lnet.lnd.o2ib.connection.Connection;
import io.lnet.lnd.o2ib.connection.ConnectionState;
import io.lnet.lnd.o2ib.connection.Connections;
import io.lnet.lnd.o2ib.state.LaneContext;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.EventHandler;

/** Hands each connection event of a lane to the part that {@link CmTable} names. */
public record CmEvents(
        LaneContext context,
        Connections connections,
        Closer closer,
        Handshakes handshakes,
        Runnable pollWhatCameFirst,
        Runnable onDeviceRemoved)
        implements EventHandler {

    @Override
    public void onCmEvent(CmEvent event) {
        if (event.type() == EventType.RDMA_CM_EVENT_CONNECT_REQUEST
                && event.id().context() == 0) {
            handshakes.answer(event);
            return;
        }
        Connection connection = connections.of(event.id());
        if (connection == null) {
            ignore(event, ConnectionState.DISCONNECTED, "a released connection");
            return;
        }
        if (event.type() == EventType.RDMA_CM_EVENT_DISCONNECTED && connection.isEstablished()) {
            pollWhatCameFirst.run();
        }
        switch (CmTable.action(event.type(), connection.state)) {
            case ROUTE -> handshakes.resolveRoute(connection);
            case CONNECT -> handshakes.connect(connection);
            case CONNACK -> handshakes.checkConnAck(connection, event.privateData());
            case OPEN -> handshakes.establish(connection);
            case REFUSED -> handshakes.refused(connection, event);
            case NO_HOST -> handshakes.fail(connection, Errno.EHOSTUNREACH, event);
            case NET_DOWN -> handshakes.fail(connection, Errno.ENETDOWN, event);
            case NOT_CONN -> handshakes.fail(connection, Errno.ENOTCONN, event);
            case RESET -> handshakes.fail(connection, Errno.ECONNRESET, event);
            case CLOSE -> closer.close(connection, 0);
            case REMOVE -> onDeviceRemoved.run();
            case SCREEN, FOLLOW, LOG, QUIET -> ignore(event, connection.state, connection.peer.nid);
        }
    }

    private void ignore(CmEvent event, ConnectionState state, Object subject) {
        context.counters().countIgnored(event.type());
        if (CmTable.action(event.type(), state) != CmTable.Action.QUIET) {
            context.handshakeLog().warn("ignored {} for {} in state {}", event, subject, state);
        }
    }

    @Override
    public void onQueuePairEvent(CmId id, AsyncEvent event) {
        context.counters().count(event);
        Connection connection = connections.of(id);
        if (connection == null) {
            context.log().warn("ignored {} for a released connection", event);
        } else if (event == AsyncEvent.COMM_EST) {
            handshakes.notifyEstablished(connection);
        } else {
            context.log()
                    .warn("asynchronous event {} for {} in state {}", event, connection.peer.nid, connection.state);
        }
    }

    @Override
    public void onQueuePairRefused(CmId id, int errno) {
        Connection connection = connections.of(id);
        if (connection != null) {
            handshakes.retryWithLowerDepth(connection, errno);
        }
    }
}
