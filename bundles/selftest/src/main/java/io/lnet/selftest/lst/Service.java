package io.lnet.selftest.lst;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What can be asked of a node. A reply's type is one more than its request's. */
enum Service {
    DEBUG(0, 10),
    MAKE_SESSION(1, 0),
    REMOVE_SESSION(2, 2),
    BATCH(3, 4),
    TEST(4, 8),
    QUERY_STAT(5, 6),
    BRW(11, 12),
    PING(12, 14);

    static final int TEST_PORTAL = 50;
    static final int CONTROL_PORTAL = 51;

    /** Where a caller exposes its buffers for the reply and the bulk. */
    static final int ANSWER_PORTAL = 52;

    private static final List<Service> ALL = List.of(values());

    final int id;
    final int requestType;

    Service(int id, int requestType) {
        this.id = id;
        this.requestType = requestType;
    }

    static @Nullable Service of(long id) {
        for (Service service : ALL) {
            if (service.id == id) {
                return service;
            }
        }
        return null;
    }

    int replyType() {
        return requestType + 1;
    }

    boolean isTest() {
        return this == BRW || this == PING;
    }

    int portal() {
        return isTest() ? TEST_PORTAL : CONTROL_PORTAL;
    }
}
