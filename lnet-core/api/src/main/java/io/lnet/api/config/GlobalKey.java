package io.lnet.api.config;

import java.util.Locale;

/** The numeric keys of the {@code global} block, with Lustre's names and defaults. Times are in seconds. */
public enum GlobalKey {
    NUMA_RANGE(0, 0, Integer.MAX_VALUE),
    MAX_INTERFACES(200, 16, 4096),
    DISCOVERY(1, 0, 1),
    DROP_ASYM_ROUTE(0, 0, 1),
    RETRY_COUNT(2, 0, 255),
    TRANSACTION_TIMEOUT(150, 1, 86_400),
    HEALTH_SENSITIVITY(100, 0, 1000),
    RESPONSE_TRACKING(3, 0, 3),
    RECOVERY_LIMIT(0, 0, Integer.MAX_VALUE),
    MAX_RECOVERY_PING_INTERVAL(900, 1, 86_400),
    ALIVE_ROUTER_CHECK_INTERVAL(60, 0, 86_400),
    CHECK_ROUTERS_BEFORE_USE(0, 0, 1),
    AVOID_ASYM_ROUTER_FAILURE(1, 0, 1),
    /** An NI of a tcp net that names only its interface takes the IPv6 address, if there are both kinds. */
    PREFER_IPV6(0, 0, 1),
    ACCEPT_PORT(988, 1, 65_535),
    ACCEPT_BACKLOG(4096, 1, 65_535),
    ACCEPT_TIMEOUT(5, 1, 3600),
    /** Of each NI. Beyond it a peer's connection is refused; those that the node dials count, and are always made. */
    MAX_CONNECTIONS(200_000, 1, 1_000_000),
    /** Accepted connections that have not finished their handshake, at each listener. */
    MAX_HANDSHAKES(100_000, 1, 1_000_000),
    /** The size of the peer table, in which each NID of another node has a record. */
    MAX_PEER_NIDS(200_000, 16, 10_000_000),

    /** Treat peers on unprivileged ports as real nodes, and dial from such a port when no privileged one is allowed. */
    TRUST_HIGH_PORTS(0, 0, 1),

    /** How long a stopped LND's connections wait for a successor. The default is below Lustre 2.15's 16 s timeout. */
    LND_GRACE_PERIOD(10, 0, 3600),

    /** Take part in the sessions of Lustre's {@code lst}, for any node that asks. */
    SELFTEST(0, 0, 1),

    /** How many loops move messages; 0 chooses by the number of processors. */
    EVENT_LOOPS(0, 0, 256),
    /** How many microseconds a busy loop may look for more work before it sleeps. */
    BUSY_POLL_US(50, 0, 1000),

    /** Leave the host's routing and ARP settings alone, even for NIs that share a subnet. */
    SKIP_MR_ROUTE_SETUP(0, 0, 1),
    /** The port of bulk connections on tcp nets; 0 means {@link #ACCEPT_PORT}. */
    ACCEPT_PORT_BULK(0, 0, 65_535);

    private final int fallback;
    private final int min;
    private final int max;

    GlobalKey(int fallback, int min, int max) {
        this.fallback = fallback;
        this.min = min;
        this.max = max;
    }

    /** The name in lnet.conf. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Its default. */
    public int fallback() {
        return fallback;
    }

    /** The value that a setting gives this key, or a {@link ConfigException}. */
    public int read(Setting setting) {
        if (min == 0 && max == 1) {
            return setting.asFlag() ? 1 : 0;
        }
        return setting.asInteger(min, max);
    }
}
