package io.lnet.lnd.tcp.connect;

import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.GlobalSettings;
import io.lnet.lnd.tcp.wire.ConnectionType;
import java.util.List;
import java.util.stream.Stream;

/** The ports at which every node of a tcp net listens. */
final class AcceptPorts {
    private AcceptPorts() {}

    /** The setting that gives the port for that type of connection. */
    static GlobalKey keyFor(ConnectionType type, GlobalSettings global) {
        boolean hasBulkPort = global.get(GlobalKey.ACCEPT_PORT_BULK) != 0
                && global.get(GlobalKey.ACCEPT_PORT_BULK) != global.get(GlobalKey.ACCEPT_PORT);
        return hasBulkPort && type != ConnectionType.CONTROL ? GlobalKey.ACCEPT_PORT_BULK : GlobalKey.ACCEPT_PORT;
    }

    static List<GlobalKey> keys(GlobalSettings global) {
        return Stream.of(ConnectionType.CONTROL, ConnectionType.BULK_OUT)
                .map(type -> keyFor(type, global))
                .distinct()
                .toList();
    }
}
