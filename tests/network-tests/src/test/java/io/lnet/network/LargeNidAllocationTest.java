package io.lnet.network;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.lnet.api.Nid;
import io.lnet.api.NidPattern;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.io.EventLoop;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.config.SelectionConfig;
import io.lnet.internal.config.UdspRule;
import io.lnet.router.path.Path;
import io.lnet.router.path.PathSelection;
import io.lnet.router.policy.Policies;
import io.lnet.router.table.Ni;
import io.lnet.router.table.Tables;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Test;

class LargeNidAllocationTest {
    private static final int MESSAGES = 20_000;
    private static final Nid OWN = Nid.parse("fd00:1::1@tcp1");
    private static final Nid FAR = Nid.parse("fd00:2::1@tcp2");

    @Test
    void routingHeadersWithEverNewLargeNidsAllocatesNothingAndRemembersNone() {
        UdspRule rule =
                new UdspRule.PreferredGateway(NidPattern.parse("fd00:2::/64@tcp2"), NidPattern.parse("fd00:1::3@tcp1"));
        RouterConfig config = RouterConfig.of(NiConfig.of(OWN))
                .withRoutes(
                        RouteConfig.of(FAR.net(), Nid.parse("fd00:1::2@tcp1")),
                        RouteConfig.of(FAR.net(), Nid.parse("fd00:1::3@tcp1")))
                .withSelection(SelectionConfig.DEFAULT.withUdsp(rule));
        try (SimulatedNetwork network = new SimulatedNetwork(988)) {
            SimulatedPlatform host = network.addHost(1);
            Tables tables = new Tables(config, 1);
            Ni ni = new Ni(OWN, NiTunables.DEFAULT, 1);
            ni.update(true, false);
            tables.publish(List.of(ni));
            EventLoop loop = host.loops().getFirst();
            PathSelection paths = new PathSelection(tables, loop, new Policies(host, config).on(0), host.interfaces());

            network.call(loop, () -> bytesAllocated(paths, ni));

            // One object for each message would be 16 bytes or more; the JVM's own work adds a few in all.
            assertThat(network.call(loop, () -> bytesAllocated(paths, ni))).isLessThan(MESSAGES);
            assertThat(tables.peers().all()).hasSize(2);
        }
    }

    private static long bytesAllocated(PathSelection paths, Ni ni) throws ProtocolViolation {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        byte[] bytes = new byte[Header.LARGE_BYTES];
        MemorySegment wire = MemorySegment.ofArray(bytes);
        Header header = new Header().destination(FAR).source(Nid.parse("fd00:3::1@tcp3"));
        header.writeLargeTo(wire, 0);
        Path path = new Path();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < MESSAGES; i++) {
            bytes[18] = bytes[38] = (byte) (i >> Byte.SIZE);
            bytes[19] = bytes[39] = (byte) i;
            header.readLargeFrom(wire, 0);
            path.forward(header.destination(), header.source(), ni);
            if (!paths.find(path, 4096)) {
                throw new AssertionError("no path");
            }
            header.destination(path.destination()).writeLargeTo(wire, 0);
            paths.finished(path, HealthStatus.OK);
        }
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;
        assertThat(path.nextHop().nid()).hasToString("fd00:1::3@tcp1");
        return allocated;
    }
}
