package io.lnet.network.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.config.RouterConfig;
import io.lnet.network.site.Cluster.Gateway;
import io.lnet.network.site.Cluster.Member;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;

/** The router has two rails towards its servers, and the second goes bad but keeps its carrier. */
abstract class BadPathFixture {
    private static final int CLIENTS = 1;
    static final int SERVERS = 2;
    private static final Duration GAP = Duration.ofMillis(10);

    @Parameter(0)
    String net;

    @Parameter(1)
    int loops;

    Cluster cluster;
    Gateway gateway;
    Member client;
    Member server;
    Nid first;
    Nid second;

    @BeforeEach
    void start() {
        cluster = new Cluster(loops, "tcp", net);
        if (net.equals(Cluster.ADAPTER)) {
            // An adapter completes no SEND that the peer has not acknowledged, so its stand-in must buffer few.
            cluster.network.socketBufferBytes(1024);
        }
        first = cluster.nid(SERVERS, 2);
        second = cluster.nid(SERVERS, 3);
        RouterConfig config = cluster.routerConfig(CLIENTS).with(GlobalKey.DISCOVERY, 0);
        gateway = cluster.startRouter(
                config.withNis(Stream.concat(config.nis().stream(), Stream.of(Site.ni(second.toString())))
                        .toArray(NiConfig[]::new)));
        client = cluster.join(CLIENTS, 1).getFirst();
        server = cluster.join(SERVERS, 1).getFirst();
        send(Duration.ofSeconds(1), 256, server);
    }

    @AfterEach
    void close() {
        cluster.close();
    }

    /** Returns how many it sent to each. */
    int send(Duration time, int bytes, Member... targets) {
        int count = (int) time.dividedBy(GAP);
        for (int i = 0; i < count; i++) {
            // Two at a time, so that the turns of the rails do not fall in with those of the targets.
            for (Member target : targets) {
                client.queue().send(target.nid(), 2, bytes);
            }
            cluster.network.advance(GAP);
        }
        return 2 * count;
    }

    NiStatus ni(Nid nid) {
        return cluster.network.await(gateway.router().administration().nis()).stream()
                .filter(ni -> nid.equals(ni.nid()))
                .findFirst()
                .orElseThrow();
    }

    long putsBy(Nid rail) {
        return ni(rail).traffic().sent().put();
    }

    void assertAllArriveAtOnceByTheFirstRail(Duration time, int bytes) {
        int before = server.queue().received();
        long byFirst = putsBy(first);
        int sent = send(time, bytes, server);
        assertThat(putsBy(first) - byFirst).isEqualTo(sent);
        assertThat(server.queue().received() - before).isEqualTo(sent);
    }

    void assertBothRailsCarryHalf() {
        long before = putsBy(second);
        int sent = send(Duration.ofSeconds(1), 256, server);
        assertThat(putsBy(second) - before).isEqualTo(sent / 2);
        assertThat(ni(second).health().value()).isEqualTo(1000);
    }
}
