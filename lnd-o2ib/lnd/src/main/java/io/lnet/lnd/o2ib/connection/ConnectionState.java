package io.lnet.lnd.o2ib.connection;

/** The life of a connection id. The order is that of {@link CmTable}'s columns. */
public enum ConnectionState {
    LISTENING,
    /** Dialling, with no queue pair yet. */
    RESOLVING_ADDRESS,
    RESOLVING_ROUTE,
    /** The CONNREQ is sent. */
    ACTIVE_CONNECT,
    /** The CONNACK is sent. */
    PASSIVE_WAIT,
    ESTABLISHED,
    /** It takes no more messages, and waits for the device to flush its work. */
    CLOSING,
    /** Everything is released. */
    DISCONNECTED
}
