package io.lnet.bench;

import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Workload;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A way from a client to a server, and the process between them, if there is one. */
record Contender(
        String name,
        Kind kind,
        Node client,
        Node server,
        @Nullable Child relay) {
    enum Kind {
        ROUTER,
        HAPROXY,
        POLLING_HAPROXY,
        DIRECT,

        /** The baseline of another policy. */
        DEFAULT_POLICY;

        boolean isHaProxy() {
            return this == HAPROXY || this == POLLING_HAPROXY;
        }
    }

    Sample measure(Workload workload) {
        Duration before = cpuTime();
        ClientReport report = client.send(server, workload);
        return new Sample(report, cpuTime().minus(before));
    }

    private Duration cpuTime() {
        return relay == null ? Duration.ZERO : relay.cpuTime();
    }
}
