package io.lnet.lnd.tcp.state;

/** What a lane counts. */
public enum Counter {
    /** Connected, being dialled, or remembered for their reconnect delay. */
    PEERS,
    /** Open now. */
    CONNECTIONS,
    ACCEPTED,
    DIALLED,
    DIAL_FAILURES,
    REFUSALS_SENT,
    CONNECTIONS_OVER_LIMIT,
    REFUSALS_RECEIVED,
    PROTOCOL_ERRORS,
    TIMEOUTS,
    KEEPALIVES_SENT,
    ZC_REQUESTS_RECEIVED,
    READS,
    WRITES,
    /** Reads and writes that another loop made. */
    DELEGATED_CALLS,
    /** Bursts of small messages that were written as they had come. */
    BURSTS_WRITTEN,
    /** Sent from a pipe, so never copied. */
    PAYLOADS_SPLICED,
    /** Payloads that were given a pipe, and had to be copied after all. */
    PIPE_OVERFLOWS,
    /** Bytes of large payloads that a read-ahead caught, so that they had to be copied. */
    BULK_BYTES_COPIED
}
