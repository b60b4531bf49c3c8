package io.lnet.rdmacore;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.guest.EndNode;
import io.lnet.guest.Shell;
import io.lnet.guest.SoftRoce;
import io.lnet.internal.admin.NiStatus;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A router between a tcp node and an o2ib node, all in this JVM and beneath one stand-in. */
final class ProfileSite implements AutoCloseable {
    final StandIn standIn;
    final RdmaCoreProvider provider;
    final EndNode router;
    final EndNode tcp;
    final EndNode o2ib;

    ProfileSite(StandIn standIn) throws Exception {
        SoftRoce.setUp();
        Rigs.awaitRelease();
        this.standIn = standIn;
        provider = standIn.newProvider();
        router = new EndNode("router", provider, """
                net:
                  - net type: o2ib
                    local NI(s):
                      - nid: 10.9.0.1@o2ib
                  - net type: tcp
                    local NI(s):
                      - nid: 127.0.1.1@tcp
                routing:
                  enable: 1
                """);
        Shell.await(
                "the router's NIs",
                () -> router.router.administration().nis().join(),
                nis -> nis.stream().allMatch(ni -> ni.state() == NiStatus.State.UP));
        tcp = new EndNode("tcp", "127.0.1.2", "o2ib", "127.0.1.1@tcp", provider);
        o2ib = new EndNode("o2ib", "10.9.0.2", "tcp", "10.9.0.1@o2ib", provider);
    }

    ProfileSite awaitRoutes() throws Exception {
        for (EndNode from : List.of(tcp, o2ib)) {
            Nid to = Nid.parse(from.equals(tcp) ? "10.9.0.2@o2ib" : "127.0.1.2@tcp");
            Shell.await(
                    "an answer from " + to,
                    () -> from.router
                            .administration()
                            .ping(to, Duration.ofSeconds(5))
                            .handle((info, failure) -> failure == null)
                            .join(),
                    Boolean::booleanValue);
        }
        return this;
    }

    static TrafficClient start(EndNode from, EndNode to, Workload workload) {
        return TrafficClient.start(
                from.router.endpoint(), System::nanoTime, to.ni().nid(), workload);
    }

    static ClientReport finish(TrafficClient client) throws Exception {
        ClientReport report = client.result().get(180, TimeUnit.SECONDS);
        assertThat(report.errors().first()).isEmpty();
        return report;
    }

    /** Of the router's o2ib NI. */
    long counter(String name) {
        return router.ni().lndCounters().get(name);
    }

    @Override
    public void close() {
        standIn.keysMayDie.complete(null);
        standIn.route.complete(0);
        List.of(tcp, o2ib, router).forEach(EndNode::close);
        assertThat(tcp.server.report().errors().first()).isEmpty();
        assertThat(o2ib.server.report().errors().first()).isEmpty();
        assertThat(standIn.violations).isEmpty();
    }
}
